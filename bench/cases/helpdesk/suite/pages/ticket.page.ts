import type { Page } from '@playwright/test';

export class TicketPage {
  constructor(readonly page: Page) {}

  status = () => this.page.getByTestId('status');
  editor = () => this.page.getByLabel('Your reply');
  messages = () => this.page.locator('.message .message-body');

  async press(name: string) {
    await this.page.getByRole('button', { name }).click();
  }

  async reply(text: string) {
    await this.editor().fill(text);
    await this.page.locator('button.btn-primary').click();
  }
}
