import { expect, test } from '../fixtures';

test('the overview shows the revenue', async ({ page }) => {
  await page.goto('/');
  const card = page.locator('.v-card', { hasText: 'Revenue this week' });
  await expect(card.locator('.display-1')).toHaveText(/^€[\d,]+\.\d\d$/);
});

test('the drawer leads to the orders', async ({ page, shell }) => {
  await page.goto('/settings');
  await shell.goTo('Orders');
  await expect(shell.title).toHaveText('Orders');
});

test('the product table has its columns', async ({ page }) => {
  await page.goto('/products');
  await expect(page.getByRole('columnheader', { name: 'Stock' })).toBeVisible();
  await expect(page.getByRole('columnheader', { name: 'Price' })).toBeVisible();
});

test('a search with no match says so', async ({ page, products }) => {
  await products.search.fill('hammock');
  await expect(page.locator('td.text-xs-center')).toHaveText('No matching records found');
});
