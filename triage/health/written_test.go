package health

import (
	"strings"
	"testing"

	"github.com/darn-dev/darn/triage/source/syntax"
)

func written(top, body string) string {
	return "import { test, expect } from '../fixtures'\nimport { Cart } from '../pages/cart'\n" + top +
		"\ntest('t', async ({ page, cart }) => {\n" + body + "\nawait expect(cart.total).toHaveText('5')\n})\n"
}

func TestCheckWrittenAccepts(t *testing.T) {
	suite := syntax.Open(write(t, shop))
	for _, code := range []string{
		written("", journey), written("", badInput), shop["tests/cart.spec.ts"],
		written("import type { Page } from '@playwright/test'\nlet own: Cart\ntest.beforeEach(async ({ page }) => { own = new Cart(page) })\n"+
			"async function open(page: Page, id: string) { await page.goto(`/orders/${id}`) }",
			"await own.goto('SAVE5'); await open(page, `n${Date.now()}`); await page.getByLabel('Site').fill('https://example.com')"),
		written("", "await page.route('**/api/cart', (route) => route.fulfill({ status: 500 })); for (const name of ['a', 'b']) await cart.remove(name)"),
		"import { test as it, expect } from '@playwright/test'\nit('t', async ({ page }) => { " + journey + " })",
		"const { test, expect } = require('@playwright/test')\ntest('t', async ({ page }) => { " + journey + " })",
	} {
		if err := CheckWritten(suite, "tests/new.spec.ts", code); err != nil {
			t.Errorf("%s\n%v", code, err)
		}
	}
}

func TestCheckWrittenRefuses(t *testing.T) {
	suite := syntax.Open(write(t, shop))
	var codes []string
	for _, top := range []string{
		"import fs from 'fs'", "import '../fixtures'", "import * as all from '../fixtures'", "import { chromium } from '@playwright/test'",
		"import { execSync } from '../pages/cart'", "import { x } from '../../outside'", "import { x } from './cart.spec'", "import x = require('fs')",
		"import type { Buffer } from '../fixtures'\nconst b = Buffer", "import { expect as e } from '@playwright/test'", "const { a } = require('fs')",
		"import { test as it } from '@playwright/test'\nconst t = it", "const t = it\nimport { test as it } from '@playwright/test'",
		"declare const Buffer: any", "export * from 'fs'", "test.use({ baseURL: 'x' })", "test.describe.configure({ retries: 9 })",
		"test.only('x', async () => {})", "test('x', async ({ browser }) => {})", "test.beforeEach(async ({}, info) => {})", "test('x', async () => {})",
	} {
		codes = append(codes, written(top, ""))
	}
	for _, body := range []string{
		"const e = process.env.TOKEN", "require('fs')", "await import('fs')", "eval('1')", "const g = globalThis", "const p = pr\\u006fcess", "setTimeout(cart.again)",
		"page.constructor.constructor('x')()", "const c = page['constructor']", "const { constructor: C } = page", "const { [k]: C } = page", "const c = page._channel",
		"await page.evaluate(() => 1)", "await page.$eval('a', (a) => a)", "await cart.screenshot()", "await page.pause()", "const f = page.pause; f()",
		"await page.goto('https://example.com')", "await page.goto('//example.com')", "await page.goto('/\\\\example.com')", "await page.goto('/\\t/example.com')",
		"const u = '/'; await page.goto(`/${u}example.com`)", "await cart.goto('ht' + 'tp:' + '//example.com')", "const { goto } = page", "const o = { click: page.goto }",
		"await page.request.get(page.url())", "const p: Cart = page; await p.goto(page.url())", "const p = page as Cart", "page.click = cart.again", "const o = { ...page }",
		"await page.route('**', (r) => r.fulfill({ path: '/etc/hosts' }))", "await page.route('**', (r) => r.continue({ url: page.url() }))",
		"test.skip()", "test.setTimeout(0)", "const t = test", "expect.extend({})", "const expect = () => {}", "if (page) return", "return",
		"try { await cart.again() } catch {}", "await cart.again().catch(() => {})", "while (true) {}", "const t = this", "String`x`",
		"// note\u2028process.exit()", "await page.click('a', { force: true })", "await page.click(", strings.Repeat("1;", maxWritten),
	} {
		codes = append(codes, written("", body))
	}
	for _, code := range append(codes, "", header) {
		if err := CheckWritten(suite, "tests/new.spec.ts", code); err == nil {
			t.Errorf("accepted:\n%.300s", code)
		}
	}
}

