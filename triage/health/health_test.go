package health

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage/health/routes"
)

const header = "import { test, expect } from '@playwright/test'\n"

var shop = map[string]string{
	"pages/cart.ts": `import { expect, type Page } from '@playwright/test'
const SEL = { total: '.Cart_total__x7K2p' }
export class Cart {
  constructor(private page: Page, readonly total = page.locator(SEL.total)) {}
  row = (name: string) => this.page.getByRole('row', { name })
  get rows() { return this.page.locator('tbody tr') }
  async goto(coupon?: string) { await this.page.goto('/cart'); if (coupon) await this.page.getByLabel('Coupon').fill(coupon) }
  async remove(name: string) { await this.row(name).getByRole('button', { name: ` + "`Remove ${name}`" + ` }).click() }
  async again() { await this.again() }
  async screenshot() {}
}
export { execSync } from 'node:child_process'`,
	"fixtures.ts": `import { test as base } from '@playwright/test'
import { Cart } from './pages/cart'
export const test = base.extend({
  cart: async ({ page, user }, use) => { const cart = new Cart(page); await use(cart); await page.goto('/teardown') },
  user: async ({ page }, use) => { await page.goto('/login'); await page.fill('#pw', 'hunter22'); await use('ann') },
})
export { expect } from '@playwright/test'`,
	"tests/cart.spec.ts": `import { test, expect } from '../fixtures'
test.describe('cart', () => {
  test.beforeEach(async ({ cart }) => { await cart.goto() })
  test('removes a lamp', async ({ cart, page }) => {
    await test.step('remove', () => cart.remove('Lamp'))
    await cart.again()
    await expect(cart.rows).toHaveCount(2)
    await page.reload()
    await expect(cart.total).not.toContainText('hunter22')
  })
})`,
}

func write(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, files)
	return dir
}

