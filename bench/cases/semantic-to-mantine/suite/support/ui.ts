import type { Page } from '@playwright/test';

export const toast = (page: Page) => page.locator('.ui.positive.message');
export const row = (page: Page, text: string) => page.getByRole('row').filter({ hasText: text });

export async function openTab(page: Page, name: string) {
  await page.locator('.tabular.menu .item', { hasText: name }).click();
}
