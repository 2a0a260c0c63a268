module.exports = {
  testDir: 'tests',
  workers: 1,
  retries: 1,
  projects: [
    { name: 'setup', testMatch: /\.setup\.js/ },
    { name: 'admin', testMatch: /admin\.spec/, dependencies: ['setup'] },
    {
      name: 'shop',
      testMatch: /(cart|pay)\.spec/,
      use: { screenshot: 'only-on-failure', launchOptions: { executablePath: process.env.CHROMIUM } },
    },
  ],
};
