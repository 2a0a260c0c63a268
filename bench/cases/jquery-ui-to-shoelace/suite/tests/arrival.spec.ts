import { expect, test } from '@playwright/test';

const ui = {
  nights: 'input.ui-spinner-input',
  diet: '#diet-button',
  error: 'form .ui-state-error',
};

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await page.getByRole('tab', { name: 'Arrival' }).click();
});

test('needs a name', async ({ page }) => {
  await page.getByRole('button', { name: 'Check in' }).click();
  await expect(page.locator(ui.error)).toBeVisible();
});

test('quotes for five nights', async ({ page }) => {
  await page.locator(ui.nights).fill('5');
  await expect(page.locator('#quote')).toHaveText('£70');
});

test('quotes for a suite', async ({ page }) => {
  await page.locator('label[for="pen-suite"]').click();
  await expect(page.locator('#quote')).toHaveText('£22');
});

test('checks in a vaccinated cat', async ({ page }) => {
  await page.locator('input#cat').fill('Juniper');
  await page.locator('label.ui-checkboxradio-label', { hasText: 'Vaccination card' }).click();
  await page.getByRole('button', { name: 'Check in' }).click();
  await expect(page.getByText('Juniper is checked in')).toBeVisible();
});

test('checks in a cat on a special diet', async ({ page }) => {
  await page.getByLabel('Name of the cat').fill('Otto');
  await page.locator(ui.diet).click();
  await page.getByRole('option', { name: 'Renal care' }).click();
  await page.getByRole('button', { name: 'Check in' }).click();
  await expect(page.getByText('Otto is checked in')).toBeVisible();
});
