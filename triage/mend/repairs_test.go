package mend_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/probe/page/pagetest"
	"github.com/darn-dev/darn/triage/address"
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

// A page writes what differs between its versions as [[before|after]], and what the test's last action brought as ((this)).
var (
	differs = regexp.MustCompile(`(?s)\[\[(.*?)\|(.*?)\]\]`)
	brought = regexp.MustCompile(`(?s)\(\((.*?)\)\)`)
)

func version(body, side, acted string) string {
	text := "<h1>Account</h1><p>Manage it here.</p>" + brought.ReplaceAllString(differs.ReplaceAllString(body, side), acted) + "<p>That is all.</p>\n"
	return regexp.MustCompile(`><(\w)`).ReplaceAllString(text, ">\n<$1")
}

// anySource is source in which every link can be edited.
type anySource struct{}

func (anySource) Plan(locator.Locator, int, int, locator.Locator) (*source.Rewrite, error) {
	return &source.Rewrite{}, nil
}
func (anySource) Parameters(locator.Link) []string { return nil }

// repair returns the locator that darn would write, given some evidence, or else "" and the reason.
func repair(t *testing.T, evidence, written, body string, call probe.Call) (string, verdict.Finding) {
	chain, err := source.ParseLocator(written)
	if err != nil {
		t.Fatal(err)
	}
	mended, f, broken := attempt(evidence, chain, body, call)
	if !broken {
		t.Fatalf("%s is not broken by %s", written, body)
	}
	return mended, f
}

func attempt(evidence string, chain locator.Locator, body string, call probe.Call) (mended string, f verdict.Finding, broken bool) {
	finder := func(snapshot *page.Snapshot) func(...locator.Locator) [][]*page.Element {
		return func(chains ...locator.Locator) (all [][]*page.Element) {
			for _, chain := range chains {
				found, _ := snapshot.Find(chain)
				all = append(all, found)
			}
			return all
		}
	}
	sight := func(side string) verdict.Sighting {
		snapshot := pagetest.Of(version(body, side, "$1"))
		return verdict.Sighting{Page: snapshot, Place: "/", Matches: finder(snapshot)(address.Prefixes(chain)...)}
	}
	call.Links = chain
	scene, before := verdict.Scene{Call: call, Chain: chain, Sighting: sight("$2"), Previous: pagetest.Of(version(body, "$2", ""))}, sight("$1")
	if len(before.Found()) == 0 || len(scene.Found()) == 1 {
		return "", f, false
	}
	switch evidence {
	case "a baseline":
		scene.Before, scene.Earlier = &before, func() []*page.Snapshot { return []*page.Snapshot{pagetest.Of(version(body, "$1", ""))} }
	case "the diff":
		scene.Diff, _ = fediff.Parse([]byte(udiff.Unified("a/page.html", "b/page.html", version(body, "$1", "$1"), version(body, "$2", "$1"))))
	}
	if f = verdict.Judge(scene)[0]; f.Verdict() != store.Rot {
		return "", f, true
	}
	links, err := address.Solve(address.Request{
		Scene: scene, Finding: f, Source: anySource{}, Live: finder(scene.Page), Prefer: config.Default().Prefer, KeepKind: true,
	})
	if err != nil {
		f.Doubt(err.Error())
		return "", f, true
	}
	return links[len(links)-1][0].Chain().String(), f, true
}

// Whatever the page and the locator, there is a verdict with a reason, and what darn writes can be read back.
func FuzzRepair(f *testing.F) {
	f.Add(`locator('.task.unread')`, tasks("[[unread|is-unread]]"))
	f.Add(`getByRole('row').filter({ hasText: 'Paid' }).getByRole('button')`, invoices(anInvoice, "[[Paid|Due]]"))
	f.Add(`locator('.plan').filter({ has: page.locator('i[data-n="1"]') }).locator('button').first()`, plans(`<i [[data-n|data-m]]="1">★</i>`))
	f.Add(`getByLabel('Email')`, `<label>[[Email|Mail]] <input id="a"></label>`)
	f.Fuzz(func(t *testing.T, written, body string) {
		chain, err := source.ParseLocator(written)
		if err != nil || probe.InFrame(chain) > 0 {
			return
		}
		for _, evidence := range allEvidence {
			for _, call := range []probe.Call{click, visible, hasText("Cook"), hasCount(1)} {
				mended, finding, broken := attempt(evidence, chain, body, call)
				if _, err := source.ParseLocator(mended); broken && len(finding.Reason()) < 2 || mended != "" && err != nil {
					t.Fatalf("with %s, %q, as %s: %v", evidence, mended, finding.Reason(), err)
				}
			}
		}
	})
}

var allEvidence = []string{"a baseline", "the diff", "nothing"}

