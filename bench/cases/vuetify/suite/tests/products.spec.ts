import { expect, test } from '../fixtures';

test('pages through the catalogue', async ({ products }) => {
  await expect(products.range).toHaveText('1-5 of 8');
  await products.nextPage.click();
  await expect(products.rows).toHaveCount(3);
  await expect(products.row('Floor lamp')).toBeVisible();
});

test('narrows the list to one category', async ({ products }) => {
  await products.categoryFilter.click();
  await products.pickFromMenu('Textiles');
  await expect(products.rows).toContainText(['Linen napkins', 'Wool blanket']);
  await expect(products.row('Oak stool')).toBeHidden();
});

test('corrects the stock of a product', async ({ page, products }) => {
  await products.edit('Desk lamp');
  await page.getByLabel('Units in stock').fill('25');
  await products.saveDialog();
  await expect(products.row('Desk lamp').getByRole('cell', { name: '25', exact: true })).toBeVisible();
});

test('refuses a product without a name', async ({ products }) => {
  await products.newProduct.click();
  await products.saveDialog();
  await expect(products.dialog.getByText('Give the product a name')).toBeVisible();
});

test('archives two products at once', async ({ page, products }) => {
  await products.tick('Linen napkins');
  await products.tick('Side table');
  await page.getByRole('button', { name: 'Archive' }).click();
  await expect(products.toast).toHaveText('2 products archived');
});

test('deletes a product found by search', async ({ products }) => {
  await products.search.fill('lantern');
  await products.delete('Paper lantern');
  await expect(products.toast).toHaveText('Product deleted');
});
