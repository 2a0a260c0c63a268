package mend

import (
	"fmt"
	"testing"

	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
)

func TestShardsSettleOnOneEditOrOnNone(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"pages.js": "exports.buy = (page) => page.getByTestId('buy');\n"})
	use := locator.Locator{locator.By(locator.TestID, "buy")}
	use[0].Stack = []locator.Site{{File: "pages.js", Line: 1, Column: 30}}
	rot := func(ids ...string) store.Proposal {
		p := store.Proposal{ID: "buy", Verdict: store.Rot, Status: store.Accepted, Proof: store.Proved}
		for _, id := range ids {
			p.Candidates = append(p.Candidates, store.Candidate{
				Source: store.FromDarn, Use: use, Span: [2]int{0, 1}, With: locator.Locator{locator.By(locator.TestID, id)},
				Edits: []store.Edit{{File: "pages.js", New: "not what the locator says"}},
			})
		}
		return p
	}
	changed := func(p store.Proposal, change func(*store.Proposal)) store.Proposal {
		change(&p)
		return p
	}
	for name, c := range map[string]struct {
		found []store.Proposal
		want  string // the edit in force, and for each shard whether its results stand
	}{
		"agreed":           {[]store.Proposal{rot("a", "b"), rot("a")}, "[getByTestId('a')] [true true]"},
		"listed by all":    {[]store.Proposal{rot("a", "c"), rot("b", "c"), rot("c")}, "[getByTestId('c')] [false false true]"},
		"nothing shared":   {[]store.Proposal{rot("b"), rot("a")}, "[getByTestId('b')] [true false]"},
		"failed its proof": {[]store.Proposal{rot("a", "b"), changed(rot("a", "b"), func(p *store.Proposal) { p.Chosen = 1 })}, "[getByTestId('b')] [false true]"},
		"withheld":         {[]store.Proposal{rot("a"), changed(rot("a"), func(p *store.Proposal) { p.Verdict = store.Regression })}, "[] [true true]"},
		"doubted":          {[]store.Proposal{rot("a"), changed(rot("b"), func(p *store.Proposal) { p.Verdict = store.Doubtful })}, "[] [true true]"},
		"disproved":        {[]store.Proposal{rot("a"), changed(rot("a"), func(p *store.Proposal) { p.Proof = store.Disproved })}, "[] [true true]"},
		"rejected":         {[]store.Proposal{rot("a"), changed(rot("a"), func(p *store.Proposal) { p.Status, p.Author = store.Rejected, "kim" })}, "[] [true true]"},
		"held a secret":    {[]store.Proposal{changed(rot("a"), func(p *store.Proposal) { p.Candidates[0].Use = nil })}, "[] [false]"},
	} {
		m := New(Options{Source: source.Open(dir, nil), Changed: func(store.Proposal) {}})
		stands, edits := m.Adopt(c.found), []string{}
		for _, p := range m.Active() {
			text, err := source.ApplyEdits([]byte(testkit.ReadFile(t, dir, "pages.js")), p.Choice().Edits)
			if err != nil || p.Proof != store.Unproved {
				t.Fatalf("%s: %v, with the proof %q", name, err, p.Proof)
			}
			edits = append(edits, string(text[len("exports.buy = (page) => page."):len(text)-2]))
		}
		if got := fmt.Sprint(edits, stands); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
