package source

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

func check(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

var awkward = rapid.StringOfN(rapid.OneOf(rapid.RuneFrom([]rune("ab '\"`${}\\/*\n\r\x00\x1b\u2028\u202e😀東")), rapid.Rune()), 0, 12, -1)

func drawText(t *rapid.T) *locator.Text {
	if rapid.IntRange(0, 4).Draw(t, "kind") == 0 {
		return &locator.Text{Value: awkward.Draw(t, "pattern"), Regex: true, Flags: rapid.SampledFrom([]string{"", "i"}).Draw(t, "flags")}
	}
	return &locator.Text{Value: awkward.Draw(t, "text")}
}

func drawChain(t *rapid.T, depth int) locator.Locator {
	var chain locator.Locator
	for i := range rapid.IntRange(1, 3).Draw(t, "links") {
		link := locator.Select("a" + awkward.Draw(t, "selector"))
		switch kind := rapid.IntRange(0, 6).Draw(t, "method"); {
		case kind == 0:
			link = locator.Link{Method: locator.Role, Arg: locator.Text{Value: "heading"}, Name: drawText(t), Options: map[string]any{"level": 2.0, "pressed": false}}
		case kind == 1:
			link = locator.Link{Method: locator.Label, Arg: *drawText(t), Exact: rapid.Bool().Draw(t, "exact")}
		case kind == 2:
			link.HasText = drawText(t)
		case kind == 3 && i > 0:
			link = locator.Link{Method: locator.Nth, Index: rapid.IntRange(-1, 9).Draw(t, "index")}
		case kind == 4 && i > 0 && depth < 2:
			link = locator.Link{Method: locator.Filter, Has: drawChain(t, depth+1)}
		case kind == 5 && i > 0 && depth < 2:
			link = locator.Link{Method: locator.Or, Other: drawChain(t, depth+1)}
		}
		chain = append(chain, link)
	}
	return chain
}

func TestPrintedLocatorsParseBack(t *testing.T) {
	check(t, func(t *rapid.T) {
		chain := drawChain(t, 0)
		printer := locator.Printer{Quote: rapid.SampledFrom([]rune("'\"`")).Draw(t, "quote")}
		if parsed, err := ParseLocator("page." + printer.Chain(chain)); err != nil || parsed.String() != chain.String() {
			t.Fatalf("%s came back as %s, %v", printer.Chain(chain), parsed, err)
		}
	})
}

func TestAnEditChangesOnlyItsLocator(t *testing.T) {
	check(t, func(r *rapid.T) {
		use, with := drawChain(r, 2)[:1], drawChain(r, 0)
		printer := locator.Printer{Quote: rapid.SampledFrom([]rune(`'"`)).Draw(r, "quote")}
		head := rapid.SampledFrom([]string{"", "\ufeff", "// é\r\n"}).Draw(r, "head") + "const f = (page) => expect(page" + rapid.SampledFrom([]string{".", "\r\n\t."}).Draw(r, "dot")
		tail := ").toHaveText(" + printer.Text(use[0].Arg) + ")\n"
		f := open(t, "")
		f.write("a.ts", head+printer.Chain(use)+tail)
		use[0].Stack = []locator.Site{{File: "a.ts", Line: strings.Count(head, "\n") + 1, Column: 1}}
		rewrite, err := f.Plan(use, 0, 1, with)
		if use.String() == with.String() {
			return
		} else if err != nil {
			r.Fatal(err)
		}
		middle, sameHead := strings.CutPrefix(f.apply(rewrite.Edits), head)
		middle, sameTail := strings.CutSuffix(middle, tail)
		if parsed, err := ParseLocator(middle); !sameHead || !sameTail || err != nil || parsed.String() != with.String() {
			r.Fatalf("wanted %s, wrote %s (%v)", with, f.files["a.ts"], err)
		}
	})
}

var typed = map[string]string{
	`await page.getByRole("button", {name: "Pay", exact: true});`: "getByRole('button', { name: 'Pay', exact: true })",
	"\ufeff this.page\r\n  .locator(`li`).nth(-1)":                "locator('li').nth(-1)",
	"li:nth-child(2) > a.b":                                       "locator('li:nth-child(2) > a.b')",
	"//a[text()='x']":                                             `locator('//a[text()=\'x\']')`,
	"a.link:has(svg)":                                             "locator('a.link:has(svg)')",
	"'#pay'":                                                      "locator('#pay')",
}

var refused = []string{
	"", "page.evaluate('1')", "page.getByText(name)", "page.getByText(`${x}`)", "page.getByText('a').click()", "require('fs')",
	"page.getByText('a'); process.exit()", "page['getByText']('a')", "getByText('a'", "getByText('a', { force: true })", "first()",
	"getByRole('a', { ...x })", "getByRole(/a/)", "locator('')", "getByText('a', { exact: 'yes' })", "evil().getByText('a')",
	"locator('a').first(x)", "getByText('a', {}, run())", "getByText`a`", "locator('a')" + strings.Repeat(".first()", 40),
	"getByText(" + strings.Repeat("(", 2000), strings.Repeat("a", 5000),
	strings.Repeat("locator('a', { has: page.", 9) + "locator('b')" + strings.Repeat("})", 9),
}

func TestParseLocator(t *testing.T) {
	for text, want := range typed {
		if got, err := ParseLocator(text); err != nil || got.String() != want {
			t.Errorf("%s gave %s, %v", text, got, err)
		}
	}
	for _, text := range refused {
		if got, err := ParseLocator(text); err == nil {
			t.Errorf("%.80s gave %s", text, got)
		}
	}
}

func FuzzParseLocator(f *testing.F) {
	for text := range typed {
		f.Add(text)
	}
	for _, text := range refused {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chain, err := ParseLocator(text)
		if err != nil || len(chain.String()) > maxLocatorSize {
			return
		}
		if again, err := ParseLocator(chain.String()); err != nil || again.String() != chain.String() {
			t.Fatalf("%s came back as %s, %v", chain, again, err)
		}
	})
}

// FuzzSuite checks that no source, however broken, trips up the reading of it.
func FuzzSuite(f *testing.F) {
	f.Add(reachSuite)
	for _, c := range planCases {
		f.Add(c.source)
		f.Add(c.source[:len(c.source)*2/3])
	}
	f.Fuzz(func(t *testing.T, text string) {
		suite := open(t, "")
		suite.write("a.spec.ts", text)
		suite.Reach(nil)
		file, err := suite.suite.File("a.spec.ts")
		if err != nil {
			return
		}
		for n := range file.Root.All() {
			if link, err := suite.StaticLink(n); err == nil {
				suite.Copies(link)
				suite.Optional(link.Stack)
				if rewrite, err := suite.Plan(locator.Locator{link}, 0, 1, locator.Locator{locator.Select("#new")}); err == nil && rewrite.Edits[0].Base != syntax.Hash([]byte(text)) {
					t.Error("the edit is not based on the file")
				}
			}
		}
	})
}

func BenchmarkPlan(b *testing.B) {
	f := open(b, strings.Repeat("await page.getByText('Other').click()\n", 500)+"const pay = (n) => page.①locator(`#pay-${n}`)")
	use, with := f.use("locator('#pay-INV-1')"), f.chain("getByRole('button', { name: 'Pay INV-1' })")
	for b.Loop() {
		if _, err := f.Plan(use, 0, 1, with); err != nil {
			b.Fatal(err)
		}
	}
}