// wrapped writes a tag as a formatter does a long one.
func wrapped(tag, text string, attributes ...string) string {
	return fmt.Sprintf("\n<%s\n  %s\n>\n  %s\n</%[1]s>\n", tag, strings.Join(attributes, "\n  "), text)
}

func plans(inside string) string {
	card := `<section class="plan">%s<p>%s a month</p><button>Choose</button></section>`
	return fmt.Sprintf(card, "<h2>Starter</h2>", "$5") + fmt.Sprintf(card, inside, "$20") + fmt.Sprintf(card, "<h2>Company</h2>", "$90")
}

func invoices(attributes, status string) string {
	row := `<tr %s><td>%s</td><td>%s</td><td>%s</td><td><button>Open</button></td></tr>`
	return "<table>" + fmt.Sprintf(row, `class="invoice"`, "INV-6", "Acme Ltd", "Draft") + fmt.Sprintf(row, attributes, "INV-7", "Globex Corp", status) +
		fmt.Sprintf(row, `class="invoice"`, "INV-8", "Initech", "Sent") + "</table>"
}

func tasks(class string) string {
	return `<ul><li class="task">Shop <button>Archive</button></li><li class="task ` + class + `">Cook <button>Archive</button></li><li class="task">Clean <button>Archive</button></li></ul>`
}

const anInvoice = `class="invoice"`

// bug is a page that is wrong, with a step that it breaks.
type bug struct {
	written, body string
	call          probe.Call
}

func mustStayRed(t *testing.T, bugs []bug) {
	for _, c := range bugs {
		for _, evidence := range allEvidence {
			if mended, f := repair(t, evidence, c.written, c.body, c.call); mended != "" {
				t.Errorf("with %s, %s becomes %s: %s", evidence, c.written, mended, f.Reason())
			}
		}
	}
}

