const { test, expect } = require('@playwright/test');
const { userMenu, tooltip } = require('../pages/selectors');

test('changes the display name', async ({ page }) => {
  await page.goto('/');
  await page.click(userMenu);
  await page.getByRole('link', { name: 'Profile' }).click();
  await page.fill('#inputName', 'Sana M.');
  await page.getByRole('button', { name: 'Save changes' }).click();
  await expect(page.locator('.alert-success')).toContainText('Sana M. is online');
});

test('goes away', async ({ page }) => {
  await page.goto('/profile');
  await page.locator('label.btn-default', { hasText: 'Away' }).click();
  await page.getByRole('button', { name: 'Save changes' }).click();
  await expect(page.getByRole('alert')).toContainText('is away');
});

test('explains who sees the name', async ({ page }) => {
  await page.goto('/profile');
  await page.getByText('Who sees this?').hover();
  await expect(page.locator(tooltip)).toHaveText('Customers see this name in replies');
});
