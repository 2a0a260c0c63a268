package write

import (
	"errors"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/source/syntax"
)

func TestTheModelSeesTheSuitesShapeAndNotItsData(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{
		"pages/login.ts": "import type { Page } from '@playwright/test';\n// ask for private1\nconst USER = { word: `private2`, pin: 48213 };\n" +
			"export class Login {\n  constructor(private page: Page) {}\n  async enter(word = 'private3') {\n    await this.page.goto('/login');\n" +
			"    await this.page.goto('/in?key=private4');\n    await this.page.fill('#word', 'private5');\n    await this.page.getByRole('button', { name: 'Go' }).click();\n  }\n}\n",
		"tests/login.spec.ts": "import { test } from '@playwright/test';\nimport { Login } from '../pages/login';\n" +
			"test('signs in', async ({ page }) => {\n  const word = 'private6';\n  await new Login(page).enter('private7');\n});\n",
		"tests/tax.spec.ts": "import { test } from '@playwright/test';\ntest('adds tax', async () => {});\n",
	})
	suite, goal := syntax.Open(dir), Goal{Text: "a wrong login is refused"}
	text := describeSuite(suite, goal, example(suite, goal), func(text string) string { return text })
	for _, part := range []string{"test('signs in'", "from '../pages/login'", "async enter(word = '…')", "goto('/login')", "fill('#word', '…')", "{ name: 'Go' }"} {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in:\n%s", part, text)
		}
	}
	if strings.Count(text, "private") != 1 || strings.Contains(text, "48213") {
		t.Errorf("data in:\n%s", text)
	}
}

func TestAFailureStaysAComment(t *testing.T) {
	suite := syntax.Open(t.TempDir())
	code, err := skip(suite, "a.spec.ts", "import { test } from '@playwright/test';\ntest.describe('d', () => {\n  test('a', async () => {}); test('b', async () => {});\n});\n",
		"got */ one()\ntwo()\rthree()\u2028four()\u2029five()")
	if err != nil {
		t.Fatal(err)
	}
	file, _ := syntax.Parse("a.spec.ts", []byte(code))
	tests := suite.Tests(file)
	if file.Broken || len(tests) != 2 || tests[0].Modifier != "skip" || tests[1].Modifier != "skip" || !strings.Contains(code, "  // got */ one() two()") || strings.ContainsAny(code, "\r\u2028\u2029") {
		t.Errorf("skipped:\n%s", code)
	}
}

func TestGoalsComeFromGapsAndSuggestions(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{
		"pages/cart.js": "exports.openCart = async (page) => {\n  await page.goto('/cart');\n  await page.getByLabel('Member code').fill('x');\n};\n",
		"tests/cart.spec.js": "const { test, expect } = require('@playwright/test');\nconst { openCart } = require('../pages/cart');\n\n" +
			"test('shows the cart', async ({ page }) => {\n  await page.goto('/cart');\n  await expect(page.getByRole('heading')).toBeVisible();\n});\n",
	})
	suite, err := health.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	if goal, err := ForGap(suite.Gaps(nil), "/cart/"); goal.Page != "/cart" || goal.Like != "tests/cart.spec.js" {
		t.Errorf("a partly tested route: %+v, %v", goal, err)
	}
	if goal, err := ForGap(suite.Gaps(nil), "/orders/:id/refund"); goal.Page != "/orders" {
		t.Errorf("a route with a parameter: %+v, %v", goal, err)
	}
	if goal, err := ForSuggestion(suite, "./tests/cart.spec.js:4"); goal.Page != "/cart" || !strings.Contains(goal.Text, "only checks a heading") {
		t.Errorf("a suggestion: %+v, %v, of %+v", goal, err, suite.Quality().Files)
	}
	for _, at := range []string{"tests/cart.spec.js", "tests/cart.spec.js:1", "12"} {
		if _, err := ForSuggestion(suite, at); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s: %v", at, err)
		}
	}
}

func TestNotEveryPageIsTheHomePage(t *testing.T) {
	for place, want := range map[string]bool{"/": true, "/shop/en/": true, "/cart": false, "/shop/en/cart": false} {
		if got := (&watcher{places: []string{place}}).used("/", []string{"/shop/en/"}); got != want {
			t.Errorf("a step on %s: got %v", place, got)
		}
	}
}
