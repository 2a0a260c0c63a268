import { test as base, type Locator } from '@playwright/test';
import { Popup } from './pages/popup';

type Fixtures = { popup: Popup; server: (name: string) => Locator };

export const test = base.extend<Fixtures>({
  page: async ({ page }, use) => {
    await page.goto('/');
    await use(page);
  },
  popup: ({ page }, use) => use(new Popup(page)),
  server: ({ page }, use) => use((name) => page.getByRole('row').filter({ hasText: name })),
});

export { expect } from '@playwright/test';
