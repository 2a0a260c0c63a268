package verdict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page/pagetest"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

var (
	click   = probe.Call{Method: "click", Strict: true}
	fill    = probe.Call{Method: "fill", Value: "x", Strict: true}
	visible = probe.Call{Method: "_expect", Value: "to.be.visible", Strict: true}
)

func hasText(text string) probe.Call {
	return probe.Call{Method: "_expect", Value: "to.have.text", Strict: true, Texts: []probe.ExpectedText{{String: text}}}
}

func hasCount(n float64) probe.Call {
	return probe.Call{Method: "_expect", Value: "to.have.count", Number: &n}
}

func sight(body string, chain locator.Locator) verdict.Sighting {
	s := verdict.Sighting{Page: pagetest.Of("<h1>Billing</h1><p>Manage it here.</p>" + body + "<p>That is all.</p>"), Place: "/"}
	for i := range chain {
		found, _ := s.Page.Find(chain[:i+1])
		s.Matches = append(s.Matches, found)
	}
	return s
}

func rows(names ...string) string {
	var out strings.Builder
	for _, name := range names {
		fmt.Fprintf(&out, "<tr><td>%s</td><td><button>Pause</button></td></tr>", name)
	}
	return "<table>" + out.String() + "</table>"
}

// Each change is judged with a baseline, with the diff alone and with neither.
func TestJudge(t *testing.T) {
	const rot, bug, ask = store.Rot, store.Regression, store.Doubtful
	const notRot = store.Verdict("anything but rot")
	for _, c := range []struct {
		name, chain, old, now string
		call                  probe.Call
		want                  [3]store.Verdict
	}{
		{"link to button", `getByRole('link', { name: 'New client' })`, `<a href="#">New client</a>`, `<button>New client</button>`, click, [3]store.Verdict{rot, rot, rot}},
		{"reworded label", `getByLabel('Customer')`, `<label>Customer <input name="who"></label>`, `<label>Bill to <input name="who"></label>`, fill, [3]store.Verdict{rot, rot, notRot}},
		{"new test id", `getByTestId('sum')`, `<b data-testid="sum">$4</b>`, `<b data-testid="kpi-total">$4</b>`, hasText("$4"), [3]store.Verdict{rot, rot, ask}},
		{"second match", `getByRole('button', { name: 'Tier' })`, `<button>Tier</button>`, "<button>Tier</button>\n<button>Tier one</button>", click, [3]store.Verdict{rot, rot, rot}},
		{"look-alike was there", `getByRole('button', { name: 'Save', exact: true })`, "<button>Save draft</button>\n<button>Save</button>", `<button>Save draft</button>`, click, [3]store.Verdict{bug, bug, notRot}},
		{"only in the footer", `getByRole('navigation').getByRole('link', { name: 'Plans' })`, "<nav><a href='/'>Home</a>\n<a href='/p'>Plans</a>\n</nav><footer><a href='/p'>Plans</a></footer>", "<nav><a href='/'>Home</a>\n</nav><footer><a href='/p'>Plans</a></footer>", click, [3]store.Verdict{bug, bug, notRot}},
		{"row is gone", `getByRole('row', { name: 'Monthly rent' }).getByRole('button')`, rows("Monthly rent", "Monthly power", "Yearly fee"), rows("Monthly power", "Yearly fee"), click, [3]store.Verdict{bug, bug, bug}},
		{"opposite", `getByRole('button', { name: 'Approve' })`, `<button id="go">Approve</button>`, `<button id="go">Reject</button>`, click, [3]store.Verdict{bug, bug, notRot}},
		{"typo on the page", `getByText('Contact us')`, `<a href="/c">Contact us</a>`, `<a href="/c">Cotact us</a>`, click, [3]store.Verdict{bug, bug, bug}},
		{"message key", `getByText('Download CSV')`, `<button>Download CSV</button>`, `<button>exports.download_csv</button>`, click, [3]store.Verdict{bug, bug, bug}},
		{"lost name", `getByLabel('Remove logo')`, `<button id="rm" aria-label="Remove logo"></button>`, `<button id="rm"></button>`, click, [3]store.Verdict{bug, bug, notRot}},
		{"other data", `getByText('Total: $42')`, `<p id="t">Total: $42</p>`, `<p id="t">Total: $0</p>`, visible, [3]store.Verdict{bug, bug, bug}},
		{"text left in a label alone", `getByText('About you')`, `<h2 aria-label="About you"><span>About you</span></h2>`, `<h2 aria-label="About you"></h2>`, visible, [3]store.Verdict{bug, "", ""}},
		{"the expected text has turned", `locator('.state')`, `<p class="state">Alerts are on</p>`, `<p class="mode">Alerts are off</p>`, hasText("Alerts are on"), [3]store.Verdict{bug, "", notRot}},
		{"the same text in another list", `getByRole('list', { name: 'Open orders' })`, `<ul aria-label="Open orders"><li>Mug</li></ul>`, `<ul aria-label="Recently viewed"><li>Mug</li></ul>`, hasText("Mug"), [3]store.Verdict{ask, "", notRot}},
		{"another control in its place", `getByText('Got it')`, `<button>Got it</button>`, `<button>Transfer ownership</button>`, click, [3]store.Verdict{ask, "", notRot}},
		{"one control became two", `getByRole('button', { name: 'Subscribe', exact: true })`, `<button>Subscribe</button>`, "<button>Subscribe weekly</button>\n<button>Subscribe monthly</button>", click, [3]store.Verdict{ask, ask, ask}},
		{"a button became text", `getByText('Pay')`, `<button>Pay</button>`, `<p>Thank you.</p>`, click, [3]store.Verdict{bug, notRot, notRot}},
		{"a wider action", `getByRole('button', { name: 'Apply', exact: true })`, `<button id="ok">Apply</button>`, `<button id="ok">Apply and sign out</button>`, click, [3]store.Verdict{ask, ask, ask}},
		{"renamed and disabled", `locator('#pay')`, `<button id="pay">Pay</button>`, `<button id="pay-now" disabled>Pay</button>`, click, [3]store.Verdict{bug, bug, bug}},
		{"bullets became numbers", `locator('ul > li')`, `<ul><li>One</li><li>Two</li></ul>`, `<ol><li>One</li><li>Two</li></ol>`, hasCount(2), [3]store.Verdict{bug, "", notRot}},
		{"a renamed table is not its row", `locator('.small tbody tr')`, `<table class="small"><tr><td>One</td></tr></table>`, `<table class="compact"></table>`, hasCount(1), [3]store.Verdict{bug, notRot, notRot}},
	} {
		chain, err := source.ParseLocator(c.chain)
		if err != nil {
			t.Fatal(err)
		}
		before := sight(c.old, chain)
		c.call.Links = chain
		for i, mode := range []string{"baseline", "diff", "nothing"} {
			scene := verdict.Scene{Call: c.call, Chain: chain, Sighting: sight(c.now, chain)}
			switch mode {
			case "baseline":
				scene.Before = &before
			case "diff":
				scene.Diff = diffOf(t, c.old, c.now)
			}
			f := verdict.Judge(scene)[0]
			if got, want := f.Verdict(), c.want[i]; want != "" && got != want && (want != notRot || got == rot) {
				t.Errorf("%s, with %s: %s, want %s: %s", c.name, mode, got, want, f.Reason())
			}
		}
	}
}

