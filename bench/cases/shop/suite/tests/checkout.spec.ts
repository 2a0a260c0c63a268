import { expect, test } from '../fixtures';

test('asks for a postcode', async ({ checkout, page }) => {
  await checkout.submit.click();
  await expect(page.locator('.field-error')).toHaveText('Enter a postcode');
});

test('charges for fast delivery', async ({ checkout }) => {
  await checkout.shipBy('Express shipping');
  await expect(checkout.toPay).toHaveText('£35.15');
});

test('places an order with a note', async ({ checkout, page }) => {
  await checkout.enterAddress();
  await checkout.enter('Note for the courier', 'Leave it in the porch');
  await checkout.submit.click();
  await expect(page.getByText('FL-5120')).toBeVisible();
});

test('sends an order as a present', async ({ checkout, page }) => {
  await checkout.enterAddress();
  await page.getByLabel('Hide prices on the packing slip').check();
  await checkout.submit.click();
  await expect(page.getByRole('heading', { name: 'Thank you' })).toBeVisible();
});
