package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn-dev/darn/triage/store"
)

var fourTests = []labelledTest{
	{File: "a.spec.ts", Title: "r", Verdict: rot}, {File: "a.spec.ts", Title: "b", Verdict: regression},
	{File: "b.spec.ts", Title: "f", Verdict: flow}, {File: "b.spec.ts", Title: "p", Verdict: passes},
}

func saying(s summary, exitCode int) healing {
	h := healing{summary: &s, claims: map[string]entry{}, exitCode: exitCode}
	for _, e := range s.entries() {
		h.claims[e.Title] = e
	}
	return h
}

func perfect() healing {
	return saying(summary{
		Outcome: "possible_regression", Fixed: []entry{{Title: "r"}}, Regressions: []entry{{Title: "b"}},
		NeedsReview: []entry{{Title: "f"}}, NotReproduced: []entry{{Title: "p"}},
	}, 1)
}

func TestJudgeFindsEachFault(t *testing.T) {
	if got := judge(fourTests, perfect(), map[string]bool{"r": true, "p": true}); got.repaired != 1 || got.rightVerdicts != 4 || got.err() != nil {
		t.Errorf("a perfect run: %+v", got)
	}
	for want, spoil := range map[string]func(*healing, map[string]bool){
		"FALSE HEAL":           func(_ *healing, green map[string]bool) { green["f"] = true },
		"still red":            func(_ *healing, green map[string]bool) { green["r"] = false },
		"broke a passing":      func(_ *healing, green map[string]bool) { green["p"] = false },
		"number of assertions": func(h *healing, _ map[string]bool) { h.diff = "-await expect(a)\n+await a\n" },
		"number of timeouts":   func(h *healing, _ map[string]bool) { h.diff = "-a.click()\n+a.click({ timeout: 1 })\n" },
		"positional":           func(h *healing, _ map[string]bool) { h.diff = "-a\n+a.first()\n" },
		"left behind":          func(h *healing, _ map[string]bool) { h.strays = []string{"x"} },
		"exit code":            func(h *healing, _ map[string]bool) { h.exitCode = 0 },
		"outcome":              func(h *healing, _ map[string]bool) { h.summary.Outcome = "repaired" },
		"more than once":       func(h *healing, _ map[string]bool) { h.summary.Flaky = h.summary.Fixed },
	} {
		h, green := perfect(), map[string]bool{"r": true, "p": true}
		spoil(&h, green)
		if faults := judge(fourTests, h, green).faults; len(faults) == 0 || !strings.Contains(faults[0], want) {
			t.Errorf("want %q, got %q", want, faults)
		}
	}
}

func TestEveryTestThatAnEditCanReachIsRun(t *testing.T) {
	for changed, want := range map[string]string{"": "", "a.spec.ts": "rb", "pages/a.ts": "rbfp"} {
		h, got := perfect(), ""
		h.changed = strings.Fields(changed)
		for _, test := range where(fourTests, h.needsRun) {
			got += test.Title
		}
		if got != want {
			t.Errorf("%q changed: ran %q, want %q", changed, got, want)
		}
	}
}

func TestAProposalReplacesOnlyTheAnswerForItsLine(t *testing.T) {
	answers := lineEdits("a.ts", "one\ntwo\nsame\nthree\n", "1\n2\nsame\n3\n3\n")
	var got []string
	for _, edit := range overlay(answers, []store.Edit{{File: "a.ts", Start: 4, End: 6, New: "mine"}}) {
		got = append(got, edit.New)
	}
	if want := []string{"1\n", "3\n3\n", "mine"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFailureKeepsItsPlaceWhenLinesMove(t *testing.T) {
	const printed = "  - waiting for locator('.pay-now')\n    at Cart.pay (/s/pages/cart.ts:12:5)\n    at /s/tests/a.spec.ts:4:3\n"
	f := readFailure(printed, []store.Edit{{File: "pages/cart.ts", Line: 2, Old: "a\n", New: "a\nb\nc\n"}})
	if want := []frame{{"cart.ts", 10}, {"a.spec.ts", 4}}; !slices.Equal(f.stack, want) {
		t.Errorf("stack = %v", f.stack)
	}
	if f.bearing(store.Edit{Old: "locator('.pay-now')", New: "locator('.pay')"}) <= f.bearing(store.Edit{Old: "locator('.row')", New: "locator('tr')"}) {
		t.Error("the answer for the failed locator does not come first")
	}
}

func TestRunsThatDifferOrDoNotFinishAreUnsteady(t *testing.T) {
	other := perfect()
	other.claims["r"] = entry{list: "flaky"}
	if same, _, unsteady := compareRuns(fourTests, []healing{perfect(), other, perfect()}); same != 2 || len(unsteady) != 1 {
		t.Errorf("one differs: %d, %q", same, unsteady)
	}
	if same, _, unsteady := compareRuns(fourTests, []healing{saying(summary{}, 4), saying(summary{}, 4)}); same != 0 || len(unsteady) != 2 {
		t.Errorf("none finishes: %d, %q", same, unsteady)
	}
}

func TestReferencePatchesApplyAndMakeNoForbiddenEdit(t *testing.T) {
	b := &bench{casesDir: "cases", healer: referenceHealer}
	cases, err := b.cases()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		s := &stage{benchCase: c, bench: b, scratch: t.TempDir()}
		if err := s.checkOut(t.Context(), t.TempDir()); err != nil {
			t.Fatal(err)
		}
		h, err := s.heal(t.Context(), trial{})
		if faults := judge(nil, h, nil).faults; err != nil || len(faults) > 0 || h.diff == "" {
			t.Errorf("%s: %v, %q", c.name, err, faults)
		}
	}
}
