import { expect, test } from '../fixtures';

test('searches by subject', async ({ inbox }) => {
  await inbox.search.fill('vpn');
  await expect(inbox.rows).toHaveCount(1);
  await expect(inbox.rows).toContainText('VPN drops every hour');
});

test('takes an unassigned ticket', async ({ inbox }) => {
  await inbox.take('Invoice shows old address');
  await expect(inbox.row('Invoice shows old address')).toContainText('Priya Nair');
});

test('shows when a ticket is due', async ({ inbox }) => {
  await expect(inbox.row('Laptop for a new starter').locator('td.due')).toHaveText(/^\d+ Mar$/);
});

test('names the requester', async ({ inbox }) => {
  await expect(inbox.row('Printer jams').locator('.requester')).toHaveText('Mina Okafor');
});

test('filters by priority', async ({ inbox, page }) => {
  await page.getByLabel('Priority').selectOption('Low');
  await expect(page.getByRole('link', { name: 'VPN drops every hour' })).toBeHidden();
  await expect(page.getByRole('link', { name: 'Invoice shows old address' })).toBeVisible();
});

test('exports the search results', async ({ inbox, page }) => {
  await inbox.search.fill('printer');
  await inbox.exportButton.click();
  await expect(page.getByRole('status')).toHaveText('We will email you the file');
});
