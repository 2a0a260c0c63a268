const { test, expect } = require('@playwright/test');

const NAMES = '.product-list .product-name';

test.beforeEach(({ page }) => page.goto('/'));

test('opens the shop', async ({ page }) => {
  await expect(page).toHaveTitle('Fernleaf Tea');
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
});

test('says when a search finds nothing', async ({ page }) => {
  await page.getByPlaceholder('Search teas').fill('coffee');
  await expect(page.locator('.empty-state')).toContainText('No teas match');
});

test('shows the green teas', async ({ page }) => {
  await page.getByRole('link', { name: 'Green' }).click();
  await expect(page.locator(NAMES)).toHaveText(['Sencha', 'Jasmine Pearls']);
});

test('sorts by price', async ({ page }) => {
  await page.selectOption('#sort', 'price');
  await expect(page.locator(NAMES).first()).toHaveText('Rooibos');
});

test('keeps a tea on sale under the stock filter', async ({ page }) => {
  await page.getByLabel('In stock only').check();
  await expect(page.getByRole('link', { name: 'Earl Grey' })).toBeVisible();
});

test('adds a tea from the list', async ({ page }) => {
  await page
    .getByTestId('product-row')
    .filter({ hasText: 'Earl Grey' })
    .getByRole('button', { name: 'Add to cart' })
    .click();
  await expect(page.getByRole('status')).toHaveText('Earl Grey added');
  await expect(page.locator('.cart-count')).toHaveText('1');
});

test('joins the newsletter', async ({ page }) => {
  await page.getByPlaceholder('Your email').fill('ada@example.com');
  await page.getByRole('button', { name: 'Subscribe' }).click();
  await expect(page.getByText('You are on the list')).toBeVisible();
});
