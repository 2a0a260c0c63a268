import { expect, test } from '@playwright/test';
import { toast } from '../support/ui';

test.describe('members', () => {
  test.beforeEach(({ page }) => page.goto('/members'));

  test('asks for a name', async ({ page }) => {
    await page.getByRole('button', { name: 'Add member' }).click();
    await expect(page.locator('.error.field .prompt')).toHaveText('A name is needed');
  });

  test('adds a member on a concession', async ({ page }) => {
    await page.getByLabel('Full name').fill('Ada Quill');
    await page.locator('#plan').click();
    await page.getByRole('option', { name: 'Concession' }).click();
    await page.click('form button.primary');
    await expect(toast(page)).toHaveText('Welcome, Ada Quill');
  });

  test('starts on the standard plan', async ({ page }) => {
    await expect(page.locator('#plan .divider.text')).toHaveText('Standard');
  });

  test('offers the newsletter', async ({ page }) => {
    await page.getByText('Send the newsletter').click();
    await expect(page.getByRole('checkbox')).toBeChecked();
  });
});

test.describe('rules', () => {
  test.beforeEach(({ page }) => page.goto('/rules'));

  test('explains the late fees', async ({ page }) => {
    await page.locator('xpath=//div[contains(@class, "title") and contains(., "Late fees")]').click();
    await expect(page.getByText('Each late day costs £1.')).toBeVisible();
  });

  test('allows holds', async ({ page }) => {
    await page.locator('.toggle.checkbox:has-text("Allow holds")').click();
    await page.getByRole('button', { name: 'Save rules' }).click();
    await expect(page.getByText('Rules saved')).toBeVisible();
  });

  test('dismisses the confirmation', async ({ page }) => {
    await page.getByRole('button', { name: 'Save rules' }).click();
    await page.locator('i.close.icon').click();
    await expect(page.getByText('Rules saved')).toBeHidden();
  });
});
