import type { Locator, Page } from '@playwright/test';

export class Popup {
  constructor(private readonly page: Page) {}

  root = (): Locator => this.page.locator('.swal2-modal');
  title = (): Locator => this.root().getByRole('heading');
  message = (): Locator => this.root().locator('#swal2-content');
  icon = (kind: string): Locator => this.page.locator(`.swal2-icon.swal2-${kind}`);
  error = (): Locator => this.root().locator('.swal2-validationerror');
  steps = (): Locator => this.page.locator('.swal2-progresssteps .swal2-progresscircle');
  currentStep = (): Locator => this.page.locator('li.swal2-activeprogressstep');

  async press(name: string) {
    await this.root().getByRole('button', { name }).click();
  }

  async type(text: string) {
    await this.root().getByRole('textbox').fill(text);
  }
}
