const { test, expect } = require('@playwright/test');
const { Desk } = require('../pages/desk');

let desk;
test.beforeEach(async ({ page }) => {
  desk = new Desk(page);
  await desk.open();
});

test('lists the guests', async () => {
  await expect(desk.rows).toHaveCount(4);
});

test('starts on the guest list', async ({ page }) => {
  await expect(page.locator('li.ui-tabs-active')).toHaveText('Guests');
});

test('narrows the list to a wing', async ({ page }) => {
  await page.click('#wing-button');
  await page.locator('#wing-menu').getByText('Barn').click();
  await expect(desk.rows).toHaveText([/Marlowe/, /Tofu/]);
});

test('reads and closes a record', async ({ page }) => {
  await desk.act('Pickle', 'Open record');
  await expect(desk.dialog().locator('.ui-dialog-title')).toHaveText('Pickle');
  await desk.dialog().locator('.ui-dialog-titlebar-close').click();
  await expect(page.getByText('Bolts when the door opens.')).toBeHidden();
});

test('checks a cat out', async ({ page }) => {
  await desk.act('Tofu', 'Check out');
  await page.locator('.ui-dialog-buttonset').getByRole('button', { name: 'Confirm' }).click();
  await expect(desk.rows).toHaveCount(3);
});

test('sends an owner an update', async () => {
  await desk.act('Marlowe', 'Message owner');
  await expect(desk.notice).toHaveText('Update sent');
});

test('prints the medication sheet', async () => {
  await desk.print('Medication sheet');
  await expect(desk.notice).toHaveText('Sent to the printer');
});