func read(t testing.TB, files map[string]string) *Suite {
	t.Helper()
	suite, err := Read(write(t, files))
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func spec(bodies ...string) map[string]string {
	text := header
	for i, body := range bodies {
		text += fmt.Sprintf("test('case %d', async ({ page }) => { %s })\n", i, body)
	}
	return map[string]string{"a.spec.ts": text}
}

func TestReadFollowsFixturesHooksAndPageObjects(t *testing.T) {
	var got []string
	for _, step := range read(t, shop).Specs[0].Tests[0].Steps {
		got = append(got, fmt.Sprintf("%v %d %s", step.Setup, step.Line, step.Sentence))
	}
	want := []string{
		"true 4 Open /login",
		"true 4 Type a secret value into the “pw” field",
		"true 3 Open /cart",
		"false 5 Click the “Remove Lamp” button in the “Lamp” row",
		"false 7 Check that the number of rows is 2",
		"false 8 Reload the page",
		"false 9 Check that the “total” element does not contain “•••”",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestSentences(t *testing.T) {
	const helpers = `const answer = (options) => page.route('/a', route => route.fulfill({ status: options.status ?? 200 }));
		const enter = async form => { if (form.name !== undefined) await page.fill('#name', form.name); if (!form.keep) await page.reload() }; `
	for body, want := range map[string]string{
		`await answer({ status: 403 })`:                                                      "Make requests to “/a” fail",
		`await answer({})`:                                                                   "Fake the answer to “/a”",
		`await enter({ name: 'Ada', keep: true })`:                                           "Type “Ada” into the “name” field",
		`await enter({})`:                                                                    "Reload the page",
		`await page.getByText('Go').dispatchEvent('click')`:                                  "Click the text “Go”",
		`await page.getByText('Go').waitFor(); await page.getByText('Go').tap()`:             "Tap the text “Go”",
		`await page.waitForSelector('dialog', { state: 'detached' })`:                        "Wait until the dialog is not shown",
		`await page.getByLabel('Gift').check()`:                                              "Tick the “Gift” box",
		`await page.click('input.pay')`:                                                      "Click the “pay” control",
		`expect(response.ok()).toBeTruthy()`:                                                 "Check that the request succeeds",
		`const input = page.getByTestId('email-input'); await expect(input).toHaveValue('')`: "Check that the email input is empty",
		"await page.goto(`/a/${title.trim().toLowerCase()}`)":                                "Open /a/{title}",
	} {
		steps := read(t, spec(helpers+body)).Specs[0].Tests[0].Steps
		if len(steps) != 1 || steps[0].Sentence != want || steps[0].Conditional {
			t.Errorf("%s\nwant %s, got %+v", body, want, steps)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	saved := map[string]string{}
	for name, text := range shop {
		saved[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	if clean, got := read(t, shop).Quality().Files, read(t, saved).Quality().Files; fmt.Sprint(got) != fmt.Sprint(clean) {
		t.Errorf("BOM and CRLF gave %v, not %v", got, clean)
	}
	saved["wide.spec.ts"], saved["broken.spec.ts"] = "\xff\xfet\x00e\x00", header+"\ntest('a', async () => { ) })"
	if got := fmt.Sprint(read(t, saved).Problems); !strings.Contains(got, "broken.spec.ts:3 does not parse") || !strings.Contains(got, "wide.spec.ts is not saved as UTF-8") {
		t.Errorf("problems: %s", got)
	}
	if _, err := Read(write(t, map[string]string{"unit.test.js": "test('a', () => {}); /a/.test('b', c)"})); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a folder without Playwright tests gave %v", err)
	}
}

const (
	headingOnly = `await page.goto('/pay'); await expect(page.getByRole('heading', { name: 'Pay' })).toBeVisible()`
	journey     = `await page.goto('/pay'); await page.getByLabel('Sum').fill('5'); await page.getByRole('button', { name: 'Save' }).click();
		await expect(page.getByRole('status')).toHaveText('Saved'); await page.reload(); await expect(page.getByLabel('Sum')).toHaveValue('5')`
	typeName   = `await page.goto('/a'); await page.getByLabel('Name').fill('Ada'); `
	seeHeading = `await expect(page.getByRole('heading')).toHaveText('Profile')`
	badInput   = `await page.goto('/pay'); await page.getByLabel('Sum').fill(''); await page.keyboard.press('Enter'); await expect(page.getByRole('alert')).toHaveText('Sum is required')`
)

func TestGrades(t *testing.T) {
	for _, c := range []struct {
		grade, rule string
		bodies      []string
	}{
		{"D", "only-loads", []string{headingOnly}},
		{"D", "only-loads", []string{`await page.goto('/'); await expect(page.locator('h1')).toHaveText('Not found error')`}},
		{"D", "only-loads", []string{`await page.goto('/a'); await page.waitForURL('/a'); await expect(page).toHaveURL('/a')`}},
		{"D", "only-loads", []string{typeName + `await expect(page.getByRole('heading')).toHaveText('Profile')`}},
		{"D", "echo", []string{typeName + `await expect(page.getByLabel('Name')).toHaveValue('Ada')`}},
		{"C", "server-failure", []string{`await page.goto('/a'); await page.getByText('Log out').click(); await page.waitForURL('/login')`}},
		{"C", "boundary", []string{`const made = await request.post('/api/a'); expect(made.status()).toBe(201)`}},
		{"D", "no-assertion", []string{`await page.goto('/'); await page.getByText('Go').click()`}},
		{"D", "not-awaited", []string{`await page.goto('/'); expect(page.getByText('Go')).toHaveText('Go')`}},
		{"D", "constant", []string{`expect(true).toBe(true)`}},
		{"D", "conditional", []string{`try { await expect(page.getByRole('status')).toHaveText('x') } catch {}`}},
		{"D", "skipped", []string{"test.skip(); " + journey}},
		{"B", "invalid-input", []string{journey}},
		{"B", "sleep", []string{journey + "; await page.waitForTimeout(500)"}},
		{"A", "server-failure", []string{journey, badInput}},
	} {
		file := read(t, spec(c.bodies...)).Quality().Files[0]
		if n := len(file.Suggestions); file.Grade != c.grade || n < 2 || n > 3 || file.Suggestions[0].Rule != c.rule || file.Suggestions[0].Line < 2 {
			t.Errorf("%s\nwant %s and %s, got %+v", c.bodies, c.grade, c.rule, file)
		}
	}
}

func TestBrittle(t *testing.T) {
	found := read(t, shop).Quality().Brittle
	if len(found) != 1 || found[0].Site.String() != "pages/cart.ts:4" || found[0].Severity != High || found[0].Use[found[0].Link].Arg.Value != ".Cart_total__x7K2p" {
		t.Errorf("got %+v", found)
	}
	for selector, want := range map[string]Risk{
		"#pay": "", `[data-testid="a.b c d e"]`: "", "text=Go on. Now or never": "", "#step2": "", ".btn": Low, "li:nth-child(2)": Medium,
		"//a": Medium, "//ul/li[2]": High, ".css-1x2y3z": High, "#root > div > div > a": High,
	} {
		var got Risk
		for _, brittle := range read(t, spec("await page.click(`"+selector+"`)")).Quality().Brittle {
			got = brittle.Severity
		}
		if got != want {
			t.Errorf("%s is %q, want %q", selector, got, want)
		}
	}
}

func coverage(gaps Gaps) string {
	var rows []string
	for _, gap := range gaps.Routes {
		rows = append(rows, fmt.Sprint(gap.Risk, " ", gap.Route, " ", gap.Coverage))
	}
	return strings.Join(rows, ", ")
}

func TestGaps(t *testing.T) {
	for _, c := range []struct {
		known []routes.Route
		body  string
		want  string
	}{
		{nil, headingOnly, "HIGH /pay partly tested"},
		{nil, journey, "HIGH /pay tested"},
		{nil, typeName + `await expect(page.getByRole('heading')).toBeVisible()`, "MEDIUM /a partly tested"},
		{nil, typeName + `await expect(page.getByRole('status')).toHaveText('3 letters')`, "MEDIUM /a partly tested"},
		{nil, `await page.goto('/a'); await page.getByLabel('Land').selectOption('UK'); ` + seeHeading, "LOW /a partly tested"},
		{nil, `await page.goto('/a'); await page.getByLabel('Agree').check(); await page.keyboard.press('Tab'); ` + seeHeading, "LOW /a partly tested"},
		{nil, `await page.goto('/a'); await page.getByText('Help').hover(); ` + seeHeading, "LOW /a partly tested"},
		{nil, `await page.goto('/a'); await page.click('#name'); await page.keyboard.type('Ada'); ` + seeHeading, "MEDIUM /a partly tested"},
		{nil, `await page.goto('/a'); await page.click('#search'); await page.fill('#search', 'Ada'); ` + seeHeading, "MEDIUM /a partly tested"},
		{nil, `await page.goto('/a'); await page.getByLabel('Land').selectOption('Profile'); ` + seeHeading, "LOW /a tested"},
		{nil, typeName + `await page.keyboard.press('Enter'); ` + seeHeading, "MEDIUM /a tested"},
		{nil, typeName + `await page.click('#go'); await page.getByText('Hello Ada').waitFor()`, "MEDIUM /a tested"},
		{nil, `await page.goto('/a'); await page.getByRole('searchbox').fill('x'); await expect(page.getByRole('row')).toHaveCount(1)`, "MEDIUM /a tested"},
		{nil, `await page.goto('/a'); await page.waitForURL('/login')`, "HIGH /a partly tested, HIGH /login partly tested"},
		{[]routes.Route{{Path: "/pay"}}, "test.skip(); " + journey, "HIGH /pay untested"},
		{[]routes.Route{{Path: "/about"}, {Path: "/admin/users"}, {Path: "/a", Form: true}},
			`await page.goto('/a?x=1'); await page.getByLabel('Q').fill('x'); await expect(page.getByLabel('Q')).toHaveValue('x')`,
			"HIGH /admin/users untested, MEDIUM /a partly tested, LOW /about untested"},
		{[]routes.Route{{Path: "/orders/:id"}, {Path: "/orders/new"}},
			"await page.goto(`${BASE_URL}/#/orders/${order.id}`); await expect(page.getByRole('cell')).toHaveText('1')",
			"HIGH /orders/new untested, MEDIUM /orders/:id tested"},
		{nil, `for (const { path } of [{ path: '/a' }, { path: '/b' }]) await page.goto(path)`, "LOW /a partly tested, LOW /b partly tested"},
		{nil, `await page.goto('/a'); await page.getByRole('link', { name: 'B' }).click(); await expect(page).toHaveURL(/.*\/b\/\d+$/)`,
			"MEDIUM /b/:id partly tested, LOW /a tested"},
	} {
		if got := coverage(read(t, spec(c.body)).Gaps(c.known)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.body, got, c.want)
		}
	}
}
