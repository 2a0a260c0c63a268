exports.Desk = class Desk {
  constructor(page) {
    this.page = page;
    this.notice = page.locator('#notice');
    this.rows = page.locator('#guests tbody tr');
  }

  dialog = () => this.page.locator('.ui-dialog:visible');

  async open(tab) {
    await this.page.goto('/');
    if (tab) await this.page.getByRole('tab', { name: tab }).click();
  }

  async act(cat, action) {
    await this.rows.filter({ hasText: cat }).getByRole('button', { name: action }).click();
  }

  async print(report) {
    await this.page.getByRole('button', { name: 'Reports' }).click();
    await this.page.getByRole('menuitem', { name: report }).click();
  }
};
