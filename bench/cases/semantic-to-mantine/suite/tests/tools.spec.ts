import { expect, test } from '@playwright/test';
import { Tools } from '../support/tools';

let tools: Tools;

test.beforeEach(async ({ page }) => {
  tools = new Tools(page);
  await page.goto('/');
});

test('finds a tool', async ({ page }) => {
  await page.getByPlaceholder('Find a tool').fill('sand');
  await expect(tools.names).toHaveText(['Orbital sander']);
});

test('turns the page', async ({ page }) => {
  await tools.pager.getByText('2').click();
  await expect(page.getByRole('cell', { name: 'Wallpaper steamer' })).toBeVisible();
});

test('retires a tool', async ({ page }) => {
  await tools.act('Hedge trimmer', 'Retire');
  await expect(tools.dialog).toContainText('Retire Hedge trimmer?');
  await tools.dialog.getByRole('button', { name: 'Retire it' }).click();
  await expect(page.getByRole('cell', { name: 'Hedge trimmer' })).toHaveCount(0);
});

test('reports a tool missing', async ({ page }) => {
  await tools.act('Tile cutter', 'Report missing');
  await expect(page.getByText('Tile cutter updated')).toBeVisible();
});

test('marks the current page in the menu', async ({ page }) => {
  await expect(page.locator('nav a.active.item')).toHaveText('Tools');
});
