const MENU = '.Select-menu-outer';

const field = (page, name) => page.locator(`#${name}-field`);

async function open(page, name) {
  await page.click(`#${name}-field .Select-arrow-zone`);
}

async function choose(page, name, option) {
  await open(page, name);
  await page.locator(MENU).getByText(option, { exact: true }).click();
}

const chosen = (page, name) => field(page, name).locator('.Select-value-label');

async function save(page, step) {
  const request = page.waitForRequest(`**/api/booking/${step}`);
  await page.getByRole('button', { name: 'Save and continue' }).click();
  return (await request).postDataJSON();
}

module.exports = { field, open, choose, chosen, save };
