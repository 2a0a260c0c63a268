package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/testkit"
)

// scenario is one page in two versions, a test of it, and what darn should make of the test.
type scenario struct {
	title, page, steps string
	list               string
	wrote              string // a part of the mended source
}

// play runs darn once over all scenarios, each on a page and in a file of its own.
func play(t *testing.T, scenarios []scenario) {
	pages, suite, want := files{}, files{}, map[string]string{}
	file := func(i int) string { return fmt.Sprintf("tests/page%02d.spec.ts", i) }
	for i, s := range scenarios {
		pages[fmt.Sprint("/", i)], want[s.title] = s.page, s.list
		suite[file(i)] = spec(fmt.Sprintf("test(%q, async ({ page }) => {\n  await page.goto('/%d');\n  %s\n});\n", s.title, i, s.steps))
	}
	slowly := func(_ http.ResponseWriter, r *http.Request) bool {
		if delay, err := time.ParseDuration(r.URL.Query().Get("after")); err == nil {
			time.Sleep(delay)
		}
		return false
	}
	w := suiteOf(t, suite)

	r := w.darn(t, 1, "--url", serve(t, pages, after, slowly).URL, "--baseline-url", serve(t, pages, before, slowly).URL, "--", "--workers=2")

	r.judged(t, want)
	for i, s := range scenarios {
		source := testkit.ReadFile(t, w.dir, file(i))
		if s.list != fixed && source != suite[file(i)] || !strings.Contains(source, s.wrote) {
			t.Errorf("%q should be %s with %q, and is:\n%s", s.title, s.list, s.wrote, source)
		}
	}
}

const done = "\n  await expect(page.locator('output')).toHaveText('Done');"

func plans(mark, heading string) string {
	card := `<section class="plan">%s<p>%s a month</p><button onclick="send('plan', { id: '%s' })">Choose</button></section>`
	return "<h1>Plans</h1>" + fmt.Sprintf(card, "<h2>Starter</h2>", "$5", "a") + fmt.Sprintf(card, heading+mark, "$20", "b") + fmt.Sprintf(card, "<h2>Company</h2>", "$90", "c")
}

func invoices(status string) string {
	row := `<tr><td>%s</td><td>%s</td><td>%s</td><td><button onclick="send('open')">Open</button></td></tr>`
	return "<h1>Invoices</h1><table>" + fmt.Sprintf(row, "INV-6", "Acme Ltd", "Draft") + fmt.Sprintf(row, "INV-7", "Globex Corp", status) + fmt.Sprintf(row, "INV-8", "Initech", "Sent") + "</table>"
}

func TestFiltersAreMendedUnlessTheyCheckSomething(t *testing.T) {
	play(t, []scenario{
		{"reworded heading", plans("", "<h2>[[Team plan|Plan for teams]]</h2>"),
			"await page.locator('.plan').filter({ hasText: 'Team plan' }).getByRole('button').click();" + done, fixed, "filter({ hasText: 'Plan for teams' })"},
		{"renamed inner id", plans(`<i data-testid="[[popular|most-popular]]">★</i>`, "<h2>Team</h2>"),
			"const badge = page.getByTestId('popular');\n  await page.locator('.plan').filter({ has: badge }).getByRole('button').click();" + done, fixed, "badge = page.getByTestId('most-popular')"},
		{"both alternatives", `<h1>Profile</h1><button id="[[save|store]]" onclick="send('save')">Save profile</button>`,
			"await page.locator('#save').or(page.locator('#update')).click();" + done, fixed, ".or(page.locator('#update'))"},
		{"a helper's role and its caller's name", `<h1>Tools</h1><button role="[[option|menuitem]]" onclick="send('lend')">Lend</button> <button role="[[option|menuitem]]" onclick="send('lose')">Report [[|as ]]missing</button>`,
			"const act = (name: string) => page.getByRole('option', { name }).click();\n  await act('Lend');\n  await act('Report missing');" + done, fixed, "act('Report as missing')"},
		{"other status in a filter", invoices("[[Paid|Overdue]]"),
			"await page.getByRole('row').filter({ hasText: 'Paid' }).getByRole('button').click();" + done, regression, ""},
		{"state that a click sets", `<h1>Mail</h1><div id="side" class="folders">Inbox</div><button onclick="side.className = 'folders [[slim|]]'">Fold</button>`,
			"await page.getByRole('button').click();\n  await expect(page.locator('.slim')).toHaveText('Inbox');", regression, ""},
	})
}

