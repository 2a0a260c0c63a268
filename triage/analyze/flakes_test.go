package analyze

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// play runs one test through results: Pass, Fail, pass on Retry, Outage, Skipped.
func (l *timeline) play(results string, failure report.Test) (a *Analysis) {
	for _, result := range results {
		test := failure
		switch result {
		case 'P':
			test = passing("a one")
		case 'R':
			test.Status = report.Flaky
		case 'O':
			test.Error = siteDown
		case 'S':
			test.Status, test.Attempts = report.Skipped, 0
		}
		a = l.next(test)
	}
	return a
}

func TestStability(t *testing.T) {
	for results, want := range map[string]float64{
		"PPPPP": 1, "PPPFF": 1, "FFFFF": 1, "FFPPP": 1, "PFFPP": 1, "POPOP": 1, "PSPSP": 1, "RFRPPPPP": 1, "S": 1,
		"PPRPP": 0.8, "PRPRP": 0.6, "PFPFP": 0.6, "PPFPF": 0.6, "FPFPF": 0.4, "RRRRR": 0, "RP": 0.5,
	} {
		got := Flake{Score: 1}
		if flakes := newTimeline(t).play(results, failing("a one", wrongTotal)).Flakes; len(flakes) > 0 {
			got = flakes[0]
		}
		equal(t, results, got.Score, want)
		equal(t, results+" is unstable", got.Unstable, want < 0.75)
	}
	unchanged := []store.PastResult{{Status: report.Passed}, {Status: report.Failed}, {Status: report.Passed}, {Status: report.Passed}}
	equal(t, "a failure that went away with no change", stability(unchanged, nil), 0.75)

	l := newTimeline(t)
	l.Settings.Window, l.Settings.Threshold = 10, 0.95
	flake := l.play("RPPPPPPPPP", failing("a one", wrongTotal)).Flakes[0]
	equal(t, "other settings", fmt.Sprint(flake.Score, flake.Unstable), "0.9 true")
}

func TestAFlakyHistoryHidesNoBug(t *testing.T) {
	l := newTimeline(t)
	a := l.play("PFPF", failing("a one", noButton))
	equal(t, "the usual failure", a.Results.Failures[0].Class, store.Flake)
	equal(t, "still raises an alert", alertsOf(a), []string{"newly_failing one"})
	equal(t, "one that lasts", l.play("F", failing("a one", noButton)).Results.Failures[0].Class, store.Undecided)
	equal(t, "another failure", l.play("PF", failing("a one", wrongTotal)).Results.Failures[0].Class, store.ProductBug)
}

func TestUnstableLocators(t *testing.T) {
	const button = "getByRole('button', { name: 'Pay now' })"
	for _, c := range []struct{ locator, page, want string }{
		{button, "- button \"Help\"\n- button \"Pay today\" [ref=e3]", `button "Pay today"`},
		{button, `- button "Checkout"`, `button "Checkout"`},
		{button, `- link "Pay now"`, `link "Pay now"`},
		{"getByRole('dialog').locator('#pay-btn')", `- button "Pay"`, `button "Pay"`},
		{button, "- heading \"Pay now\"\n- paragraph: Loading", ""},
		{button, `- button "Pay now"`, ""},
	} {
		got := standIns(store.Snapshot{Locator: c.locator, Page: c.page})
		equal(t, c.page, strings.Join(got, ", "), c.want)
	}
}
