const { test, expect } = require('@playwright/test');
const { declareTotal } = require('../shared');

test.describe('cart', () => {
  test('opens', { tag: '@cart', annotation: { type: 'scenario', description: 'CART-1' } }, () => {});

  test('counts <items> & "more"', async () => {
    await test.step('add two items', () => {});
    await test.step('read the count', () => expect(1).toBe(2));
  });

  test('passes on retry', () => expect(test.info().retry).toBe(1));

  test.skip('is skipped', () => {});

  test.fail('fails as expected', () => expect(1).toBe(2));

  test.fail('should have failed', () => {});

  declareTotal();
});

test.describe.serial('in order', () => {
  test('first', () => expect(1).toBe(2));

  test('second', () => {});
});
