const { test } = require('@playwright/test');

test('signs in', () => {
  throw new Error('the password was refused');
});
