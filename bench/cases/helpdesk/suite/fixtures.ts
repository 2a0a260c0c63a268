import { test as base } from '@playwright/test';
import { InboxPage } from './pages/inbox.page';
import { TicketPage } from './pages/ticket.page';

export const test = base.extend<{ inbox: InboxPage; ticket: TicketPage }>({
  inbox: async ({ page }, use) => {
    await page.goto('/');
    await use(new InboxPage(page));
  },
  ticket: async ({ page }, use) => {
    await page.goto('/ticket?id=1042');
    await use(new TicketPage(page));
  },
});
export { expect } from '@playwright/test';
