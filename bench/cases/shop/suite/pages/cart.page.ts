import type { Page } from '@playwright/test';

export class CartPage {
  constructor(
    readonly page: Page,
    readonly lines = page.getByTestId('cart-line'),
    readonly total = page.getByTestId('total'),
  ) {}

  line = (tea: string) => this.lines.filter({ hasText: tea });

  async increase(tea: string) {
    await this.line(tea).locator('.qty-up').click();
  }

  async redeem(code: string) {
    await this.page.getByPlaceholder('Coupon code').fill(code);
    await this.page.getByRole('button', { name: 'Apply coupon' }).click();
  }
}
