import { expect, test } from '../fixtures';

test('raises a quantity', async ({ cart }) => {
  await cart.increase('Sencha');
  await expect(cart.total).toHaveText('£38.00');
});

test('removes a line', async ({ cart }) => {
  await cart.line('Sencha').getByRole('link', { name: 'Remove' }).click();
  await expect(cart.lines).toHaveCount(2);
});

test('puts a line aside', async ({ cart }) => {
  await cart.line('Rooibos').getByText('Save for later').click();
  await expect(cart.line('Rooibos')).toBeHidden();
});

test('takes a coupon', async ({ cart, page }) => {
  await cart.redeem('LEAF10');
  await expect(page.getByTestId('discount')).toHaveText('£2.82');
});
