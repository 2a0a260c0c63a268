const { test, expect } = require('@playwright/test');
const { choose, chosen, open, save } = require('../support/select');

test.describe('crossing', () => {
  test.beforeEach(({ page }) => page.goto('/'));

  test('books the evening boat to Lerwick', async ({ page }) => {
    await choose(page, 'to', 'Lerwick');
    await choose(page, 'sailing', '14 June, 19:00');
    expect(await save(page, 'crossing')).toEqual({ from: 'ABE', to: 'LER', sailing: '1900' });
  });

  test('swaps the ports', async ({ page }) => {
    await page.getByLabel('Going to').fill('Kirk');
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Swap ports' }).click();
    await expect(chosen(page, 'from')).toHaveText('Kirkwall');
    await expect(chosen(page, 'to')).toHaveText('Aberdeen');
  });

  test('greys out a full sailing', async ({ page }) => {
    await open(page, 'sailing');
    await expect(page.locator('.Select-option.is-disabled')).toHaveText('14 June, 13:15 (full)');
  });

  test('finds a port from part of its name', async ({ page }) => {
    await page.getByLabel('Going to').fill('ness');
    await page.getByRole('option', { name: 'Stromness' }).click();
    await expect(page.getByTestId('route')).toHaveText('Aberdeen to Stromness');
  });

  test('has no port of that name', async ({ page }) => {
    await page.getByLabel('Going to').fill('Oban');
    await expect(page.locator('.Select-noresults')).toHaveText('No results found');
  });

  test('starts without a destination', async ({ page }) => {
    await expect(page.locator('//label[.="Going to"]/following-sibling::div//div[@class="Select-placeholder"]')).toBeVisible();
  });
});

test('travels on foot', async ({ page }) => {
  await page.goto('/vehicle');
  await page.getByTitle('Clear value').click();
  await page.getByRole('button', { name: 'Save and continue' }).click();
  await expect(page.getByText('Saved to your booking')).toBeVisible();
});