func TestWithoutABaselineARepairedStepHasToDoSomething(t *testing.T) {
	const save = `onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['a,b'])), download: 'a.csv' }).click()"`
	pages := files{"/saves": `<button ` + save + `>Export</button>`, "/idle": `<button>Print</button>`}
	w := suiteOf(t, files{"tests/tools.spec.ts": spec(`test('exports', async ({ page }) => {
  await page.goto('/saves');
  await Promise.all([page.waitForEvent('download', { timeout: 8000 }), page.getByRole('link', { name: 'Export' }).click()]);
});
test('prints', async ({ page }) => {
  await page.goto('/idle');
  await page.getByRole('link', { name: 'Print' }).click();
});
`)})

	r := w.darn(t, 1, "--url", serve(t, pages, after, nil).URL)

	r.judged(t, map[string]string{"exports": fixed, "prints": review})
}

func members(remove string) string {
	return `<h1>Members</h1><ul><li class="[[member|person]]">Ann Ames</li><li class="[[member|person]]" id="bo">Bo Bell</li></ul>
<button id="[[remove|remove-last]]" onclick="send('remove'); ` + remove + `">Remove the last</button>`
}

// These steps pass whatever the page shows once their locators rot, so a repair before them could hide a bug.
func TestARepairDoesNotLeaveATestHollow(t *testing.T) {
	const removes = "await page.locator('#remove').click();" + done + "\n  await expect(page.locator('.member', { hasText: 'Bo Bell' })).toHaveCount(0);"
	const loops = "await page.locator('#remove').click();" + done + "\n  for (const member of await page.locator('.member').all()) await expect(member).not.toBeEmpty();"
	play(t, []scenario{
		{"entry goes", members("bo.remove()"), removes, fixed, "name: 'Remove the last'"},
		{"entry stays", members("[[bo.remove()|]]"), removes, review, ""},
		{"step inside a loop", `<h1>Rooms</h1><p class="room">North <b class="[[size|seats]]">4</b></p><p class="room">South <b class="[[size|seats]]">4</b></p>`,
			"for (const room of await page.locator('.room').all()) await expect(room.locator('.size')).toHaveText('4');", fixed, "room.locator('.seats')"},
		{"loop over a renamed list", members(""), loops, fixed, "locator('.person').all()"},
	})
}

func newsletter(name string) string {
	return `<h1>Mail</h1><form id="f"><label><input type="checkbox" id="[[news|digest]]" name="` + name + `"> Weekly news</label></form>
<button onclick="send('prefs', { news: !!new FormData(f).get('news') })">Save</button>`
}

func guests(filter string) string {
	return `<h1>Guests</h1><button id="[[staying|in-house]]" onclick="document.querySelectorAll('` + filter + `').forEach((row) => row.remove())">Staying now</button>
<table><tr class="left"><td>Ann Ames</td></tr><tr class="here"><td>Bo Bell</td></tr><tr class="left"><td>Cy Cole</td></tr></table>`
}

func wizard(label, opens string) string {
	return `<h1>Checkout</h1><p>Two items</p><button onclick="` + opens + `.hidden = false">` + label + `</button>
<section id="pay" hidden>Choose how you want to pay</section><section id="offer" hidden>Join our loyalty club today</section>`
}

// Each of these tests checks too little to notice that its renamed control is also broken.
func TestARepairedTestHasToDoWhatItDidOnTheBaseline(t *testing.T) {
	const subscribes = "await page.locator('#news').check();\n  await page.getByRole('button').click();" + done
	const filters = "await page.locator('#staying').click();\n  await expect(page.locator('table')).toBeVisible();"
	const advances = "await page.getByRole('button', { name: 'Next' }).click();\n  await expect(page.locator('section:visible')).toHaveCount(1);"
	play(t, []scenario{
		{"ticked and sent", newsletter("news"), subscribes, fixed, "name: 'Weekly news'"},
		{"ticked and not sent", newsletter("[[news|digest]]"), subscribes, regression, ""},
		{"same filter", guests(".left"), filters, fixed, "name: 'Staying now'"},
		{"other filter", guests("[[.left|.here]]"), filters, regression, ""},
		{"known by what it opens", wizard("[[Next|Onwards]]", "pay"), advances, fixed, "name: 'Onwards'"},
		{"opens something else", wizard("[[Next|Onwards]]", "[[pay|offer]]"), advances, review, ""},
		{"no download", `<h1>Ledger</h1><a id="[[csv|export]]" [[download="a.csv" href="data:,a"|href="#"]] onclick="document.querySelector('output').textContent = 'Done'">Export</a>`,
			"const saved = page.waitForEvent('download', { timeout: 5000 }).catch(() => {});\n  await page.locator('#csv').click();\n  await saved;" + done, regression, ""},
	})
}