func TestNoRepairTakesALookAlike(t *testing.T) {
	form := `<form id="%s"><h2>%s</h2><label>%s <input name="%s"></label>%s</form>`
	mustStayRed(t, []bug{
		{`locator('#profile').getByRole('button', { name: 'Save' })`, fmt.Sprintf(form, "profile", "Profile", "Name", "name", "[[<button>Save</button>|]]") +
			fmt.Sprintf(form, "security", "Security", "Code", "code", "<button>Save</button>"), click},
		{`locator('#profile button')`, "[[" + fmt.Sprintf(form, "profile", "Profile", "Name", "name", "<button>Save</button>") + "|]]" +
			fmt.Sprintf(form, "security", "Security", "Code", "code", "<button>Save</button>"), click},
		{`locator('#profile .save')`, fmt.Sprintf(form, "profile", "Profile", "Name", "name", `[[<button class="save">Save</button>|]]`) +
			fmt.Sprintf(form, "security", "Security", "Code", "code", `<button class="save">Save</button>`), click},
		{`locator('#user-profile .save')`, fmt.Sprintf(form, "user-profile", "Profile", "Name", "name", `[[<button class="save">Save</button>|]]`) +
			fmt.Sprintf(form, "user-security", "Security", "Code", "code", `<button class="save">Save</button>`), click},
		{`locator('#row-7 .open')`, `<ul>[[<li id="row-7">Globex <button class="open">Open</button></li>|]]<li id="row-8">Initech <button class="open">Open</button></li></ul>`, click},
		{`locator('.cart .product-name')`, `<div class="shelf"><b class="product-name">Blue mug</b></div><div class="cart">Cart [[<b class="product-name">Blue mug</b>|]]</div>`, hasText("Blue mug")},
		{`locator('#cart').getByText('Blue mug')`, `<div id="shelf">Shelf <b>Blue mug</b></div>[[<div id="cart">Cart <b>Blue mug</b></div>|]]`, visible},
		{`getByRole('heading', { name: 'Reports' })`, `<div class="breadcrumb"><a href="/">Home</a><span class="here">Reports</span></div>[[<h2>Reports</h2>|]]`, hasText("Reports")},
		{`getByRole('tab', { name: 'Billing' })`, `<div class="sidebar"><a href="/">Home</a><a href="/billing">Billing</a></div><button role="tab">Team</button>[[<button role="tab">Billing</button>|]]`, click},
		{`getByRole('button', { name: 'Help' })`, `[[<button>Help</button>|]]<footer><a href="/">Home</a><a href="/help">Help</a></footer>`, click},
		{`getByTestId('delete-3')`, `<ul><li>Two <button data-testid="delete-2">Delete</button></li>[[<li>Three <button data-testid="delete-3">Delete</button></li>|]]</ul>`, click},
		{`getByText('Buy milk')`, `<ul><li id="first">Walk the dog</li><li id="second">Buy milk</li>[[|<li id="third">Buy milk</li>]]</ul>`, visible},
		{`getByRole('row', { name: 'INV-7' })`, `<table><tr class="odd"><td>INV-7</td><td>Globex</td></tr>[[|<tr class="even"><td>INV-7</td><td>Globex</td></tr>]]</table>`, visible},
		{`getByRole('button', { name: 'Yes' })`, `<dialog><p>Cancel this order?</p><button id="go">[[Yes|Cancel]]</button></dialog>`, click},
		{`getByRole('button', { name: 'Pay' })`, `<button id="pay">Pay</button>[[|<button id="again">Pay</button>]]`, click},
		{`getByText('Saved')`, `<div role="status">Saved</div>[[|<div role="alert">Error: the attachment was not saved</div>]]`, visible},
		{`locator('#total')`, `<p>Subtotal <b id="subtotal">((42 euros due))</b></p>[[<p>Total <b id="total">((42 euros due))</b></p>|]]`, hasText("42 euros due")},
		{`getByRole('alert')`, `<p class="hint">Enter a valid email</p>[[<div role="alert">Enter a valid email</div>|]]`, hasText("Enter a valid email")},
		{`getByRole('option', { name: 'Austria' })`, `<ul role="listbox"><li role="option">Argentina</li><li role="option">[[Austria|Australia]]</li><li role="option">Belgium</li></ul>`, click},
		{`getByRole('link', { name: 'Report 2025' })`, `<a href="/r/1">Report 2024</a>[[<a href="/r/2">Report 2025</a>|]]`, click},
		{`getByRole('link', { name: 'Pricing' })`, `<a href="/">Home</a>[[<a href="/pricing">Pricing</a>|<a href="/blog">Blog</a>]]`, click},
		{`getByRole('link', { name: 'Pricing' })`, `<a href="/">Home</a><a href="[[/pricing|/careers]]">[[Pricing|Pricing plans]]</a>[[|<a href="/p">Pricing FAQ</a>]]`, visible},
		{`getByRole('button', { name: 'Transcript' })`, `[[<button onclick="transcript()">Transcript</button>|<button onclick="upsell()">Go premium</button>]]`, click},
		{`getByPlaceholder('Phone')`, `[[<input name="phone" placeholder="Phone">|<input name="employer" placeholder="Employer">]]`, fill},
		{`getByTestId('terms-link')`, `<a href="/">Home</a>[[<a data-testid="terms-link" href="/terms">Terms</a>|<a data-testid="jobs-link" href="/jobs">Jobs</a>]]`, click},
		{`locator('#archive')`, `[[<button id="archive" onclick="archive()">Archive</button>|<button id="erase" onclick="erase()">Delete</button>]]`, click},
		{`locator('#approve')`, `[[<button id="approve">Approve</button>|<button id="decide">Reject</button>]]`, click},
		{`getByTestId('contact')`, `<a href="/c" data-testid="[[contact|contact-link]]">[[Contact|Cotact]] us</a>`, click},
		{`locator('.status')`, `<b class="[[status|pill]]">[[Connected|Disconnected]]</b>`, visible},
		{`locator('#logo')`, `<button id="[[logo|brand]]" [[aria-label="Remove logo"|]]></button>`, click},
		{`getByRole('button', { name: 'Transcript' })`, wrapped("button", "[[Transcript|Go premium]]", `onclick="[[transcript()|upsell()]]"`, `class="wide"`), click},
		{`locator('#approve')`, wrapped("button", "[[Approve|Reject]]", `class="wide"`, `id="[[approve|decide]]"`), click},
		{`locator('#first')`, "[[" + wrapped("button", "Open", `id="first"`, `class="wide"`) + "|]]" + wrapped("button", "Copy", `id="second"`, `class="wide"`), click},
		{`locator('#second')`, wrapped("button", "Open", `class="wide"`, `id="first"`) + "[[" + wrapped("button", "Copy", `class="wide"`, `id="second"`) + "|]]", click},
		{`locator('.tool-bold')`, `<div><button class="tool tool-link"></button>[[<button class="tool tool-bold"></button>|]]<button class="tool tool-list"></button>[[|<button class="tool tool-emoji"></button>]]</div>`, click},
		{`getByLabel('Billing address')`, `<label>Shipping address <input name="ship"></label>[[<label>Billing address <input name="bill"></label>|]]`, fill},
		{`getByLabel('Confirm password')`, `<label>Password <input name="one"></label>[[<label>Confirm password <input name="two"></label>|]]`, fill},
	})
}

