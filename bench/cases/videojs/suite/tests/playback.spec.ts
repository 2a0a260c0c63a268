import { expect, test } from '@playwright/test';
import { Player } from '../lib/player';
import { css } from '../lib/selectors';

let player: Player;

test.beforeEach(async ({ page }) => {
  player = new Player(page);
  await player.load('?lesson=1&t=50');
});

test('plays and pauses', async () => {
  await player.press('Play Video');
  await expect(player.media()).toHaveJSProperty('paused', false);
  await player.press('Pause');
  await expect(player.media()).toHaveJSProperty('paused', true);
});

test('shows how long the lesson is', async ({ page }) => {
  await expect(page.locator(css.duration)).toContainText('2:00');
});

test('goes back ten seconds', async () => {
  await player.expectPosition(50);
  await player.press('Rewind 10s');
  await player.expectPosition(40);
});

test('seeks with the keyboard', async () => {
  await player.expectPosition(50);
  await player.timeline().press('ArrowRight');
  await player.expectPosition(55);
});

test('mutes the sound', async ({ page }) => {
  await page.locator(css.volume).click({ position: { x: 12, y: 12 } });
  await expect(player.media()).toHaveJSProperty('muted', true);
});

test('speeds up', async ({ page }) => {
  await page.locator('div.vjs-playback-rate').hover();
  await player.menuItem('1.5x').click();
  await expect(page.locator(css.speed)).toHaveText('1.5x');
});

test('enters and leaves full screen', async () => {
  await player.press('Fullscreen');
  await expect(player.root()).toHaveClass(/vjs-fullscreen/);
  await player.press('Non-Fullscreen');
  await expect(player.root()).not.toHaveClass(/vjs-fullscreen/);
});
