import { expect, type Locator, type Page } from '@playwright/test';

export class Player {
  constructor(private readonly page: Page) {}

  root = (): Locator => this.page.getByRole('region', { name: 'video player' });
  media = (): Locator => this.page.locator('video');
  control = (name: string): Locator => this.root().getByRole('button', { name });
  menuItem = (name: string): Locator => this.root().getByRole('menuitemcheckbox', { name });
  timeline = (): Locator => this.page.getByLabel('progress bar', { exact: true });

  async load(query = '') {
    await this.page.goto(`/${query}`);
    await this.page.waitForFunction(() => document.querySelector('video')?.readyState === 4);
  }

  async press(name: string) {
    await this.control(name).click();
  }

  async expectPosition(seconds: number) {
    await expect(this.media()).toHaveJSProperty('currentTime', seconds);
  }
}
