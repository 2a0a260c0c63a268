import { expect, test } from '@playwright/test';

test.beforeEach(({ page }) => page.goto('/guides'));

test('highlights the days with a walk', async ({ page }) => {
  await expect(page.locator('.DayPicker-Day--walk')).toHaveText(['10', '17', '31']);
});

test('warns of a walk with few places', async ({ page }) => {
  await expect(page.locator('.DayPicker-Day--scarce')).toBeVisible();
});

test('joins a walk', async ({ page }) => {
  await page.click('[aria-label="Sat May 10 2025"]');
  await page.getByRole('button', { name: 'Join the walk' }).click();
  await expect(page.getByText('You are on the list')).toBeVisible();
});

test('looks back at last month', async ({ page }) => {
  await page.locator('.DayPicker-NavButton--prev').click();
  await expect(page.getByText('April 2025')).toBeVisible();
});
