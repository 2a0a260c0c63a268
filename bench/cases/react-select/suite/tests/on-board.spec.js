const { test, expect } = require('@playwright/test');
const { choose, field, save } = require('../support/select');

test('a child pays half', async ({ page }) => {
  await page.goto('/passengers');
  const rory = page.locator('.passenger').filter({ has: page.getByRole('heading', { name: 'Rory Muir' }) });
  await rory.locator('.Select-control').click();
  await page.getByRole('option', { name: 'Child' }).click();
  await expect(page.getByTestId('total')).toHaveText('Fares: £100');
});

test('an offer link preselects its cabin', async ({ page }) => {
  await page.goto('/cabin?offer=outer');
  await expect(page.locator('#cabin-field .Select-value')).toHaveText('Sea view cabin');
});

test.describe('extras', () => {
  test.beforeEach(({ page }) => page.goto('/extras'));

  test('adds a kennel', async ({ page }) => {
    await choose(page, 'extras', 'Kennel');
    await expect(page.locator('.Select--multi .Select-value')).toContainText(['Breakfast', 'Lounge pass', 'Kennel']);
    await expect(page.getByTestId('total')).toHaveText('Extras: £39');
  });

  test('drops the lounge pass', async ({ page }) => {
    await page
      .locator('.Select-value', { hasText: 'Lounge pass' })
      .locator('.Select-value-icon')
      .click();
    await expect(page.getByTestId('total')).toHaveText('Extras: £12');
  });

  test('clears every extra', async ({ page }) => {
    await field(page, 'extras').getByLabel('Clear all').click();
    await expect(page.getByTestId('total')).toHaveText('Extras: £0');
  });

  test('takes a diet that is not on the list', async ({ page }) => {
    const diet = 'No shellfish';
    await page.getByLabel('Dietary needs').fill(diet);
    await page.getByText(`Create option "${diet}"`).click();
    expect(await save(page, 'extras')).toMatchObject({ diet });
  });

  test('looks up a hotel for the shuttle', async ({ page }) => {
    await page.fill('#hotel-field .Select-input > input', 'harbour');
    await expect(page.locator('div.Select-option')).toHaveText(['Harbour House', 'Harbour View Inn']);
    await page.click('text=Harbour View Inn');
    expect(await save(page, 'extras')).toMatchObject({ hotel: 'h2' });
  });
});
