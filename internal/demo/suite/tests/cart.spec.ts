import { expect, test } from './fixtures';

test.beforeEach(async ({ catalog }) => {
  await catalog.open();
  await catalog.add('Merino hiker');
});

test('counts what is in the cart', { tag: '@smoke' }, async ({ catalog }) => {
  await expect(catalog.cartCount).toHaveText('1');
});

test('adds up the total', { tag: '@smoke' }, async ({ catalog, cart }) => {
  await catalog.open();
  await catalog.add('Harbour stripe');
  await expect(cart.total).toHaveText('$42.00');
});

test('removes a product', { tag: '@smoke' }, async ({ page, cart }) => {
  await cart.remove('Merino hiker');
  await expect(page.getByText('Nothing here yet.')).toBeVisible();
});