func TestNoRepairFollowsABrokenLabel(t *testing.T) {
	var bugs []bug
	for _, label := range []string{"Bestellung aufgeben", "TODO", "Button", "Subimt order", "Complte purchase", "Place or…", "Place order undefined", "{label}"} {
		bugs = append(bugs, bug{`getByRole('button', { name: 'Place order', exact: true })`, `<button id="order">[[Place order|` + label + `]]</button>`, click})
	}
	mustStayRed(t, append(bugs,
		bug{`getByLabel('Email')`, `[[<label>Email <input name="email" placeholder="Email"></label>|<label for="mail">Email</label><input name="email" placeholder="Email">]]`, fill}))
}

// In each of these the locator is also the check.
func TestNoRepairDropsWhatALocatorChecks(t *testing.T) {
	mustStayRed(t, []bug{
		{`getByRole('row').filter({ hasText: 'Paid' }).getByRole('button')`, invoices(anInvoice, "[[Paid|Overdue]]"), click},
		{`getByRole('row').filter({ hasText: 'Shipped' }).getByRole('button')`, invoices(anInvoice, "[[Shipped|Packed]]"), click},
		{`getByRole('row').filter({ hasText: 'Paid' })`, invoices(anInvoice, "[[Paid|]]"), visible},
		{`getByRole('row', { name: 'INV-7 Globex Corp Paid' }).getByRole('button')`, invoices(anInvoice, "[[Paid|Overdue]]"), click},
		{`getByRole('row', { name: /INV-7.*Oslo/ }).getByRole('button')`, invoices(anInvoice, "[[Oslo|Bergen]]"), click},
		{`getByRole('row', { name: 'Globex Corp Oslo West' })`, invoices(anInvoice, "[[Oslo West|Oslo]]"), visible},
		{`locator('tr', { hasText: '$42' }).getByRole('button')`, invoices(anInvoice, "[[$42|$24]]"), click},
		{`locator('tr').filter({ has: page.getByRole('cell', { name: 'Paid' }) }).getByRole('button')`, invoices(anInvoice, "[[Paid|Refunded]]"), click},
		{`locator('tr[data-status="paid"]').getByRole('button')`, invoices(`data-status="[[paid|overdue]]"`, "Today"), click},
		{`locator('tr[data-status="shipped"]')`, invoices(`data-status="[[shipped|packed]]"`, "Today"), visible},
		{`locator('tr.flagged')`, invoices(`class="invoice [[flagged|]]"`, "Today"), hasCount(1)},
		{`locator('.plan').filter({ has: page.locator('.sale') }).getByRole('button')`, plans(`<h2>Team</h2>[[<i class="sale">Sale</i>|]]`), click},
		{`locator('.plan').filter({ hasText: 'Business plan' }).getByRole('button')`, plans("<h2>[[Business|Buisness]] plan</h2>"), click},
		{`locator('.plan').filter({ hasText: 'Team' }).getByRole('button')`, plans("<h2>[[Team|plans.pro_title]]</h2>"), click},
		{`locator('.task.completed').getByRole('button')`, tasks("[[completed|]]"), click},
		{`locator('.task.unread')`, tasks("[[unread|]]"), hasText("Cook Archive")},
		{`locator('.Day--scarce')`, `<div><b class="[[Day|day]]" data-n="16">16</b><b class="[[Day Day--scarce|day]]" data-n="17">17</b><b class="[[Day|day]]" data-n="18">18</b></div>`, visible},
		{`locator('.task.pinned')`, tasks("[[pinned|unpinned]]"), visible},
		{`locator('.field.is-invalid')`, `<div class="field [[is-invalid|]]"><label>Email <input name="email"></label></div>`, visible},
		{`locator('.field.error')`, `<div id="email" class="field [[error|touched]]"><label>Email <input name="email"></label></div>`, visible},
		{`locator('input[aria-invalid="true"]')`, `<label>Email <input name="email" aria-invalid="[[true|false]]"></label>`, visible},
		{`locator('input[required]')`, `<label>Email <input name="email" [[required|]]></label>`, visible},
		{`locator('button.starred')`, `<button id="star" class="icon (([[starred|]]))">Star</button>`, visible},
		{`locator('.sidebar.narrow')`, `<div id="side" class="sidebar (([[narrow|]]))">Folders</div>`, hasText("Folders")},
		{`locator('[data-quantity="2"]')`, `<div id="basket" data-quantity="[[2|1]]">Basket</div>`, visible},
		{`locator('.rating.stars-4')`, `<div id="score" class="rating [[stars-4|stars-3]]">Rating</div>`, visible},
		{`locator('.light.green')`, `<span id="health" class="light [[green|red]]">Service</span>`, visible},
		{`locator('input[type="password"]')`, `<label>Password <input name="password" type="[[password|text]]"></label>`, fill},
		{`getByRole('button', { name: 'Menu', expanded: false })`, `<button id="menu" aria-expanded="[[false|true]]">Menu</button>`, click},
		{`getByRole('tab', { name: 'Orders', selected: true })`, `<button role="tab" aria-selected="[[true|false]]">Orders</button>`, visible},
		{`getByRole('link', { name: 'Download report' })`, `[[<a href="/report">Download report</a>|<span>Download report</span>]]`, visible},
		{`getByText('Welcome back, Jane')`, `<div id="greeting">Welcome back, [[Jane|]]</div>`, visible},
		{`getByRole('heading', { name: 'Hello Jane Smith' })`, `<h2 id="greeting">Hello [[Jane Smith|Jane]]</h2>`, visible},
		{`getByText('Invitation sent to Omar')`, `<div role="status">Invitation sent[[ to Omar|]]</div>`, visible},
		{`getByRole('heading', { name: 'Orders for Acme' })`, `<h2 id="title">Orders for [[Acme|]]</h2>`, visible},
		{`getByRole('link', { name: 'Priya Nair' })`, `<ul><li><a href="/1">Omar Haddad</a></li><li><a href="/2">Priya[[ Nair|]]</a></li></ul>`, click},
		{`getByRole('dialog', { name: 'Edit user' }).getByRole('button')`, `<dialog aria-label="[[Edit|Delete]] user"><button>OK</button></dialog>`, click},
		{`getByRole('dialog').filter({ hasText: 'Remove Omar' }).getByRole('button')`, `<dialog><p>Remove [[Omar|Priya]] from the team?</p><button>OK</button></dialog>`, click},
	})
}

