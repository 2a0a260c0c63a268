import { expect, test, type Page } from '@playwright/test';

const RATING_ITEM = '.sv_q_rating_item';

async function submit(page: Page) {
  await page.getByRole('button', { name: 'Preview' }).click();
  await page.getByRole('button', { name: 'Complete' }).click();
}

test.describe('feedback', () => {
  test.beforeEach(({ page }) => page.goto('/?form=feedback'));

  test('rates the conference', async ({ page }) => {
    await expect(page.getByRole('heading', { name: 'How was it?' })).toBeVisible();
    await expect(page.locator(RATING_ITEM)).toHaveCount(5);
    await page.locator(RATING_ITEM).filter({ hasText: '4' }).click();
    await submit(page);
    await expect(page.getByTestId('receipt')).toHaveText('{"overall":4}');
  });

  test('rates the venue', async ({ page }) => {
    await page
      .getByRole('row', { name: /^Venue/ })
      .getByRole('cell', { name: 'Good' })
      .locator('label')
      .click();
    await submit(page);
    await expect(page.getByTestId('receipt')).toContainText('"Venue":"Good"');
  });

  test('changes a remark from the preview', async ({ page }) => {
    const remarks = page.getByRole('textbox', { name: 'Anything else?' });
    await remarks.fill('More tea');
    await page.locator('.sv_preview_btn').click();
    await page.getByRole('button', { name: 'Edit' }).click();
    await remarks.fill('More coffee');
    await submit(page);
    await expect(page.getByTestId('receipt')).toContainText('More coffee');
  });
});