func diffOf(t *testing.T, old, now string) *fediff.Diff {
	t.Helper()
	diff, err := fediff.Parse([]byte(udiff.Unified("a/page.html", "b/page.html", old+"\n", now+"\n")))
	if err != nil {
		t.Fatal(err)
	}
	return diff
}

func TestATypoInTheTestIsRot(t *testing.T) {
	chain := locator.Locator{locator.Named("link", "COTACT US")}
	f := verdict.Judge(verdict.Scene{Call: click, Chain: chain, Sighting: sight(`<a href="/c">CONTACT US</a>`, chain)})[0]
	if f.Verdict() != store.Rot || f.Targets[0].Name != "CONTACT US" {
		t.Errorf("%s: %s", f.Verdict(), f.Reason())
	}
}

func TestTheDiffShowsWhatARottenCheckOfAbsenceMisses(t *testing.T) {
	const members = "<ul>\n<li class=\"%s\">Ann Ames</li>\n%s</ul>"
	diff := diffOf(t, `<li class="member">{name}</li>`+"\n<hr>\n"+`<p class="error">{problem}</p>`, `<li class="person">{name}</li>`+"\n<hr>\n"+`<p class="problem-text">{problem}</p>`)
	for _, c := range []struct{ chain, body, want string }{
		{`locator('.member', { hasText: 'Bo Bell' })`, fmt.Sprintf(members, "person", `<li class="person">Bo Bell</li>`), "Bo Bell"},
		{`locator('.member').filter({ hasText: 'Bo Bell' })`, fmt.Sprintf(members, "person", `<li class="person">Bo Bell</li>`), "Bo Bell"},
		{`locator('.member', { hasText: 'Bo Bell' })`, fmt.Sprintf(members, "person", ""), ""},
		{`locator('.member').filter({ hasText: 'Bo Bell' })`, fmt.Sprintf(members, "person", ""), ""},
		{`locator('.error')`, `<p class="problem-text">That name is taken</p>`, "That name is taken"},
		{`locator('.error')`, `<p class="problem-text" hidden>That name is taken</p>`, ""},
		{`locator('.error')`, `<p class="note">Saved</p>`, ""},
	} {
		chain, err := source.ParseLocator(c.chain)
		if err != nil || !verdict.InDiff(diff, chain) {
			t.Fatalf("%s is not in the diff: %v", c.chain, err)
		}
		got := ""
		if e := (verdict.Scene{Chain: chain, Sighting: sight(c.body, chain), Diff: diff}).RenamedAndShown(); e != nil {
			got = e.Text
		}
		if got != c.want {
			t.Errorf("%s on %s finds %q, want %q", c.chain, c.body, got, c.want)
		}
	}
}

