import { expect, test } from '../fixtures';

test.beforeEach(async ({ page }) => {
  await page.goto('/settings');
});

test('takes an address off the weekly report', async ({ page }) => {
  const chips = page.locator('.recipients .v-chip');
  await chips.filter({ hasText: 'floor@example.com' }).locator('.v-chip__close i').click();
  await expect(chips).toHaveCount(1);
  await expect(chips).toContainText('buying@example.com');
});

test('moves the stocktake to next month', async ({ page }) => {
  await page.locator('//div[contains(@class, "v-date-picker-header")]/button[.//i[text()="chevron_right"]]').click();
  await expect(page.locator('.v-date-picker-table table')).toHaveCount(1);
  await page.getByRole('button', { name: '12', exact: true }).click();
  const saved = page.waitForRequest((request) => request.method() === 'PUT');
  await page.getByRole('button', { name: 'Save settings' }).click();
  expect((await saved).postDataJSON().stocktake).toBe('2024-04-12');
});

test('turns off low stock alerts', async ({ page, shell }) => {
  await page.getByText('Low stock alerts').click();
  await page.getByRole('button', { name: 'Save settings' }).click();
  await expect(shell.toast).toHaveText('Settings saved');
});
