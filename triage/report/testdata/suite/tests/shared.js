const { test, expect } = require('@playwright/test');

exports.declareTotal = () => test('has a total', () => expect('$41').toBe('$42'));
