const { test, expect } = require('@playwright/test');
const { TicketsPage } = require('../pages/tickets');

let tickets;

test.beforeEach(async ({ page }) => {
  tickets = new TicketsPage(page);
  await page.goto('/');
});

test('filters by status', async () => {
  await tickets.showOnly('Pending');
  await expect(tickets.activeFilter).toHaveText('Pending 2');
  await expect(tickets.priority('Refund for March')).toHaveText('Urgent');
});

test('searches by subject', async () => {
  await tickets.searchBox.fill('invoice');
  await tickets.searchButton.click();
  await expect(tickets.rows).toHaveCount(1);
  await expect(tickets.rows).toContainText('Jonas Berg');
});

test('pages to older tickets', async () => {
  await tickets.older.click();
  await expect(tickets.row('Dark mode request')).toBeVisible();
});

test('solves a ticket from the list', async ({ page }) => {
  await tickets.row('Export is slow').getByTitle('Solve').click();
  await expect(tickets.flash).toContainText('Ticket updated.');
  await expect(page.locator('#filters a', { hasText: 'Solved' }).locator('.badge')).toHaveText('2');
});

test('creates a ticket', async () => {
  await tickets.openForm();
  await tickets.modal.getByLabel('Subject').fill('Printer on fire');
  await tickets.modal.getByLabel('Priority').selectOption('Urgent');
  await tickets.modal.getByRole('button', { name: 'Create' }).click();
  await expect(tickets.priority('Printer on fire')).toHaveText('Urgent');
  await tickets.flash.locator('.close').click();
  await expect(tickets.flash).toBeHidden();
});

test('a ticket needs a subject', async ({ page }) => {
  await tickets.openForm();
  await page.click('.modal-footer .btn-primary');
  await expect(page.locator('.has-error .help-block')).toHaveText('Give the ticket a subject.');
  await page.getByRole('button', { name: '×' }).click();
  await expect(tickets.modal).toBeHidden();
});
