import { expect, test } from '../fixtures';

const NEWS_ITEMS = '.swal2-content li';

test('invite a teammate', async ({ page }) => {
  await page.getByRole('button', { name: 'Invite a teammate' }).click();
  await page.getByPlaceholder('name@company.test').fill('noor@company.test');
  await page.getByRole('button', { name: 'Send invitation' }).click();
  await expect(page.getByText('Invited noor@company.test')).toBeVisible();
});

test('an invitation needs a real address', async ({ page, popup }) => {
  await page.getByRole('button', { name: 'Invite a teammate' }).click();
  await popup.type('noor');
  await popup.press('Send invitation');
  await expect(popup.error()).toHaveText('Invalid email address');
});

test('move to the team plan', async ({ page, popup }) => {
  await page.getByRole('button', { name: 'Change plan' }).click();
  await expect(page.getByRole('radio', { name: 'Hobby' })).toBeChecked();
  await page.locator('input[name="swal2-radio"][value="Team"]').check();
  await popup.press('OK');
  await expect(page.getByTestId('plan')).toHaveText('Team');
});

test('write to support', async ({ page, popup }) => {
  await page.getByRole('button', { name: 'Contact support' }).click();
  await page.locator('textarea.swal2-textarea').fill('web-1 is slow');
  await popup.press('Send');
  await expect(page.locator('//div[@id="swal2-content"]/b')).toHaveText(/^#\d+$/);
});

test('read and close the news', async ({ page, popup }) => {
  await page.getByRole('button', { name: /what's new/i }).click();
  await expect(page.locator(NEWS_ITEMS)).toHaveCount(3);
  await page.getByLabel('Close this dialog').click();
  await expect(popup.root()).toBeHidden();
});
