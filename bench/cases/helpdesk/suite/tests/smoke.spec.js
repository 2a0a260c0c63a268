const { test, expect } = require('@playwright/test');

const macro = (page, name) => page.locator('#macros li', { hasText: name });

test('opens a ticket from the inbox', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'Printer jams on tray two' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Printer jams on tray two');
});

test('reaches the canned replies', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('navigation').getByRole('link', { name: 'Canned replies' }).click();
  await expect(page).toHaveURL(/\/macros$/);
});

test('duplicates a canned reply', async ({ page }) => {
  await page.goto('/macros');
  await macro(page, 'Holiday hours').getByText('Duplicate').click();
  await expect(page.getByText('Holiday hours (copy)')).toBeVisible();
});

test('deletes a canned reply', async ({ page }) => {
  await page.goto('/macros');
  await macro(page, 'Holiday hours').getByText('Delete').click();
  await expect(page.getByRole('status')).toHaveText('Reply deleted');
});

test('starts a ticket from the inbox', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'New ticket' }).click();
  await expect(page.getByLabel('Subject')).toBeEmpty();
});

test('signs out', async ({ page }) => {
  await page.goto('/');
  await page.getByText('Sign out').click();
  await expect(page.getByRole('heading')).toHaveText('You are signed out');
});
