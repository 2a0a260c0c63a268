import { test as base } from '@playwright/test';
import { CartPage } from '../pages/cart';
import { CatalogPage } from '../pages/catalog';
import { CheckoutPage } from '../pages/checkout';
import { NewsletterForm } from '../pages/newsletter';

export const test = base.extend<{
  catalog: CatalogPage;
  cart: CartPage;
  checkout: CheckoutPage;
  newsletter: NewsletterForm;
}>({
  catalog: ({ page }, use) => use(new CatalogPage(page)),
  cart: ({ page }, use) => use(new CartPage(page)),
  checkout: ({ page }, use) => use(new CheckoutPage(page)),
  newsletter: ({ page }, use) => use(new NewsletterForm(page)),
});

export { expect } from '@playwright/test';
