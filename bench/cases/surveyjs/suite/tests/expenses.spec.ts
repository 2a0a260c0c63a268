import { expect, test } from '@playwright/test';

test.beforeEach(({ page }) => page.goto('/?form=expenses'));

test('claims a cost', async ({ page }) => {
  await page.getByRole('textbox', { name: 'Item' }).fill('Train');
  await page.getByRole('spinbutton', { name: 'Amount' }).fill('84');
  await page.getByRole('textbox', { name: 'IBAN' }).fill('XX00 1234');
  await page.getByRole('button', { name: 'Complete' }).click();
  await expect(page.getByTestId('receipt')).toContainText('{"item":"Train","amount":84}');
});

test('adds a row of costs', async ({ page }) => {
  const rows = page.locator('table.sv_q_matrix_dynamic tr.sv_matrix_row');
  await expect(rows).toHaveCount(1);
  await page.getByRole('button', { name: 'Add a cost' }).click();
  await expect(rows).toHaveCount(2);
});
