package analyze

import (
	"context"
	"strings"
	"testing"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// healer answers with a fixed summary.
type healer struct {
	summary triage.Summary
	err     error
	asked   []string
}

func (h *healer) Heal(_ context.Context, _ string, tests []triage.Wanted) (triage.Summary, error) {
	h.asked = nil
	for _, test := range tests {
		h.asked = append(h.asked, test.Title)
	}
	return h.summary, h.err
}

type filer []Bug

func (f *filer) FileBug(_ context.Context, bug Bug) (string, error) {
	*f = append(*f, bug)
	return "https://github.example/issues/1", nil
}

func TestAnUnstableLocatorGoesToTheHealerEvenWhenItPasses(t *testing.T) {
	l, probe := newTimeline(t), &healer{}
	l.URL, l.Healer = "https://qa.example.com", probe
	renamed := failing("a one", noButton)
	renamed.Snapshot = "- textbox \"Password\" [ref=e2]: hunter22\n- textbox \"PIN\":\n  - /placeholder: PIN\n  - text: \"9876\"\n- button \"Pay today\""
	l.play("PFPF", renamed)
	probe.asked = nil
	a := l.play("P", renamed)
	equal(t, "locator", a.Flakes[0].Locator, &UnstableLocator{"getByRole('button', { name: 'Pay now' })", []string{`button "Pay today"`}})
	equal(t, "probed", probe.asked, []string{"one"})
	equal(t, "stored page", withoutValues(renamed.Snapshot), "- textbox \"Password\" [ref=e2]\n- textbox \"PIN\":\n  - /placeholder: PIN\n  - text\n- button \"Pay today\"")
}

func TestTheProbesVerdictsReplaceTheReports(t *testing.T) {
	rot, gone, drifted := failing("a rot", noButton), failing("a gone", strings.ReplaceAll(noButton, "Pay now", "Help")), failing("a drifted", wrongTotal)
	cypress := failing("c cypress", noButton)
	cypress.Framework = report.Cypress
	patch := store.Proposal{
		ID: "p1", Scope: "session", Status: store.Accepted, Proof: store.Proved, Verdict: store.Rot, Site: locator.Site{File: "pages/pay.ts", Line: 4},
		Locator: `page.getByRole("button", { name: "Pay now" })`, Tests: []store.TestRef{rot.TestRef},
		Candidates: []store.Candidate{{Locator: "locator('.pay > button')", Matches: 1, Confidence: 0.97, Edits: []store.Edit{{File: "pages/pay.ts"}}}},
	}
	l, bugs := newTimeline(t), &filer{}
	probe := &healer{summary: triage.Summary{
		Fixed:       []triage.Entry{{TestRef: rot.TestRef}, {TestRef: drifted.TestRef}},
		Regressions: []triage.Entry{{TestRef: gone.TestRef, Reason: "The Help button is gone."}},
		Proposals:   []store.Proposal{patch, {ID: "p2", Verdict: store.Regression}},
	}}
	l.URL, l.Healer, l.Bugs = "https://qa.example.com", probe, bugs
	tests := []report.Test{rot, gone, drifted, cypress, failing("a down", siteDown), passing("a fine")}

	a := l.next(tests...)
	equal(t, "probed", probe.asked, []string{"rot", "gone", "drifted"})
	equal(t, "classes", a.Results.ByClass, map[store.Class]int{store.ScriptError: 2, store.ProductBug: 1, store.Undecided: 1, store.Environment: 1})
	if len(*bugs) != 1 || (*bugs)[0].Title != "Product bug: gone" {
		t.Errorf("filed %+v", *bugs)
	}
	equal(t, "queue", a.Approvals, []approvals.Approval{{
		ID: "p1", Site: patch.Site, Confidence: 0.97, Verdict: store.Rot, Proved: true, Tests: patch.Tests,
		Old:   approvals.Selector{Locator: patch.Locator, Matches: "none", Stability: "high", RestsOn: "a role or label"},
		New:   approvals.Selector{Locator: "locator('.pay > button')", Matches: "one", Stability: "low", RestsOn: "styling or structure"},
		Edits: patch.Choice().Edits,
	}})
	equal(t, "queued once", len(l.next(tests...).Approvals), 1)
	equal(t, "the same bug again", (*bugs)[1].Fingerprint, (*bugs)[0].Fingerprint)

	probe.summary.Proposals[0].Verdict = store.Regression
	equal(t, "withdrawn once it would hide a bug", len(l.next(tests...).Approvals), 0)
	probe.summary.Proposals[0].Verdict = store.Rot

	patch.Scope, patch.Status = approvals.Scope(l.run.Suite), store.Rejected
	must(t, l.Store.SaveProposal(patch))
	equal(t, "a rejected patch is not offered again", len(l.next(tests...).Approvals), 0)
}
