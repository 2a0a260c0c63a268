const { test, expect } = require('@playwright/test');
const { Calendar } = require('../helpers/calendar');

test.describe('guest', () => {
  test.beforeEach(({ page }) => page.goto('/booking'));

  test('sees the booked dates', async ({ page }) => {
    await expect(page.locator('.stay')).toHaveText('12 May 2025 to 15 May 2025');
  });

  test('arrives a day earlier', async ({ page }) => {
    const arrival = new Calendar(page.locator('#arrival'));
    await arrival.pick(11);
    await expect(arrival.selected).toHaveText('11');
    await expect(page.locator('.stay')).toContainText('11 May 2025 to');
  });

  test('stays two days longer', async ({ page }) => {
    await page.locator('#departure').getByLabel('Sat May 17 2025').click();
    await page.getByRole('button', { name: 'Change dates' }).click();
    await expect(page.getByRole('alert')).toHaveText('Your dates are changed');
  });
});

test.describe('warden', () => {
  test.beforeEach(({ page }) => page.goto('/closures'));

  test('closes one more day', async ({ page }) => {
    await page.locator('.DayPicker-Body .DayPicker-Day', { hasText: '28' }).click();
    await page.getByRole('button', { name: 'Publish' }).click();
    await expect(page.getByRole('alert')).toBeVisible();
  });

  test('sees a whole month', async ({ page }) => {
    await expect(page.locator('.DayPicker-Body > .DayPicker-Week')).toHaveCount(5);
  });
});