const virtualList = `<h1>People</h1><div id="view" style="height:200px;overflow:auto"><div style="height:20000px;position:relative"></div></div><script>
const view = document.querySelector('#view');
(view.onscroll = () => {
  const first = Math.floor(view.scrollTop / 40);
  view.firstChild.innerHTML = Array.from({ length: 6 }, (_, i) => first + i).map((n) =>
    '<div class="[[person|person-row]]" style="position:absolute;top:' + n * 40 + 'px">Person ' + n + ' <button onclick="send(\'invite\', { n: ' + n + ' })">Invite</button></div>').join('');
})();</script>`

func TestRestlessPages(t *testing.T) {
	play(t, []scenario{
		{"slow answer", `<h1>Orders</h1><div><button disabled>Export</button></div><script>fetch('/api/orders?after=[[0s|1500ms]]').then(() =>
document.querySelector('div').innerHTML = '<button id="[[export|export-orders]]" onclick="send(\'export\')">Export</button>')</script>`,
			"await page.locator('#export').click({ timeout: 8000 });" + done, fixed, "name: 'Export'"},
		{"late beside a look-alike", `<h1>Draft</h1><button onclick="send('draft')">Save draft</button><div></div><script>setTimeout(() =>
document.querySelector('div').innerHTML = '<button onclick="send(\'save\')">Save</button>', [[0|1500]])</script>`,
			"await page.getByRole('button', { name: 'Save', exact: true }).click({ timeout: 8000 });" + done, passes, ""},
		{"sliding drawer", `<style>@keyframes slide { from { transform: translateX(120vw); opacity: 0 } } aside { animation: slide .7s }</style><h1>Filters</h1>
<button onclick="document.querySelector('aside').hidden = false">Show filters</button><aside hidden><button class="[[apply|confirm]]" onclick="send('apply')">Apply</button></aside>`,
			"await page.getByText('Show filters').click();\n  await page.locator('.apply').click({ timeout: 5000 });" + done, fixed, "name: 'Apply'"},
		{"virtual list", virtualList,
			"await page.locator('#view').evaluate((view) => view.scrollTo(0, 12000));\n  await page.locator('.person', { hasText: 'Person 302' }).getByRole('button').click();" + done, fixed, "'.person-row', { hasText: 'Person 302' }"},
		{"button in a web component", `<h1>Kennel</h1><script>customElements.define('x-button', class extends HTMLElement { connectedCallback() { this.attachShadow({ mode: 'open' }).innerHTML = '<button><slot></slot></button>' } })</script>
[[<button class="leave" onclick="send('leave')">Check out</button>|<x-button onclick="send('leave')">Check out</x-button>]]`,
			"await page.locator('.leave').click();" + done, fixed, "name: 'Check out'"},
		{"native dialog", `<h1>Account</h1><button id="[[close|close-account]]" onclick="confirm('Are you sure?') && send('close')">Close account</button>`,
			"page.on('dialog', (dialog) => dialog.accept());\n  await page.locator('#close').click();" + done, fixed, "name: 'Close account'"},
		{"vanishing toast", `<h1>Notes</h1><button onclick="const p = document.createElement('p'); p.className = '[[toast|snackbar]]'; p.textContent = 'Note saved'; document.body.append(p); setTimeout(() => p.remove(), 900)">Save</button>`,
			"await page.getByRole('button').click();\n  await expect(page.locator('.toast')).toHaveText('Note saved');", fixed, "'.snackbar'"},
		{"retried block", `<h1>Jobs</h1><p class="[[state|job-state]]">Queued</p><script>setTimeout(() => document.querySelector('p').textContent = 'Finished', 400)</script>`,
			"await expect(async () => expect(await page.locator('.state').textContent()).toBe('Finished')).toPass({ timeout: 4000 });", fixed, "'.job-state'"},
		{"list read at once", `<h1>Tags</h1><span class="[[tag|chip]]">red</span> <span class="[[tag|chip]]">green</span>`,
			"expect(await page.locator('.tag').allTextContents()).toEqual(['red', 'green']);", fixed, "'.chip'"},
		{"list that lost an entry", `<h1>Tags</h1><ul><li class="[[tag|chip]]">red</li>[[<li class="tag">green</li>|]]</ul>`,
			"expect(await page.locator('.tag').count()).toBeGreaterThan(0);", regression, ""},
		{"crashing tab", `<h1>Chart</h1>[[|<script>window.heavy = true</script>]]`,
			"if (await page.evaluate('window.heavy')) await page.goto('chrome://crash').catch(() => {});\n  await expect(page.locator('h1')).toHaveText('Chart');", review, ""},
	})
}
