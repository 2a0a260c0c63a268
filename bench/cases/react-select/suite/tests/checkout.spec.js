const { test, expect } = require('@playwright/test');

test.beforeEach(async ({ page }) => {
  await page.goto('/checkout');
  await page.getByLabel('Email').fill('ailsa@example.com');
});

test('asks for the billing country', async ({ page }) => {
  await page.getByRole('button', { name: 'Confirm booking' }).click();
  await expect(page.getByText('We need your billing country')).toBeVisible();
});

test('confirms a booking from abroad', async ({ page }) => {
  await page.getByLabel('Billing country').fill('Nor');
  await page.locator('.Select-option.is-focused').click();
  await page.getByRole('button', { name: 'Confirm booking' }).click();
  await expect(page.getByRole('heading', { name: /is confirmed/ })).toBeVisible();
});
