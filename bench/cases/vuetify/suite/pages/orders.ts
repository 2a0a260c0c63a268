import type { Page } from '@playwright/test';
import { Shell } from './shell';

export class OrdersPage extends Shell {
  constructor(
    page: Page,
    readonly orders = page.locator('.v-expansion-panel__container'),
    readonly activeTab = page.locator('.v-tabs__item--active'),
  ) {
    super(page);
  }

  async showTab(name: string) {
    await this.page.locator(`a.v-tabs__item:has-text("${name}")`).click();
  }

  async expand(customer: string) {
    const order = this.orders.filter({ hasText: customer });
    await order.locator('.v-expansion-panel__header').click();
    return order;
  }
}
