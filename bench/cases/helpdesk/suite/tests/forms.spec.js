const { test, expect } = require('@playwright/test');

const CREATE = 'button:has-text("Create ticket")';

test.describe('new ticket', () => {
  test.beforeEach(({ page }) => page.goto('/new'));

  test('needs a subject', async ({ page }) => {
    await page.click(CREATE);
    await expect(page.locator('.field-error')).toHaveText('Enter a subject');
  });

  test('logs a call', async ({ page }) => {
    await page.getByLabel('Subject').fill('Monitor flickers');
    await page.getByLabel('Requester email').fill('owen@example.com');
    await page.getByLabel('Description').fill('Only on the dock.');
    await page.click(CREATE);
    await expect(page.getByRole('status')).toHaveText('Ticket 2051 created');
  });

  test('logs a fault with a device', async ({ page }) => {
    await page.getByLabel('Subject').fill('Battery swollen');
    await page.getByLabel('Asset tag').fill('LT-0932');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('status')).toContainText('created');
  });
});

test.describe('profile', () => {
  test.beforeEach(({ page }) => page.goto('/profile'));

  test('changes the display name', async ({ page }) => {
    await page.fill('#display-name', 'Priya N.');
    await page.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByText('Profile saved')).toBeVisible();
  });

  test('explains what being away does', async ({ page }) => {
    await page.getByRole('checkbox', { name: 'Out of office' }).check();
    await expect(page.getByText('New tickets go to the team queue.')).toBeVisible();
  });
});
