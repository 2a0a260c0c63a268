const { test } = require('@playwright/test');

test.describe.configure({ retries: 0, timeout: 4000 });

test('pays', async ({ page }) => {
  await page.setContent('<h1>Checkout</h1><button>Place order</button>');
  await page.getByRole('button', { name: 'Pay now' }).click();
});
