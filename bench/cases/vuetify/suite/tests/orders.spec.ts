import { expect, test } from '../fixtures';

test('lists shipped orders on their own tab', async ({ page, orders }) => {
  await orders.showTab('Shipped');
  await expect(orders.activeTab).toHaveText('Shipped');
  await expect(page.getByText('Noor Visser')).toBeVisible();
});

test('ships an order', async ({ orders }) => {
  const order = await orders.expand('Tariq Aziz');
  await order.getByRole('button', { name: 'Mark as shipped' }).click();
  await expect(orders.toast).toHaveText('Order 5002 is on its way');
  await expect(orders.orders).toHaveCount(2);
});

test('sends the receipt again', async ({ page, orders }) => {
  await page.getByText('Maren Holt').click();
  await page.getByRole('button', { name: 'Email customer' }).click();
  await page.locator('.menuable__content__active').getByText('Payment receipt').click();
  await expect(orders.toast).toContainText('Email sent');
});
