package source

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/store"
)

func (f *fixture) plan(use, with string) *Rewrite {
	f.t.Helper()
	chain := f.use(use)
	rewrite, err := f.Plan(chain, 0, len(chain), f.chain(with))
	if err != nil {
		f.t.Fatal(err)
	}
	return rewrite
}

func TestKeyNamesTheDefinition(t *testing.T) {
	const code = "page.①getByText('Pay'); page.②getByText('Pay')\nconst A = '#a'; page.③locator(A); page.④locator(A)\n"
	f, moved := open(t, code), open(t, "// new\npage.getByText('Other')\n"+strings.ReplaceAll(code, "'", `"`))
	first := f.plan("getByText('Pay')", "getByText('Buy')").Key
	if f.plan("getByText('Pay')", "getByRole('button')").Key != first || moved.plan("getByText('Pay')", "getByText('Go')").Key != first {
		t.Error("one definition has two keys")
	}
	if f.plan("getByText('Pay') @ ②", "getByText('Buy')").Key == first {
		t.Error("two copies share a key")
	}
	constant := f.plan("locator('#a') @ ③", "locator('#b')")
	if key, site, err := f.Definition(f.use("locator('#a') @ ④")[0]); err != nil || key != constant.Key || site != constant.Site {
		t.Errorf("Definition = %s, %v, %v; want the constant, %s", key, site, err, constant.Key)
	}
	if key, _, _ := f.Definition(f.use("getByText('Pay')")[0]); key != first {
		t.Error("Definition and Plan disagree about a literal call")
	}
}

func TestApplyReachesNestedChains(t *testing.T) {
	f := open(t, "const A = '#a'\nrows.②filter({ has: page.①locator('.x'), hasNot: page.③locator(A) })")
	use := f.use("filter({ has: page.locator('.x'), hasNot: page.locator('#a') }) @ ②")
	use[0].Has[0].Stack, use[0].HasNot[0].Stack = f.stack("①"), f.stack("③")
	before := use.String()
	after, _ := f.plan("locator('.x')", "getByText('X').first()").Apply(use)
	after, _ = f.plan("locator('#a') @ ③", "locator('#b')").Apply(after)
	if want := "filter({ has: page.getByText('X').first(), hasNot: page.locator('#b') })"; after.String() != want || use.String() != before {
		t.Errorf("got %s from %s", after, use)
	}
	if !slices.Equal(after[0].Has[1].Stack, f.stack("①")) {
		t.Error("a new link lost the stack")
	}
}

