import type { Locator, Page } from '@playwright/test';

export class InboxPage {
  readonly search: Locator;
  readonly rows: Locator;
  readonly exportButton: Locator;

  constructor(readonly page: Page) {
    this.search = page.getByPlaceholder('Search tickets');
    this.rows = page.getByTestId('ticket-row');
    this.exportButton = page.getByRole('button', { name: 'Export CSV' });
  }

  row(subject: string) {
    return this.rows.filter({ hasText: subject });
  }

  async take(subject: string) {
    await this.row(subject).getByRole('button', { name: 'Take' }).click();
  }
}