func TestCheckNotWeakened(t *testing.T) {
	const (
		click   = "await page.getByText('Go').click();"
		status  = "await expect(page.getByRole('status'))"
		saved   = status + ".toHaveText('Saved');"
		visible = "await expect(page.getByText('Total: 42')).toBeVisible();"
		shows   = "const shows = (...items) => expect(page.getByRole('listitem')).toHaveText(items);"
		costs   = "const costs = (sum) => expect(page.getByRole('status')).toHaveText(sum.toFixed(2));"
		absent  = "await expect(page.getByRole('alert')).toBeHidden();"
	)
	suite := syntax.Open(write(t, shop))
	for _, c := range []struct {
		earlier, later string
		kept           bool
	}{
		{click + saved, "await page.getByText('Start').click();" + saved + visible, true},
		{saved, "await expect(page.getByTestId('toast')).toHaveText('Saved', { timeout: 9000 });", true},
		{status + ".toContainText('Saved');", saved, true},
		{visible, "await expect(page.getByRole('cell', { name: 'Total: 42' })).toBeVisible();", true},
		{saved, "", false},
		{saved + saved, saved, false},
		{saved, status + ".toContainText('Saved');", false},
		{saved, status + ".toHaveText('Failed');", false},
		{saved, status + ".toHaveText(/Saved/);", false},
		{saved, status + ".not.toHaveText('Saved');", false},
		{saved, status + ".toHaveText('Saved', { ignoreCase: true });", false},
		{saved, strings.TrimPrefix(saved, "await"), false},
		{saved, "if (await page.isVisible('a')) " + saved, false},
		{saved, "const unused = async () => { " + saved + " };", false},
		{saved, "[].map(async () => { " + saved + " });", false},
		{saved, "for (const x of []) { " + saved + " }", false},
		{"const want = 'A';" + status + ".toHaveText(want);", "const want = 'B';" + status + ".toHaveText(want);", false},
		{"const n = Date.now() + 1;" + status + ".toHaveText(n);", "const n = await page.getByRole('status').innerText();" + status + ".toHaveText(n);", false},
		{shows + "await shows('A', 'B');", shows + "await shows('A');", false},
		{shows + "await shows('A', 'B');", shows + click + "await shows('A', 'B');", true},
		{costs + "await costs(5);", costs + "await costs(6);", false},
		{costs + "await costs(5);", costs + click + "await costs(5);", true},
		{"let want = 'A'; want += '!';" + status + ".toHaveText(want);", "let want = 'B'; want += '!';" + status + ".toHaveText(want);", false},
		{"for (const x of ['A', 'B']) " + status + ".toContainText(x);", "for (const x of ['A']) " + status + ".toContainText(x);", false},
		{"for (const x of ['A', 'B']) await expect(page.getByText(x)).toBeVisible();", "for (const x of ['A']) await expect(page.getByText(x)).toBeVisible();", false},
		{"for (const x of ['A']) await expect(page.getByText(x)).toBeVisible();", "for (const x of ['A']) await expect(page.getByRole('cell', { name: x })).toBeVisible();", true},
		{visible, "await expect(page.getByText('Total')).toBeVisible();", false},
		{visible, "await expect(page.getByText('Total: 42').or(page.locator('p'))).toBeVisible();", false},
		{status + ".toBeVisible();", "await expect(page.locator('body')).toBeVisible();", false},
		{absent, "await expect(page.locator('#nothing')).toBeHidden();", false},
		{click + absent, absent + click, false},
		{"expect(await cart.rows.count()).toBe(3);", "expect(3).toBe(3);", false},
	} {
		if err := CheckNotWeakened(suite, "tests/new.spec.ts", written("", c.earlier), written("", c.later)); (err == nil) != c.kept {
			t.Errorf("%s\nthen %s\ngave %v", c.earlier, c.later, err)
		}
	}
}

// FuzzWritten checks that nothing a model or a person writes trips up the vetting or the grading.
func FuzzWritten(f *testing.F) {
	f.Add(written("let own: Cart\nconst { a } = require('../fixtures')", journey))
	f.Add(written("function f(a = 1) { return a ? f(a) : `${a}` }", "for (const x of ['/a']) await page.goto(f(x)); await page.route('a', (r) => r.fulfill())"))
	f.Add(shop["tests/cart.spec.ts"])
	suite := syntax.Open(write(f, shop))
	f.Fuzz(func(t *testing.T, code string) {
		const name = "tests/new.spec.ts"
		if CheckWritten(suite, name, code) == nil {
			if err := CheckNotWeakened(suite, name, code, code); err != nil {
				t.Errorf("weaker than itself: %v", err)
			}
		}
		if file, err := syntax.Parse(name, []byte(code)); err == nil {
			read := Suite{Specs: []Spec{newReading(suite).spec(file)}}
			read.Quality()
			read.Gaps(nil)
		}
	})
}
