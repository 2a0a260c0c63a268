import { expect, test, type Page } from '@playwright/test';

const order = (page: Page, id: string) => page.locator('#orders tr', { hasText: id });

test.beforeEach(({ page }) => page.goto('/account'));

test('cancels an order that is being packed', async ({ page }) => {
  await order(page, 'FL-4907').getByRole('button', { name: 'Cancel order' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Yes' }).click();
  await expect(order(page, 'FL-4907')).toContainText('Cancelled');
});

test('emails an invoice', async ({ page }) => {
  await order(page, 'FL-4411').getByRole('button', { name: 'Email invoice' }).click();
  await expect(page.getByRole('status')).toHaveText('We have emailed your invoice');
});

test('changes the default address', async ({ page }) => {
  const work = page.getByRole('listitem').filter({ hasText: 'Work' });
  await work.getByRole('button', { name: 'Make default' }).click();
  await expect(page.getByRole('status')).toHaveText('Default address updated');
});

test('lists the saved addresses', async ({ page }) => {
  await expect(page.getByText('2 Shore Road, Tenby')).toBeVisible();
});
