import { expect, test } from './fixtures';

test('places an order', { tag: '@smoke' }, async ({ page, catalog, cart, checkout }) => {
  await catalog.open();
  await catalog.add('Alpaca lounger');
  await cart.checkoutLink.click();
  await checkout.order({ name: 'Test Customer', email: 'customer@example.com', street: '1 Mill Lane', postcode: '12345' });
  await expect(page.getByRole('status')).toHaveText('Your order is on its way.');
});
