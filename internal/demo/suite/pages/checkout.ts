import type { Locator, Page } from '@playwright/test';

export interface Customer {
  name: string;
  email: string;
  street: string;
  postcode: string;
}

export class CheckoutPage {
  readonly name: Locator;
  readonly email: Locator;
  readonly street: Locator;
  readonly postcode: Locator;
  readonly orderButton: Locator;

  constructor(page: Page) {
    this.name = page.getByLabel('Full name');
    this.email = page.locator('#email');
    this.street = page.getByLabel('Street');
    this.postcode = page.getByLabel('Postcode');
    this.orderButton = page.getByRole('button', { name: 'Place order' });
  }

  async order(customer: Customer) {
    await this.name.fill(customer.name);
    await this.email.fill(customer.email);
    await this.street.fill(customer.street);
    await this.postcode.fill(customer.postcode);
    await this.orderButton.click();
  }
}
