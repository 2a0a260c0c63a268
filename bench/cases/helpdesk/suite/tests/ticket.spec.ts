import { expect, test } from '../fixtures';

test('replies to the requester', async ({ ticket }) => {
  await ticket.reply('Please update the client.');
  await expect(ticket.messages()).toHaveText(['It started on Monday.', 'Please update the client.']);
});

test('solves a ticket', async ({ ticket }) => {
  await ticket.press('Mark as solved');
  await expect(ticket.status()).toHaveText('Solved');
});

test('leaves a note for the team', async ({ ticket, page }) => {
  await page.getByLabel('Internal note').check();
  await ticket.editor().fill('Third report from this office.');
  await ticket.press('Send reply');
  await expect(page.getByRole('region', { name: 'Conversation' })).toContainText('Third report from this office.');
});

test('watches a ticket', async ({ ticket, page }) => {
  const watch = page.getByRole('button', { name: 'Watch' });
  await watch.click();
  await expect(watch).toHaveAttribute('aria-pressed', 'true');
});

test('sends the requester a transcript', async ({ ticket, page }) => {
  await ticket.press('Email transcript');
  await expect(page.getByText('Transcript sent')).toBeVisible();
});

test('removes a tag', async ({ ticket, page }) => {
  await page
    .getByRole('listitem')
    .filter({ hasText: 'remote' })
    .getByRole('link', { name: 'remove' })
    .click();
  await expect(page.getByText('remote')).toBeHidden();
  await expect(page.getByText('network')).toBeVisible();
});

test('shows the day it was opened', async ({ ticket, page }) => {
  await expect(page.locator('//dl[@class="details"]/dt[.="Opened"]/following-sibling::dd[1]')).toHaveText('4 Mar');
});
