package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// Repair is a step that went through a substituted locator.
type Repair struct {
	Step, OldStep int // indexes into the two trails; OldStep is -1 without a baseline
	Subject       string
	Was           string // the text of the baseline's element
	Firm          bool
	Echo          *Answer // set where only the page's answer can show that it is the same control
	Misspelt      bool
	Hovers        bool
	Typed         string // the text entered, if any
	Carried       bool   // that text was later sent or shown
}

// Run is a test that went green through repairs, beside the same test on the baseline.
type Run struct {
	Old, Now *baseline.Trail // Old is nil without a baseline
	Repairs  []Repair
	Entered  []string // all that the test typed or chose
	Keys     Keys
	// Without a baseline, these stand in for it.
	Diff    *fediff.Diff
	Actions []Action
	Ending  Answer // to the last action
	Visit   Answer // to all that the test did on its last page
	// Cost says how much is lost by holding a repair back. It may be nil.
	Cost func(repair int) int
}

// Effect is what a repaired step did.
type Effect struct {
	Evidence   string
	Objections []Objection
}

// Effects checks each repair of a run, since green alone proves little: many tests check too little to notice a control
// that was renamed and also broken.
func (run Run) Effects() []Effect {
	effects := make([]Effect, len(run.Repairs))
	var lapses []lapse
	for i, r := range run.Repairs {
		c := comparison{Run: run, Repair: r}
		switch {
		case !run.Now.Steps[r.Step].Acts:
		case run.Old != nil && r.OldStep >= 0:
			c.againstBaseline()
		default:
			c.alone()
		}
		effects[i], lapses = c.Effect, append(lapses, c.lapses...)
	}
	for _, t := range troubles(run.Old, run.Now) {
		at := len(run.Repairs) - 1
		for at > 0 && run.Repairs[at].Step > t.after {
			at--
		}
		switch r := run.Repairs[at]; {
		case r.Step == t.after:
			effects[at].Objections = append(effects[at].Objections, Objection{Broken, fmt.Sprintf("after %s, %s", doing(run.Now, r), t.text)})
		case r.Step < t.after:
			effects[at].Objections = append(effects[at].Objections, Objection{weightIf(run.Old != nil), "later in the test " + t.text})
		case run.Old != nil:
			effects[at].Objections = append(effects[at].Objections, Objection{Doubt, "earlier in the test " + t.text})
		}
	}
	// One objection keeps the test red. More would hold back edits that other tests need.
	if !slices.ContainsFunc(effects, func(e Effect) bool { return len(e.Objections) > 0 }) {
		if lapses = slices.Concat(lapses, run.otherWrites(), run.endingLapses(), run.unproved()); len(lapses) > 0 {
			at, objection := run.blame(slices.MaxFunc(lapses, func(a, b lapse) int { return cmp.Compare(a.Weight, b.Weight) }))
			effects[at].Objections = []Objection{objection}
		}
	}
	return effects
}

// lapse is something that went otherwise than on the baseline, and that any repair before it may have caused.
type lapse struct {
	Objection        // its text lacks a subject: "sends …"
	oldStep   int    // the action after which the baseline did it
	clue      string // words that may name the control at fault
}

// suspects returns the repaired actions that lead up to a step of the baseline, back to the write before it.
func (run Run) suspects(oldStep int) (repairs []int) {
	if run.Old == nil {
		return nil
	}
	settled := -1
	for _, sent := range run.Old.Requests {
		if run.isDeed(sent) && sent.After < oldStep {
			settled = sent.After
		}
	}
	for i, r := range run.Repairs {
		if run.Now.Steps[r.Step].Acts && settled < r.OldStep && r.OldStep <= oldStep {
			repairs = append(repairs, i)
		}
	}
	return repairs
}

// Needless is the cost of holding back a repair without which the test might pass too.
const Needless = math.MaxInt

// blame picks the repair to hold back for a lapse: the one that its clue names, or else the one that is missed least.
func (run Run) blame(l lapse) (int, Objection) {
	cost := func(i int) int {
		if run.Cost == nil {
			return 0
		}
		return run.Cost(i)
	}
	suspects := run.suspects(l.oldStep)
	if len(suspects) == 0 {
		l.Weight = Doubt // no repair can have caused it, so the PR may mean it
	}
	rank := func(i int) []int {
		named := words.Covers(words.Split(run.Repairs[i].Subject), words.SplitName(l.clue)) > 0
		unless := func(preferred bool) int { return int(match.OneIf(!preferred)) }
		return []int{unless(cost(i) != Needless), unless(slices.Contains(suspects, i)), unless(named), cost(i), -i}
	}
	at := 0
	for i := range run.Repairs {
		if slices.Compare(rank(i), rank(at)) < 0 {
			at = i
		}
	}
	subject := "the test"
	if r := run.Repairs[at]; r.OldStep == l.oldStep && r.OldStep >= 0 {
		subject = doing(run.Now, r)
	} else if slices.Contains(suspects, at) {
		subject = "after " + doing(run.Now, r) + ", the test"
	}
	return at, Objection{l.Weight, subject + " " + l.Text}
}

// Awaited reports whether the run has yet to send a write or start a download that the baseline did.
func (run Run) Awaited() bool {
	if run.Old == nil {
		return false
	}
	return slices.ContainsFunc(run.Old.Requests, func(sent *baseline.Request) bool { return run.isDeed(sent) && len(since(run.Now, -1, sent)) == 0 }) ||
		slices.ContainsFunc(run.Repairs, func(r Repair) bool {
			if r.OldStep < 0 {
				return false
			}
			unsent := func(sent *baseline.Request) bool { return sent.Write && len(since(run.Now, r.Step, sent)) == 0 }
			return slices.ContainsFunc(aftermathOf(run.Old, r.OldStep).requests, unsent) || run.Old.Steps[r.OldStep].Download != "" && run.Now.Steps[r.Step].Download == ""
		})
}