func TestParameters(t *testing.T) {
	f := open(t, "const P = 'Pay'\nconst f = (a, b) => page.①getByRole('button', { name: `${P} ${a} to ${b}` })\n②f('x to y', 'z')")
	if got := f.Parameters(f.use("getByRole('button', { name: 'Pay x to y to z' }) @ ①②")[0]); !slices.Equal(got, []string{"x to y", "z"}) {
		t.Errorf("got %q", got)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	f, outside := open(t, "import { A } from './lib/ids'\npage.①locator(A)"), open(t, "-- ids.ts --\nexport const A = '#a'")
	if err := os.Symlink(outside.root, filepath.Join(f.root, "lib")); err != nil {
		t.Fatal(err)
	}
	if rewrite, err := f.Plan(f.use("locator('#a')"), 0, 1, f.chain("locator('#b')")); err == nil {
		t.Errorf("planned %+v", rewrite.Edits)
	}
}

func TestOptional(t *testing.T) {
	for code, want := range map[string]bool{
		"await x.①click()":                                                        false,
		"await x.①click().catch(() => {})":                                        true,
		"await x.①click().then(a).catch(() => false)":                             true,
		"await x.①click().catch((e) => { throw new Error(e) })":                   false,
		"try { await x.①click() } catch {}":                                       true,
		"try { await x.①click() } catch (e) { log(e); throw e }":                  false,
		"try { await x.①click() } finally { done() }":                             false,
		"try { a() } catch { await x.①click() }":                                  false,
		"try { await test.step('s', async () => { await x.①click() }) } catch {}": true,
		"await Promise.race([x.①waitFor(), y.waitFor()])":                         true,
		"await Promise.all([x.①waitFor(), y.waitFor()])":                          false,
		"const p = x.①waitFor(); await Promise.any([p, q])":                       true,
		"const v = await x.①innerText(); try { use(v) } catch {}":                 false,
		"async function f() { await x.①click() }\nawait ②f().catch(() => {})":     true,
		"async function f() { await x.①click() }\nawait ②f(); f().catch(() => 0)": false,
	} {
		f := open(t, code)
		if got := f.Optional(f.stack("①②")); got != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
}

func TestCopies(t *testing.T) {
	f := open(t, `await page.①locator('.err').click()
await expect(page.locator('.err')).toBeVisible()
await expect(page.locator(".err").first()).not.toBeVisible()
await expect(page.locator('.other')).toBeHidden()
class P { error = this.page.locator('.err'); shown = this.page.locator('.err') }
await page.isVisible('.err')
const e = page.locator('.err'); await expect(e).not.toHaveCount(0)
-- b.ts --
await expect(form.error).toHaveCount(0)`)
	if got := fmt.Sprint(f.Copies(f.use("locator('.err')")[0])); got != "[a.ts:3 a.ts:5 a.ts:6]" {
		t.Errorf("got %s", got)
	}
}

const reachSuite = `-- sel.ts --
export const SEL = { pay: '#pay', log: '#log', tabs: { a: '#tab' } }
-- pages.ts --
import { SEL } from './sel'
class Base { async open() { await this.ready() } async ready() {} }
export class Cart extends Base {
  constructor(page) { super(); this.page = page; this.pay = page.locator(SEL.pay); this.log = page.locator(SEL.log) }
  async ready() { await this.page.locator('#ready').waitFor() }
  async goto() { await this.page.locator('#cart').click() }
  get total() { return this.page.locator('#total') }
  async buy() { await this.pay.click() }
}
export class Home { async goto() { await this.page.locator('#home').click() } }
export const shared = (page) => ({ ok: () => page.locator('#ok'), no: () => page.locator('#no') })
export async function audit(anything) { await anything.log.click() }
-- fixtures.ts --
import { test as base } from '@playwright/test'
import { Cart, Home } from './pages'
export const test = base.extend({
  cart: async ({ page }, use) => use(new Cart(page)),
  home: async ({ page }, use) => use(new Home(page)),
  user: async ({ page }, use) => { await page.locator('#login').click(); await use(1) },
  admin: async ({ user }, use) => use(2),
  banner: [async ({ page }, use) => { await page.locator('#banner').click(); await use() }, { auto: true }],
})
-- a.spec.ts --
import { test } from './fixtures'
import { audit, shared } from './pages'; import { SEL } from './sel'
test('3', async ({ cart }) => { await cart.buy() })
test('4', async ({ cart, home, page }) => { await home.goto(); await page.goto('/'); await cart.total.click() })
test('5', async ({ cart }) => { await cart.goto(); await audit(cart) })
test('6', async ({ admin, page }) => { const { ok } = shared(page); await page.locator(SEL.tabs[name]) })
test.describe('group', () => {
  test.beforeEach(async ({ cart }) => cart.open())
  for (const row of [{ css: '#row' }]) test('9', async ({ page }) => page.click(row.css))
})
-- b.spec.js --
const { test } = require('@playwright/test')
function suite(css) { test('2', async ({ page }) => page.click(css)) }
suite('#given')
-- c.spec.js --
const { test } = require('@playwright/test')
const login = (page) => page.click('#eager')
test('3', async ({ page }) => { const session = { user: await login(page) } })
`

func TestReach(t *testing.T) {
	f := open(t, reachSuite)
	for literal, want := range map[string]string{
		"#pay": "3", "#log": "5", "#total": "4", "#home": "4", "#cart": "5", "#ready": "9", "#login": "6", "#banner": "3 4 5 6 9",
		"#ok": "6", "#no": "", "#tab": "6", "#row": "9", "#given": "2", "#eager": "3",
	} {
		var lines []string
		for name, text := range f.files {
			if at := strings.Index(text, "'"+literal+"'"); at >= 0 {
				for _, site := range f.Reach([]store.Edit{{File: name, Start: at, End: at + len(literal) + 2, Base: syntax.Hash([]byte(text))}}) {
					lines = append(lines, fmt.Sprint(site.Line))
				}
			}
		}
		if got := strings.Join(lines, " "); got != want {
			t.Errorf("%s is reached by the tests at %q, want %q", literal, got, want)
		}
	}
}

func TestBridge(t *testing.T) {
	for _, c := range []struct{ code, use, with, bridged, applied, final string }{
		{"await row.①locator('.pay').click()", "locator('.pay')", "getByText('Pay')",
			"await row.getByText('Pay').or(/* fe#1 */ row.locator('.pay')).click()", "getByText('Pay').or(page.locator('.pay'))", "await row.getByText('Pay').click()"},
		{"const S = { a: '.a, .b' }; page.①locator(S.a)", "locator('.a, .b')", "locator('.c, .d')",
			`const S = { a: '.c, .d, .a, .b' /* fe#1, was ".a, .b" */ }; page.locator(S.a)`, "locator('.c, .d, .a, .b')", "const S = { a: '.c, .d' }; page.locator(S.a)"},
		{"page.①click('#a')", "locator('#a') @ ①!", "locator('#b')", `page.click('#b, #a' /* fe#1, was "#a" */)`, "locator('#b, #a')", "page.click('#b')"},
		{code: "const A = '//a'; page.①locator(A)", use: "locator('//a')", with: "locator('#b')"},
		{code: "const A = 'Pay'; page.①getByText(A)", use: "getByText('Pay')", with: "getByText('Buy')"},
		{code: "const A = '#a'; page.①locator(A); page.locator(`${A} b`)", use: "locator('#a')", with: "locator('#b')"},
	} {
		f := open(t, c.code)
		rewrite, err := f.Bridge(f.use(c.use), 0, 1, f.chain(c.with), "fe#1")
		if (err != nil) != (c.bridged == "") {
			t.Fatalf("%s: %v", c.code, err)
		} else if err != nil {
			continue
		}
		applied, _ := rewrite.Apply(f.use(c.use))
		if got := strings.TrimSpace(f.apply(rewrite.Edits)); got != c.bridged || applied.String() != c.applied {
			t.Errorf("bridged as %s, applied as %s", got, applied)
		}
		if other, err := Open(f.root, nil).Unbridge("fe#"); err != nil || len(other) > 0 {
			t.Errorf("another marker gave %v, %v", other, err)
		}
		edits, err := Open(f.root, nil).Unbridge("fe#1")
		if err != nil || strings.TrimSpace(f.apply(edits)) != c.final {
			t.Errorf("unbridged as %v, %v", f.files, err)
		}
	}
}

func TestApplyEdits(t *testing.T) {
	content := []byte("abcdef")
	edit := func(start, end int, old, text string) store.Edit {
		return store.Edit{Start: start, End: end, Old: old, New: text, Base: syntax.Hash(content)}
	}
	if got, err := ApplyEdits(content, []store.Edit{edit(4, 5, "e", ""), edit(0, 2, "ab", "X"), edit(4, 5, "e", "")}); err != nil || string(got) != "Xcdf" {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := ApplyEdits(nil, []store.Edit{{New: "new"}}); err != nil || string(got) != "new" {
		t.Errorf("a new file gave %q, %v", got, err)
	}
	for want, edits := range map[string][]store.Edit{
		"overlap":     {edit(0, 2, "ab", "X"), edit(1, 3, "bc", "Y")},
		"no longer":   {edit(5, 9, "f", "X")},
		"has changed": {{New: "over an existing file"}},
	} {
		if _, err := ApplyEdits(content, edits); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
