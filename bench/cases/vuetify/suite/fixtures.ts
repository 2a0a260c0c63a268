import { test as base } from '@playwright/test';
import { OrdersPage } from './pages/orders';
import { ProductsPage } from './pages/products';
import { Shell } from './pages/shell';

export const test = base.extend<{ shell: Shell; products: ProductsPage; orders: OrdersPage }>({
  shell: async ({ page }, use) => {
    await use(new Shell(page));
  },
  products: async ({ page }, use) => {
    await page.goto('/products');
    await use(new ProductsPage(page));
  },
  orders: async ({ page }, use) => {
    await page.goto('/orders');
    await use(new OrdersPage(page));
  },
});

export { expect } from '@playwright/test';
