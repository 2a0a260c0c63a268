import { expect, test } from '@playwright/test';
import { openTab, row, toast } from '../support/ui';

test.beforeEach(({ page }) => page.goto('/loans'));

test('lists the overdue loans', async ({ page }) => {
  await openTab(page, 'Overdue');
  await expect(page.getByRole('row')).toHaveCount(2);
  await expect(row(page, 'Socket set')).toBeVisible();
});

test('flags a late loan', async ({ page }) => {
  await expect(row(page, 'Jigsaw').locator('.ui.label')).toHaveText('Late');
});

test('reminds a member who is overdue', async ({ page }) => {
  await page.getByText('Overdue').click();
  await row(page, 'Noel Byrne').locator('.ui.checkbox').click();
  await page.getByRole('button', { name: 'Remind' }).click();
  await expect(toast(page)).toHaveText('Reminders sent: 1');
});

test('counts the tools that are out', async ({ page }) => {
  await expect(page.locator('#out .value')).toHaveText(/^\d+$/);
});
