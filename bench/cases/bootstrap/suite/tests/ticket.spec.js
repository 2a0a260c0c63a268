const { test, expect } = require('@playwright/test');
const selectors = require('../pages/selectors');

const panel = (page, heading) => page.locator('.panel').filter({ hasText: heading });

test.describe('one ticket', () => {
  test.beforeEach(({ page }) => page.goto('/ticket'));

  test('leads back to the list', async ({ page }) => {
    await expect(page.locator('.breadcrumb li.active')).toHaveText('Cannot sign in');
    await page.getByRole('link', { name: 'Tickets', exact: true }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Tickets');
  });

  test('takes a reply', async ({ page }) => {
    await page.getByLabel('Reply').fill('Please try again now.');
    await page.locator('.well').getByRole('button', { name: 'Send' }).click();
    await expect(page.locator(selectors.messageAuthor)).toHaveText(['Imani Okoro', 'Sana Malik']);
    await expect(page.locator(selectors.message).last()).toHaveText('Please try again now.');
  });

  test('shows its history', async ({ page }) => {
    await page.getByRole('link', { name: 'History' }).click();
    await expect(page.getByText('Priority raised to Urgent')).toBeVisible();
  });

  test('can be assigned', async ({ page }) => {
    await page.getByRole('button', { name: 'Assign' }).click();
    await page.getByRole('link', { name: 'Mateo Ruiz' }).click();
    await expect(panel(page, 'Assignee').locator('.panel-body')).toHaveText('Mateo Ruiz');
  });

  test('shows when a reply is due', async ({ page }) => {
    await page.getByText('Service level').click();
    await expect(page.getByText('First reply due in 2 hours')).toBeVisible();
  });
});
