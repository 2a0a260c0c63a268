import type { Locator, Page } from '@playwright/test';

export class Shell {
  readonly title: Locator;
  readonly toast: Locator;
  readonly dialog: Locator;

  constructor(readonly page: Page) {
    this.title = page.locator('nav.v-toolbar .v-toolbar__title');
    this.toast = page.locator('.v-snack__content');
    this.dialog = page.locator('.v-dialog--active');
  }

  async goTo(section: string) {
    await this.page.locator('aside').getByRole('link', { name: section }).click();
  }

  async pickFromMenu(entry: string) {
    await this.page.locator('.menuable__content__active .v-list__tile', { hasText: entry }).click();
  }
}
