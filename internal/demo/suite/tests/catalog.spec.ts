import { expect, test } from './fixtures';

test.beforeEach(({ catalog }) => catalog.open());

test('lists every product', { tag: '@smoke' }, async ({ catalog }) => {
  await expect(catalog.products).toHaveCount(4);
});

test('finds a product by name', { tag: '@smoke' }, async ({ catalog }) => {
  await catalog.search('merino');
  await expect(catalog.products).toHaveText([/Merino hiker/]);
});

test('subscribes to the newsletter', { tag: '@smoke' }, async ({ page, newsletter }) => {
  await newsletter.subscribe('reader@example.com');
  await expect(page.getByRole('status')).toHaveText('You are on the list.');
});