func TestNoRepairTakesOtherDataForOtherWords(t *testing.T) {
	mustStayRed(t, []bug{
		{`getByRole('button', { name: 'Pay $40' })`, `<button id="pay">Pay [[$40|€40]]</button>`, click},
		{`getByRole('button', { name: 'Pay $40' })`, `<button id="pay">Pay [[$40|$]]</button>`, click},
		{`getByRole('button', { name: 'Monday' })`, `<button>Sunday</button><button>[[Monday|Tuesday]]</button>`, click},
		{`getByRole('heading', { name: 'March 2026' })`, `<h2 id="month">[[March|April]] 2026</h2>`, visible},
		{`getByLabel('Price (USD)')`, `<label>Price ([[USD|EUR]]) <input name="price"></label>`, fill},
		{`getByText('Free shipping')`, `<p id="perk">[[Free shipping|Shipping]]</p>`, visible},
		{`getByRole('heading', { name: 'Order confirmed' })`, `<h2 id="title">[[Order confirmed|Your order]]</h2>`, visible},
		{`getByRole('heading', { name: 'Reports' })`, `<h2 id="title">[[Reports|Page not found]]</h2>`, visible},
		{`getByRole('heading', { name: 'Edit invoice' })`, `<h2 id="title">[[Edit|New]] invoice</h2>`, visible},
		{`getByRole('heading', { name: 'Reports' })`, `<nav><a href="/r">Reports</a><a href="/c">Customers</a></nav><h2 id="title">[[Reports|Customers]]</h2>`, visible},
	})
}

// Each of these steps is content with whatever its locator finds.
func TestNoRepairAcceptsBrokenContents(t *testing.T) {
	mustStayRed(t, []bug{
		{`locator('.toast-error')`, `<div class="toast [[toast-error|toast-info]]">Card declined</div>`, hasText("Card declined")},
		{`locator('li.item')`, `<ul><li class="[[item|entry]]">Ann $4</li><li class="[[item|entry]]">Bob [[$5|$NaN]]</li></ul>`, hasCount(2)},
		{`locator('.card')`, `<div>[[<div class="card">Ann</div><div class="card">Bob</div>|<div class="card-skeleton"></div><div class="card-skeleton"></div>]]</div>`, hasCount(2)},
		{`locator('.chart')`, `[[<div class="chart"><b>Jan</b><b>Feb</b></div>|<div class="chart-placeholder">No data</div>]]`, visible},
		{`locator('.results')`, `<div id="found" class="[[results|hits]]">[[<p>Ann</p><p>Bob</p>|Something went wrong]]</div>`, visible},
		{`locator('.avatar')`, `<img class="[[avatar|photo]]" alt="Jane" src="[[/jane.png|undefined]]">`, visible},
		{`locator('a.docs')`, `<a class="[[docs|manual]]" href="[[https://docs.example.com/|https://shop.example.org/]]">Docs</a>`, visible},
		{`locator('a.mail')`, `<a class="[[mail|write]]" href="mailto:[[help|sales]]@example.com">Write to us</a>`, visible},
	})
	for _, c := range []bug{
		{`locator('.price')`, `[[|<s class="price-old">$40</s>]]<b class="[[price|amount]]">[[$40|$50]]</b>`, hasText("$40")},
		{`locator('li.item')`, `<ul><li class="[[item|entry]]">Ann</li><li class="[[item|entry]]">[[Bob|Ann]]</li></ul>`, hasCount(2)},
		{`locator('a.docs')`, `<a class="[[docs|manual]]" href="[[/docs|#]]">Docs</a>`, visible},
		{`locator('.pay')`, `<button class="[[pay|buy]]" [[|disabled]]>Pay</button>`, visible},
		{`locator('#out .value')`, `<div id="out">On loan <b class="[[value|figure]]">[[4|2]]</b></div>`, probe.Call{Method: "_expect", Value: "to.have.text", Texts: []probe.ExpectedText{{Pattern: `^\d+$`}}}},
	} {
		if mended, f := repair(t, "a baseline", c.written, c.body, c.call); mended != "" {
			t.Errorf("%s becomes %s: %s", c.written, mended, f.Reason())
		}
	}
}

