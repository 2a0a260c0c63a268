const { test, expect } = require('@playwright/test');
const { Calendar } = require('../helpers/calendar');

let calendar;

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  calendar = new Calendar(page.getByRole('main'));
});

test('cannot reserve without dates', async ({ page }) => {
  await expect(page.getByRole('button', { name: 'Reserve' })).toBeDisabled();
});

test('turns to the next month', async () => {
  await expect(calendar.caption).toHaveText('May 2025');
  await calendar.next.click();
  await expect(calendar.caption).toHaveText('June 2025');
});

test('starts the week on Monday', async () => {
  await expect(calendar.weekdays).toHaveText(['Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa', 'Su']);
});

test('reserves three nights', async ({ page }) => {
  await calendar.pick(13);
  await calendar.pick(16);
  await expect(page.getByTestId('summary')).toHaveText('3 nights from 13 May 2025');
  await page.getByRole('button', { name: 'Reserve' }).click();
  await expect(page.getByRole('alert')).toHaveText('Booking 2051 is confirmed');
});

test('clears the dates', async ({ page }) => {
  await page.getByLabel('Tue May 20 2025').click();
  await page.getByLabel('Thu May 22 2025').click();
  await expect(page.getByTestId('summary')).toContainText('2 nights');
  await page.getByText('Clear dates').click();
  await expect(page.getByTestId('summary')).toHaveText('Choose your nights');
});

test('marks today', async ({ page }) => {
  await expect(page.locator('//div[contains(@class, "DayPicker-Day--today")]')).toHaveText('6');
});

test('blocks the nights that are full', async ({ page }) => {
  await expect(page.getByRole('gridcell', { name: 'Sat May 24 2025' })).toHaveAttribute('aria-disabled', 'true');
});
