import type { Locator, Page } from '@playwright/test';

export class CatalogPage {
  readonly products: Locator;
  readonly searchBox: Locator;
  readonly cartCount: Locator;

  constructor(private readonly page: Page) {
    this.products = page.getByRole('article');
    this.searchBox = page.getByPlaceholder('Search products');
    this.cartCount = page.getByTestId('cart-count');
  }

  async open() {
    await this.page.goto('/');
  }

  async search(words: string) {
    await this.searchBox.fill(words);
    await this.searchBox.press('Enter');
  }

  async add(product: string) {
    const card = this.page.getByRole('article', { name: product });
    await card.getByRole('button', { name: 'Add to cart' }).click();
    await this.page.waitForURL('/cart');
  }
}
