import { expect, test } from '@playwright/test';
import { Player } from '../lib/player';

test('moves on from a lesson', async ({ page }) => {
  const player = new Player(page);
  await player.load('?lesson=2');
  await player.press('Next lesson');
  await expect(page).not.toHaveURL(/lesson=2/);
  await expect(player.root()).toBeVisible();
});

test('goes back a lesson', async ({ page }) => {
  await new Player(page).load('?lesson=2');
  await page.locator('.vjs-control-bar .course-previous').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Feeding a starter');
});

test('bookmarks a moment', async ({ page }) => {
  const player = new Player(page);
  await player.load('?lesson=1&t=65');
  await player.expectPosition(65);
  await page.getByRole('button', { name: 'Bookmark this moment' }).click();
  await expect(page.locator('#notice')).toHaveText('Bookmark saved');
});

test('picks up where the learner stopped', async ({ page }) => {
  await new Player(page).load('?lesson=3');
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(page.getByText('You stopped part of the way through')).toBeHidden();
});

test('explains a lesson that will not load', async ({ page }) => {
  await page.goto('/?lesson=4');
  await expect(page.locator('.vjs-error-display .vjs-modal-dialog-content')).toContainText('could not be loaded');
});
