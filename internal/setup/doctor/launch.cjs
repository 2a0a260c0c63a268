// @ts-check
// A suite of one test that only starts the browsers of another suite.
const { createRequire } = require('node:module');

/**
 * Makes one project for each different way in which the suite starts a browser.
 * @param {any} loaded the suite's config module
 * @returns {import('@playwright/test').PlaywrightTestConfig}
 */
exports.configure = (loaded) => {
  let theirs = loaded;
  while (theirs && 'default' in theirs) theirs = theirs.default;
  const projects = new Map();
  for (const project of theirs.projects?.length ? theirs.projects : [{}]) {
    const given = { ...theirs.use, ...project.use };
    const { channel, launchOptions = {}, connectOptions } = given;
    const use = { browserName: given.browserName ?? given.defaultBrowserType ?? 'chromium', channel, launchOptions, connectOptions };
    projects.set(JSON.stringify(use), { name: channel ?? use.browserName, use });
  }
  return { testDir: __dirname, workers: 1, projects: [...projects.values()] };
};

/** @param {string} config the path from which Playwright is found */
exports.declare = (config) => {
  const fromSuite = createRequire(config);
  /** @type {typeof import('@playwright/test')} */
  let playwright;
  try {
    playwright = fromSuite('@playwright/test');
  } catch {
    playwright = fromSuite('playwright/test');
  }
  playwright.test('opens a page', async ({ page }) => {
    await page.setContent('<p>darn</p>');
  });
};
