const { test, expect } = require('@playwright/test');

test.beforeEach(({ page }) => page.goto('/tea/sencha'));

test('names the origin', async ({ page }) => {
  await expect(page.locator('//th[text()="Origin"]/following-sibling::td')).toHaveText('Japan');
});

test('shows a price', async ({ page }) => {
  await expect(page.locator('.product-detail .product-price')).toHaveText(/^£\d+\.\d\d$/);
});

test('buys two packs', async ({ page }) => {
  await page.fill('#qty', '2');
  await page.getByTestId('add-to-cart').click();
  await expect(page.getByRole('status')).toHaveText('Sencha added');
});

test('opens the brewing guide', async ({ page }) => {
  await page.getByRole('link', { name: 'Brewing guide' }).click();
  await expect(page.getByText('2 minutes at 75 °C')).toBeVisible();
});

test('saves a tea to the wishlist', async ({ page }) => {
  await page.getByRole('button', { name: /wishlist/i }).click();
  await expect(page.getByRole('status')).toContainText('Saved');
});
