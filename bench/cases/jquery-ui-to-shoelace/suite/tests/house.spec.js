const { test, expect } = require('@playwright/test');
const { Desk } = require('../pages/desk');

test('explains the morning round', async ({ page }) => {
  await new Desk(page).open('Care');
  await page.locator('//h3[contains(., "Morning round")]').click();
  await expect(page.getByText('open the runs')).toBeVisible();
});

test('logs the evening round', async ({ page }) => {
  const desk = new Desk(page);
  await desk.open('Care');
  await page.getByText('Evening round').click();
  await page.locator('.ui-accordion-content-active button').click();
  await expect(desk.notice).toHaveText('Round logged');
});

test('turns the heating up', async ({ page }) => {
  await new Desk(page).open('Settings');
  await page.locator('#heating .ui-slider-handle').press('ArrowRight');
  await expect(page.locator('#degrees')).toHaveText('19 °C');
});

test('switches daily photos on', async ({ page }) => {
  const desk = new Desk(page);
  await desk.open('Settings');
  await page.click('label[for=photos]');
  await page.getByRole('button', { name: 'Save settings' }).click();
  await expect(desk.notice).toHaveText('Settings saved');
});
