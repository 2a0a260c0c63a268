class TicketsPage {
  constructor(page) {
    this.page = page;
    this.rows = page.locator('table.table-condensed tbody tr');
    this.activeFilter = page.locator('.nav-pills > li.active');
    this.searchBox = page.getByPlaceholder('Search tickets');
    this.searchButton = page.locator('.input-group-btn button');
    this.older = page.locator('.pager .next a');
    this.modal = page.locator('#new-ticket');
    this.flash = page.getByRole('alert');
  }

  row(subject) {
    return this.page.getByRole('row').filter({ hasText: subject });
  }

  priority(subject) {
    return this.row(subject).locator('span.label');
  }

  async showOnly(status) {
    await this.page.getByRole('link', { name: status }).click();
  }

  async openForm() {
    await this.page.click('[data-target="#new-ticket"]');
  }
}

module.exports = { TicketsPage };