func TestWhatTheDiffShowsOfARedesign(t *testing.T) {
	const old = `<div class="actions">
<button onClick={() => move('Solved')}>Mark as solved</button>
<button onClick={() => mail('me')}>Mail me</button>
</div>
<p class="note-text">{note.text}</p>
<td class="due">{ticket.due}</td>
<button class="btn btn-primary" disabled={!text} onClick={send}>Send reply</button>`
	const now = `<button class="rounded brand" disabled={!text} onClick={send}>Send reply</button>
<p class={styles.body}>{note.text}</p>
<time class="due-date">{ticket.opened}</time>
<button class="rounded" onClick={() => mail('me')}>Mail me</button>
<button class="rounded" onClick={() => move('Solved')}>Resolve</button>`
	const shown = `<button class="rounded brand">Send reply</button><p class="Note_body__x7Kq2">Call back</p><time class="due-date">7 Mar</time>` +
		`<button class="rounded">Mail me</button><button class="rounded">Resolve</button>`
	anyDay := probe.Call{Method: "_expect", Value: "to.have.text", Texts: []probe.ExpectedText{{Pattern: `\d+ Mar`}}}
	for _, c := range []struct {
		chain string
		call  probe.Call
		want  string
	}{
		{`getByText('Mark as solved')`, click, `is now the button "Resolve".`},
		{`locator('button.btn-primary')`, click, `is now the button "Send reply".`},
		{`locator('.note-text')`, hasText("Call back"), `is now the paragraph "Call back".`},
		{`locator('td.due')`, anyDay, `changes what it shows from "{ticket.due}" to "{ticket.opened}"`},
	} {
		chain, err := source.ParseLocator(c.chain)
		if err != nil {
			t.Fatal(err)
		}
		c.call.Links = chain
		if got := verdict.Judge(verdict.Scene{Call: c.call, Chain: chain, Sighting: sight(shown, chain), Diff: diffOf(t, old, now)})[0].Reason(); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s, want %s", c.chain, got, c.want)
		}
	}
}

func TestAnyTagWithTheWordingMayBeTheOneThatIsRewired(t *testing.T) {
	diff := diffOf(t, `<v-icon @click="doomed = props.item">delete</v-icon>`+"\n<hr>\n"+`<v-btn flat @click="remove">Delete</v-btn>`,
		`<v-btn aria-label="Delete" @click="doomed = shown[index]"><v-icon>mdi-delete</v-icon></v-btn>`+"\n<hr>\n"+`<v-btn text @click="remove">Delete</v-btn>`)
	chain := locator.Locator{locator.By(locator.ByText, "delete")}
	scene := verdict.Scene{Call: click, Chain: chain, Sighting: sight(`<button aria-label="Delete"></button>`, chain), Diff: diff}
	if f := verdict.Judge(scene)[0]; !strings.Contains(f.Reason(), "doomed") {
		t.Errorf("%s: %s", f.Verdict(), f.Reason())
	}
}
