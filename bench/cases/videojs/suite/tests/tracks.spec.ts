import { expect, test } from '@playwright/test';
import { Player } from '../lib/player';
import { css } from '../lib/selectors';

test('shows English captions', async ({ page }) => {
  const player = new Player(page);
  await player.load();
  await player.press('Play Video');
  await page.locator(css.captionsMenu).hover();
  await player.menuItem('English').click();
  await expect(page.locator(css.cue)).toHaveText('Weigh the flour and the water.');
});

test('shows German subtitles', async ({ page }) => {
  const player = new Player(page);
  await player.load();
  await player.press('Play Video');
  await page.getByTitle('Subtitles').hover();
  await page.locator('li.vjs-menu-item', { hasText: 'German' }).click();
  await expect(page.locator(css.cue)).not.toBeEmpty();
});

test('sets the captions to yellow', async ({ page }) => {
  await new Player(page).load();
  await page.locator(css.captionsMenu).hover();
  await page.getByRole('menuitem', { name: 'captions settings' }).click();
  const settings = page.locator(css.captionSettings);
  const colour = settings.locator('.vjs-fg-color > select[id^="captions-foreground-color"]');
  await colour.selectOption({ label: 'Yellow' });
  await settings.getByRole('button', { name: 'Done' }).click();
  await expect(settings).toBeHidden();
  await expect(colour).toHaveValue('#FF0');
});

test('jumps to a chapter', async ({ page }) => {
  const player = new Player(page);
  await player.load();
  await page.getByLabel('Chapters Menu').hover();
  await page.locator('//div[contains(@class, "vjs-chapters-button")]//li[starts-with(text(), "Common mistakes")]').click();
  await player.expectPosition(75);
});
