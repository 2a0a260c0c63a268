import type { Page } from '@playwright/test';
import { row } from './ui';

export class Tools {
  constructor(
    readonly page: Page,
    readonly names = page.locator('table.celled tbody td:first-child'),
    readonly dialog = page.locator('.ui.modal'),
    readonly pager = page.getByRole('navigation', { name: 'Pagination Navigation' }),
  ) {}

  async act(tool: string, action: string) {
    await row(this.page, tool).getByText('Actions').click();
    await this.page.getByRole('option', { name: action }).click();
  }
}