func TestWhatOnlyABaselineShows(t *testing.T) {
	const people = `[[<table><tr><td>Ann</td><td><button>Edit</button></td></tr><tr><td>Bob</td><td><button>Edit</button></td></tr></table>|` +
		`<ul><li><b>Ann</b><button>Edit</button></li><li><b>Bob</b><button>Edit</button></li></ul>]]`
	const chip = `<div class="chip">[[<span class="cross">×</span>|]]<b>%s</b>[[|<button class="chip-remove" aria-label="Remove %[1]s"><svg></svg></button>]]</div>`
	const pager = `<div class="pager"><button [[|aria-label="Previous month"]]>[[<i class="material-icons">chevron_left</i>|]]</button><b>March</b>` +
		`<button [[|aria-label="%s"]]>[[<i class="material-icons">chevron_right</i>|]]</button></div>`
	for _, c := range []struct{ written, body, want string }{
		{`getByRole('row', { name: 'Bob' }).getByRole('button', { name: 'Edit' })`, people, `getByRole('listitem').filter({ hasText: 'Bob' }).getByRole('button', { name: 'Edit' })`},
		{`locator('.chip', { hasText: 'Lounge' }).locator('.cross')`, "<div>" + fmt.Sprintf(chip, "Breakfast") + fmt.Sprintf(chip, "Lounge") + "</div>",
			`locator('.chip', { hasText: 'Lounge' }).getByRole('button', { name: 'Remove' })`},
		{`getByText('chevron_right')`, fmt.Sprintf(pager, "Next month"), `getByRole('button', { name: 'Next month' })`},
		{`getByText('chevron_right')`, fmt.Sprintf(pager, "Print"), ""},
		{`getByRole('link', { name: 'Create ticket' })`, `<div role="banner">Helpdesk [[|<a href="/new">New ticket</a>]]</div><nav><a href="/">Inbox</a>[[<a href="/new">Create ticket</a>|]]</nav>`,
			`getByRole('link', { name: 'New ticket' })`},
		{`getByRole('navigation', { name: 'Pages' }).getByText('2')`, `[[<nav aria-label="Pages">|<div class="site-pager">]]<button>1</button><button>2</button>[[</nav>|</div>]]`,
			`locator('.site-pager').getByText('2')`},
		{`locator('.fa-trash')`, `<p>Draft <button><i class="[[fa fa-trash|mdi mdi-pencil]]"></i></button></p>`, ""},
		{`locator('aside').getByRole('link', { name: 'Orders' })`, `[[<aside role="complementary">|<nav>]]<a href="/">Home</a><a href="/orders">Orders</a>[[</aside>|</nav>]]`,
			`getByRole('navigation').getByRole('link', { name: 'Orders' })`},
	} {
		if mended, f := repair(t, "a baseline", c.written, c.body, click); mended != c.want {
			t.Errorf("%s becomes %q, want %q: %s", c.written, mended, c.want, f.Reason())
		}
	}
}

func TestALibrarysClassFollowsItsUpgrade(t *testing.T) {
	const widgets = `<div class="ui-app ui-card ui-sheet ui-list ui-menu ui-bar"><b class="ui-chip">Two</b><b class="ui-footer__count">1-5 of 8</b></div>`
	for _, c := range []struct {
		class, file, removed, added string
		want                        store.Verdict
	}{
		{".ui-table__footer__count", "package.json", `"ui-kit": "^1.5.2",`, `"ui-kit": "^2.7.0",`, store.Rot},
		{".ui-table__footer__count", "package.json", `"lodash": "^3.1.0",`, `"lodash": "^4.0.0",`, store.Doubtful},
		{".DataGrid-Count", "list.jsx", `import DataGrid from 'react-data-grid';`, `import { Grid } from './Grid.jsx';`, store.Rot},
		{".DataGrid-Count", "list.jsx", `import { sum } from 'lodash';`, `import { sum } from './sums.js';`, store.Doubtful},
	} {
		chain, call := locator.Locator{locator.Select(c.class)}, hasText("1-5 of 8")
		call.Links = chain
		scene := verdict.Scene{Call: call, Chain: chain, Sighting: verdict.Sighting{Page: pagetest.Of(version(widgets, "", "")), Matches: [][]*page.Element{nil}}}
		scene.Diff, _ = fediff.Parse([]byte(udiff.Unified("a/"+c.file, "b/"+c.file, c.removed+"\n", c.added+"\n")))
		if f := verdict.Judge(scene)[0]; f.Verdict() != c.want {
			t.Errorf("%s, with %s: %s, want %s: %s", c.class, c.added, f.Verdict(), c.want, f.Reason())
		}
	}
}

