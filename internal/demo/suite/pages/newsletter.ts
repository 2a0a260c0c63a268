import type { Locator, Page } from '@playwright/test';

export class NewsletterForm {
  readonly email: Locator;
  readonly subscribeButton: Locator;

  constructor(page: Page) {
    const form = page.getByRole('form', { name: 'Newsletter' });
    this.email = form.getByLabel('Letters from the mill');
    this.subscribeButton = form.getByRole('button', { name: 'Subscribe' });
  }

  async subscribe(address: string) {
    await this.email.fill(address);
    await this.subscribeButton.click();
  }
}
