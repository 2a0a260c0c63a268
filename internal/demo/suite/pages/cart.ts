import type { Locator, Page } from '@playwright/test';

export class CartPage {
  readonly rows: Locator;
  readonly total: Locator;
  readonly checkoutLink: Locator;

  constructor(page: Page) {
    this.rows = page.getByRole('row');
    this.total = page.locator('.cart-total');
    this.checkoutLink = page.getByRole('link', { name: 'Proceed to checkout' });
  }

  async remove(product: string) {
    await this.rows.filter({ hasText: product }).getByRole('button', { name: 'Remove' }).click();
  }
}