func TestARepairKeepsWhatALocatorChecks(t *testing.T) {
	for _, c := range []struct {
		written, body string
		call          probe.Call
		want          string
	}{
		{`locator('.plan').filter({ hasText: 'Team plan' }).getByRole('button')`, plans("<h2>[[Team plan|Plan for teams]]</h2>"), click,
			`locator('.plan').filter({ hasText: 'Plan for teams' }).getByRole('button')`},
		{`locator('.plan', { hasText: 'Team plan' }).getByRole('button')`, plans("<h2>[[Team plan|Plan for teams]]</h2>"), click,
			`locator('.plan', { hasText: 'Plan for teams' }).getByRole('button')`},
		{`locator('.plan').filter({ has: page.getByTestId('popular') }).getByRole('button')`, plans(`<h2>Team</h2><i data-testid="[[popular|most-popular]]">Popular</i>`), click,
			`locator('.plan').filter({ has: page.getByTestId('most-popular') }).getByRole('button')`},
		{`locator('.plan').filter({ has: page.getByRole('heading', { name: 'Team' }) }).getByRole('button')`, plans("[[<h2>Team</h2>|<b>Team</b>]]"), click,
			`locator('.plan').filter({ has: page.getByText('Team') }).getByRole('button')`},
		{`locator('.bill').filter({ hasText: 'Paid' }).getByRole('button')`, invoices(`class="[[bill|invoice]]"`, "Paid"), click,
			`locator('.invoice').filter({ hasText: 'Paid' }).getByRole('button')`},
		{`locator('.task.completed')`, tasks("[[completed|task--done]]"), hasText("Cook Archive"), `locator('.task.task--done')`},
		{`locator('.task.unread')`, tasks("[[unread|is-unread]]"), hasCount(1), `locator('.task.is-unread')`},
		{`locator('.field.has-error')`, `<div class="field [[has-error|is-invalid]]"><label>Email <input name="email"></label></div>`, visible, `locator('.field.is-invalid')`},
		{`locator('.modal.in')`, `<div id="help" class="modal [[in|show]]">Ask us anything</div>`, visible, `locator('#help')`},
		{`locator('.btn.btn-default')`, `<button class="btn [[btn-default|btn-secondary]]">Back</button>`, click, `getByRole('button', { name: 'Back' })`},
		{`locator('tr.order')`, `<table><tr><td>Name</td></tr><tr class="[[order|line]]"><td>Bob</td></tr><tr class="[[order|line]]"><td>Ann</td></tr></table>`, hasCount(2), `locator('tr.line')`},
		{`locator('.modal.show .title')`, `<div class="[[modal show|box]]" role="dialog"><h2 class="[[title|box-head]]">Edit</h2><button>OK</button></div>`, visible,
			`getByRole('heading', { name: 'Edit' })`},
		{`getByRole('link', { name: 'Inbox', exact: true })`, `<a href="/in">Inbox[[| (3)]]</a><a href="/sent">Sent</a>`, click, `getByRole('link', { name: 'Inbox' })`},
		{`getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Team' })`, `<nav aria-label="[[Main|Primary]]"><a href="/a">Home</a><a href="/t">Team</a></nav>`, click,
			`getByRole('navigation', { name: 'Primary' }).getByRole('link', { name: 'Team' })`},
		{`locator('.addon button')`, `<form><input name="q">[[<span class="addon"><button class="btn">Find</button></span>|<button class="btn">Find</button>]]</form>`, click,
			`getByRole('button', { name: 'Find' })`},
		{`getByRole('button', { name: '×' })`, `<dialog><h2>Edit</h2>[[<button id="shut">&times;</button>|<button id="shut" aria-label="Close"></button>]]</dialog>`, click,
			`getByRole('button', { name: 'Close' })`},
		{`getByTestId('save')`, wrapped("button", "Save", `class="wide"[[`+"\n"+`  data-testid="save"|]]`), click, `getByRole('button', { name: 'Save' })`},
		{`getByRole('row', { name: 'Bob' }).getByRole('button', { name: 'Edit', exact: true })`,
			`<table><tr><td>Ann</td><td><button>Edit[[| Ann]]</button></td></tr><tr><td>Bob</td><td><button>Edit[[| Bob]]</button></td></tr></table>`, click,
			`getByRole('row', { name: 'Bob' }).getByRole('button', { name: 'Edit Bob', exact: true })`},
		{`getByRole('link', { name: 'Orders' })`, `<nav><a href="/">Home</a><a href="/orders">Orders</a></nav>[[|<footer><a href="/orders">Orders</a></footer>]]`, click,
			`getByRole('navigation').getByRole('link', { name: 'Orders' })`},
		{`getByLabel('Sat May 17 2025')`, `<button aria-label="[[Fri May 16 2025|Friday, May 16th, 2025]]">16</button><button aria-label="[[Sat May 17 2025|Saturday, May 17th, 2025]]">17</button>`,
			click, `getByLabel('Saturday, May 17th, 2025')`},
		{`getByRole('dialog').getByRole('button', { name: 'Yes' })`,
			`<button>Cancel order</button><dialog><p>Cancel this order?</p>[[<button onclick="shut()">No</button><button onclick="cancel()">Yes</button>|` +
				`<button onclick="shut()">Keep order</button><button onclick="cancel()">Cancel order</button>]]</dialog>`, click, `getByRole('dialog').getByRole('button', { name: 'Cancel order' })`},
		{`getByRole('alert')`, `<div role="[[alert|status]]" class="toast">Booking confirmed</div>`, hasText("Booking confirmed"), `getByRole('status')`},
		{`getByText('Transcript')`, wrapped("button", "[[Transcript|Read along]]", `id="read"`, `onclick="transcript()"`), click, `getByText('Read along')`},
		{`getByText('Your changes have been saved successfully')`, `<div role="status">[[Your changes have been saved successfully|Changes saved]]</div>`, visible, `getByText('Changes saved')`},
	} {
		for _, evidence := range []string{"a baseline", "the diff"} {
			if mended, f := repair(t, evidence, c.written, c.body, c.call); mended != c.want {
				t.Errorf("with %s, %s becomes %q, want %s: %s", evidence, c.written, mended, c.want, f.Reason())
			}
		}
	}
}

