import { expect, test } from '../fixtures';

test.describe('servers', () => {
  test('create a server in three steps', async ({ page, popup, server }) => {
    await page.getByRole('button', { name: 'New server' }).click();
    await expect(popup.steps()).toHaveCount(3);
    await popup.type('cache-1');
    await popup.press('Next');
    await expect(popup.currentStep()).toHaveText('2');
    await popup.root().getByRole('combobox').selectOption('Singapore');
    await popup.press('Next');
    await page.getByLabel('I accept the hourly price').check();
    await popup.press('Create');
    await expect(server('cache-1')).toContainText('Singapore');
  });

  test('a new server needs a name', async ({ page, popup }) => {
    await page.getByRole('button', { name: 'New server' }).click();
    await popup.press('Next');
    await expect(popup.error()).toHaveText('A server needs a name');
    await expect(popup.currentStep()).toHaveText('1');
  });

  test('rename a server', async ({ page, popup, server }) => {
    await server('web-2').getByRole('button', { name: 'Rename' }).click();
    await expect(popup.title()).toHaveText('Rename server');
    await page.fill('input.swal2-input', 'web-blue');
    await page.click('.swal2-buttonswrapper .swal2-confirm');
    await expect(page.locator('#activity li')).toHaveText(['Renamed web-2 to web-blue']);
  });

  test('resize a disk', async ({ page, popup, server }) => {
    await server('web-1').getByRole('button', { name: 'Resize' }).click();
    await page.getByRole('slider').fill('80');
    await expect(page.locator('.swal2-range output')).toHaveText('80');
    await popup.press('Resize');
    await expect(server('web-1')).toContainText('80 GB');
  });

  test('restart a server', async ({ popup, server }) => {
    await server('web-1').getByRole('button', { name: 'Restart' }).click();
    await expect(popup.icon('success')).toBeVisible();
    await expect(popup.message()).toHaveText('web-1 will be back in a minute.');
    await popup.press('OK');
    await expect(popup.root()).toBeHidden();
  });

  test('destroy a server', async ({ page, popup, server }) => {
    await server('web-2').getByRole('button', { name: 'Destroy' }).click();
    await expect(popup.message()).toContainText('will be erased');
    await page.locator('button.btn-danger').click();
    await expect(page.locator('#servers tr')).toHaveCount(2);
    await expect(page.getByText('Destroyed web-2')).toBeVisible();
  });

  test('think better of destroying a server', async ({ page, popup, server }) => {
    await server('db-main').getByRole('button', { name: 'Destroy' }).click();
    await expect(page.getByRole('dialog', { name: 'Destroy db-main?' })).toBeVisible();
    await popup.press('Keep it');
    await expect(popup.root()).toBeHidden();
    await expect(server('db-main')).toBeVisible();
  });
});
