import type { Locator, Page } from '@playwright/test';
import { Shell } from './shell';

export class ProductsPage extends Shell {
  readonly rows: Locator;
  readonly range: Locator;
  readonly nextPage: Locator;
  readonly search: Locator;
  readonly categoryFilter: Locator;
  readonly newProduct: Locator;

  constructor(page: Page) {
    super(page);
    this.rows = page.locator('table.v-datatable tbody tr');
    this.range = page.locator('.v-datatable__actions__pagination');
    this.nextPage = page.getByRole('button', { name: 'Next page' });
    this.search = page.getByLabel('Search');
    this.categoryFilter = page.locator('.v-select').filter({ hasText: 'Show category' });
    this.newProduct = page.getByRole('button', { name: 'New product' });
  }

  row(name: string) {
    return this.page.getByRole('row').filter({ hasText: name });
  }

  async tick(name: string) {
    await this.row(name).locator('.v-input--checkbox .v-input--selection-controls__input').click();
  }

  async edit(name: string) {
    await this.row(name).getByText('edit', { exact: true }).click();
  }

  async delete(name: string) {
    await this.row(name).getByText('delete', { exact: true }).click();
    await this.dialog.getByRole('button', { name: 'Delete' }).click();
  }

  async saveDialog() {
    await this.dialog.getByRole('button', { name: 'Save' }).click();
  }
}