// Without a baseline, the page answers each of these steps, and only the diff shows what else has changed.
func TestTheDiffShowsAControlThatIsRenamedAndRewired(t *testing.T) {
	for body, rewired := range map[string]bool{
		`<button id="[[go|go-on]]" onclick="[[archive(7)|erase(7)]]">Archive</button>`:                                                          true,
		`<button id="[[go|go-on]]" onclick="[[archive(7)|archive(8)]]">Archive</button>`:                                                        true,
		`<button id="[[go|go-on]]" onClick={() => post('/walks', { day: iso([[day|month]]) })}>Join</button>`:                                   true,
		`<button id="[[go|go-on]]" onClick={() => post('/export', { ids: [[shown|all]] }).then(() => say('It is on its way'))}>Export</button>`: true,
		`<button id="[[go|go-on]]" onclick="[[save(); |]]say('All saved')">Save</button>`:                                                       true,
		`<button id="[[go|go-on]]" onclick="save(); say('[[All saved|Your work is safe]]')">Save</button>`:                                      false,
		`<button id="[[go|go-on]]" [[onclick="archive(7)"|]]>Archive</button>`:                                                                  true,
		`<label><input role="switch" id="[[go|go-on]]" [[v-model|:value]]="alerts"> Alerts</label>`:                                             true,
		`<a id="[[go|go-on]]" href="[[/terms|/jobs]]">Terms</a>`:                                                                                true,
		`<label><input role="checkbox" id="[[go|go-on]]" name="[[news|offers]]"> Mail me</label>`:                                               true,
		`<label><input role="checkbox" id="[[go|go-on]]" [[name="news"|]]> Mail me news</label>`:                                                true,
		`<label><input role="radio" id="[[go|go-on]]" name="term" value="[[30|60]]"> A month</label>`:                                           true,
		`<button id="[[go|go-on]]" onclick="[[archive(row)|this.handleArchive(scope.row)]]">Archive</button>`:                                   false,
		`<a id="[[go|go-on]]" href="[[/customers|/app/clients]]">Customers</a>`:                                                                 false,
		`<label><input role="checkbox" id="[[go|go-on]]" [[name="news"|{...register('news')}]]> Mail me</label>`:                                false,
	} {
		if mended, f := repair(t, "the diff", `locator('#go')`, body, click); rewired != (mended == "") || rewired && !strings.Contains(f.Reason(), "the frontend diff also") {
			t.Errorf("%s gives %q: %s", body, mended, f.Reason())
		}
	}
}
