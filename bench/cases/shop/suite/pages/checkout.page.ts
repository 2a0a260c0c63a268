import type { Locator, Page } from '@playwright/test';

export class CheckoutPage {
  readonly submit: Locator;
  readonly toPay: Locator;

  constructor(readonly page: Page) {
    this.submit = page.locator('#checkout button.btn-primary');
    this.toPay = page.locator('.order-total strong');
  }

  async enter(label: string, value: string) {
    await this.page.getByLabel(label).fill(value);
  }

  async enterAddress() {
    await this.enter('Full name', 'Ada Marsh');
    await this.enter('Street address', '4 Mill Lane');
    await this.enter('Postcode', 'SY8 1AA');
  }

  async shipBy(name: string) {
    await this.page.getByRole('radio', { name }).check();
  }
}
