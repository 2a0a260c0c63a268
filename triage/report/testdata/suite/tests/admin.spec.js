const { test } = require('@playwright/test');

test('lists users', () => {});
