package survey

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
)

func surveyOf(t *testing.T, files map[string]string) *Survey {
	t.Helper()
	_, s, err := Load(testkit.Repo(t, files))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func TestATestRepository(t *testing.T) {
	s := surveyOf(t, map[string]string{
		"package.json": `{}`,
		"playwright.config.ts": `import { defineConfig, devices } from '@playwright/test';
const site = process.env.SHOP_URL ?? 'https://qa.example.com';
export default defineConfig({
  globalSetup: './seed/global.ts',
  use: { baseURL: site, testIdAttribute: 'data-qa' },
  projects: [{ name: 'setup' }, { name: 'phone', use: { ...devices['iPhone 15'] } }, { name: 'edge', use: { channel: 'msedge' } }],
});`,
		"seed/global.ts": `export default async () => { await seed(process.env['SEED_TOKEN'], process.env.OPTIONAL_TOKEN ?? '', process.env.CI) }`,
		"data/urls.ts":   "export const ADMIN = 'https://me:hunter2@admin.example.com';\nexport const DOCS = 'https://docs.example.com';",
		"pages/cart.ts": `export class Cart { constructor(page) {
  this.a = page.getByTestId('a'); this.b = page.getByTestId('b'); this.c = page.getByRole('link'); this.d = page.locator('.d') } }`,
		"tests/fixtures.ts": `import { test as base } from '@playwright/test'; import { Cart } from '../pages/cart';
export const test = base.extend({ cart: ({ page }, use) => use(new Cart(page)) });`,
		"tests/auth.setup.ts": `import { test as setup } from '@playwright/test';
const { QA_USER } = process.env;
setup('log in', async ({ context }) => { await logIn(QA_USER, process.env.QA_PASSWORD!); await context.storageState({ path: 'a.json' }) });`,
		"tests/cart.spec.ts": `import { test } from './fixtures'; import { ADMIN } from '../data/urls';
test.use({ baseURL: 'http://localhost:3000/app' });
test('pays', { tag: ['@smoke'] }, async ({ page }) => {
  await page.route('https://ads.example.com/**', (route) => route.fulfill({}));
  await page.goto('https://shop.example.com/cart'); // await page.goto('https://comment.example.com')
  await page.goto(` + "`${ADMIN}/orders`" + `);
  await page.goto('/relative?next=https://other.example.com');
});`,
		"scripts/release.js": `page.locator('unused')`,
	})
	same(t, "projects", s.Projects, []string{"setup", "phone", "edge"})
	same(t, "browsers", s.Browsers, []string{"chromium", "webkit", "msedge"})
	same(t, "settings", []string{s.TestIDAttribute, s.URLVariable, s.URL, s.Smoke}, []string{"data-qa", "SHOP_URL", "https://qa.example.com", "@smoke"})
	same(t, "tests", s.Tests, 2)
	same(t, "locators", s.Locators, map[string]int{"testid": 2, "role": 1, "css": 1})
	same(t, "order", strings.Join(s.Prefer(), " "), "testid role label placeholder text alt title css")
	same(t, "places", [][]string{s.PageObjects, s.Fixtures, s.Auth, s.Mocks},
		[][]string{{"pages/cart.ts"}, {"tests/fixtures.ts"}, {"tests/auth.setup.ts"}, {"tests/cart.spec.ts"}})
	same(t, "editable", s.Editable, []string{"data/**", "pages/**", "seed/**", "tests/**"})
	same(t, "credentials", s.Credentials, []string{"QA_PASSWORD", "QA_USER", "SEED_TOKEN"})
	same(t, "origins", s.Origins, []Origin{
		{"http://localhost:3000", "tests/cart.spec.ts", 2}, {"https://shop.example.com", "tests/cart.spec.ts", 5}, {"https://admin.example.com", "data/urls.ts", 1},
	})
}

func TestTheAppBesideASuiteIsNotEditable(t *testing.T) {
	const spec = `import { test } from '@playwright/test'; import { ids } from '../ids'; test('a', ({ page }) => page.getByTestId(ids.a).click());`
	s := surveyOf(t, map[string]string{
		"package.json": `{"dependencies": {"react": "19"}}`, "playwright.config.js": "module.exports = {}",
		"src/ids.ts": "export const ids = { a: 'a' }", "src/App.tsx": "", "src/[id]/page.tsx": "", "src/[id]/page.e2e.ts": spec,
		"src/App.test.tsx": `import { test } from 'vitest'; test('a', () => screen.getByRole('link'))`, "src/e2e/a.spec.ts": spec,
	})
	same(t, "editable", s.Editable, []string{`src/\[id\]/page.e2e.ts`, "src/e2e/**"})
	same(t, "locators", s.Locators, map[string]int{"testid": 2})
}

func TestTools(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"npm install||": {"package.json": `{"devDependencies": {"eslint": "9"}}`},
		"npm ci|npx prettier --write|npx eslint": {
			"e2e/package.json": "\ufeff" + `{"devDependencies": {"eslint": "9", "prettier": "3"}}`, "e2e/package-lock.json": "", "e2e/.eslintrc.json": "",
		},
		"pnpm install --frozen-lockfile|pnpm exec biome format --write|pnpm exec biome lint": {
			"package.json": `{"devDependencies": {"@biomejs/biome": "2"}}`, "pnpm-lock.yaml": "", "e2e/package.json": "{}",
		},
		"yarn install --immutable||":       {"package.json": `{"packageManager": "yarn@4.1.0"}`, "yarn.lock": "", "pnpm-lock.yaml": ""},
		"yarn install --frozen-lockfile||": {"yarn.lock": ""},
	} {
		files["e2e/playwright.config.ts"] = ""
		s := surveyOf(t, files)
		same(t, "commands", s.Tools.Install+"|"+s.Tools.Format+"|"+s.Tools.Lint, want)
		same(t, "root", s.Root, filepath.Join(s.Top, "e2e"))
	}
}

func TestRepositoriesThatCannotBeRead(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"no Playwright config":                      {},
		"a/playwright.config.ts, b/playwright":      {"a/playwright.config.ts": "", "b/playwright.config.ts": ""},
		"playwright_config: a/playwright.config.ts": {"darn.yaml": "", "a/playwright.config.ts": ""},
		"gone.ts":      {"darn.yaml": "playwright_config: gone.ts"},
		"package.json": {"playwright.config.ts": "", "package.json": "{"},
	} {
		if _, _, err := Load(testkit.Repo(t, files)); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input that names %q", err, want)
		}
	}
}
