import { test as base } from '@playwright/test';
import { CartPage } from './pages/cart.page';
import { CheckoutPage } from './pages/checkout.page';

const LINES = [
  { sku: 'assam', qty: 2 },
  { sku: 'sencha', qty: 1 },
  { sku: 'rooibos', qty: 1 },
];

export const test = base.extend<{ filled: void; cart: CartPage; checkout: CheckoutPage }>({
  filled: async ({ page }, use) => {
    await page.addInitScript((lines) => (localStorage.cart ??= JSON.stringify(lines)), LINES);
    await use();
  },
  cart: async ({ page, filled }, use) => {
    await page.goto('/cart');
    await use(new CartPage(page));
  },
  checkout: async ({ page, filled }, use) => {
    await page.goto('/checkout');
    await use(new CheckoutPage(page));
  },
});
export { expect } from '@playwright/test';
