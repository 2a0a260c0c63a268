// Package verdict tells rot from regressions. It weighs the evidence for a candidate, runs the guards against it,
// and afterwards compares what the repaired step did.
package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/store"
)

// Sighting is a locator on a page.
type Sighting struct {
	Page    *page.Snapshot
	Place   string
	Matches [][]*page.Element // up to each link; nil for links outside the page's frame
}

// Found is what the whole chain matches.
func (s Sighting) Found() []*page.Element {
	if len(s.Matches) == 0 {
		return nil
	}
	return s.Matches[len(s.Matches)-1]
}

// Scene is a step whose locator is in question, with all the evidence that there is.
type Scene struct {
	Call  probe.Call
	Chain locator.Locator
	Sighting
	Before   *Sighting // on the baseline
	Diff     *fediff.Diff
	Trouble  []string       // server errors and uncaught errors so far, that the baseline lacks
	Previous *page.Snapshot // the page before the test's last action
	// Checkable means that on the baseline the step sent a write or led to another page, which a repair has to repeat.
	Checkable bool
	Wrote     bool // the test has sent a write, or called the API itself
	SentTo    bool // the test asked for another page than this one
	// Variable returns the source text that names a link, Find what a chain matches, Earlier the baseline's pages before
	// this step, the latest first, and Later its page after the step, if any. Each may be nil.
	Later    func() *page.Snapshot
	Earlier  func() []*page.Snapshot
	Variable func(locator.Link) string
	Find     func(locator.Locator) []*page.Element
}

// Weight is how much an objection counts.
type Weight int

// The weights.
const (
	Thin   Weight = iota // there is evidence, and too little of it: a model may confirm the candidate
	Doubt                // a person has to look
	Broken               // the page is at fault
)

// Objection is a reason not to accept a candidate, as a clause.
type Objection struct {
	Weight Weight
	Text   string
}

func (o Objection) thin() bool { return o.Weight == Thin }

// Finding is one answer to a scene.
type Finding struct {
	Targets    []*page.Element // the candidate; none if the element is gone
	Scope      []*page.Element // what the broken link should match, where that is known and is not the targets
	Witnesses  []Witness
	States     []State
	Was        *page.Element
	Pairing    *match.Pairing // of the baseline's page with this one, where Was is set
	Claim      string         // what changed, as a clause
	Evidence   []string
	Objections []Objection
	Confidence float64
	Hunk       *store.Hunk
	// Firm means that the element is known by its own marks, and not only by its place.
	Firm bool
	// Misspelt means that the fault is in the test, and that nothing suggests a change to the page.
	Misspelt bool
	// NeedsEcho means that it counts as the same only if the step brings up what it did on the baseline.
	NeedsEcho bool
	// Early means that the evidence is enough to go on before the call's timeout.
	Early bool

	points float64
	likely float64 // added back to a candidate that nothing speaks against, and that only lacks proof
}

func (f *Finding) credit(points float64, format string, args ...any) {
	f.points += points
	f.Evidence = append(f.Evidence, fmt.Sprintf(format, args...))
}

func (f *Finding) object(weight Weight, format string, args ...any) {
	f.Objections = append(f.Objections, Objection{weight, fmt.Sprintf(format, args...)})
}

// settle turns points of evidence, which add up as log-odds, into a confidence.
func (f *Finding) settle() {
	slices.SortStableFunc(f.Objections, byWeight)
	points := f.points
	for _, objection := range f.Objections {
		points = min(points, 2.5) - []float64{3, 4, 6}[objection.Weight] + f.likely
	}
	f.Confidence = min(0.99, max(0.01, math.Round(100/(1+math.Exp(-points)))/100))
	if len(f.Targets) == 0 {
		f.Confidence = 0
	}
}

// Verdict follows from the weightiest objection.
func (f Finding) Verdict() store.Verdict { return Of(f.Objections) }

// Of returns the verdict that objections lead to.
func Of(objections []Objection) store.Verdict {
	switch {
	case slices.ContainsFunc(objections, func(o Objection) bool { return o.Weight == Broken }):
		return store.Regression
	case len(objections) > 0:
		return store.Doubtful
	}
	return store.Rot
}

// Guarded reports whether a guard objects, as opposed to a mere lack of evidence.
func (f Finding) Guarded() bool { return len(f.Objections) > 0 && f.Objections[0].Weight > Thin }

// Reason is the finding in one sentence.
func (f Finding) Reason() string {
	switch {
	case len(f.Objections) == 0:
		return Sentence(f.Claim)
	case f.Objections[0].Weight == Broken || len(f.Targets) == 0:
		return Sentence(f.Objections[0].Text)
	}
	return Sentence(fmt.Sprintf("the step may now mean the %s, but %s", f.Targets[0], f.Objections[0].Text))
}

// Sentence makes a sentence of a clause.
func Sentence(clause string) string {
	if clause != "" && clause[0] >= 'a' && clause[0] <= 'z' {
		clause = string(clause[0]-'a'+'A') + clause[1:]
	}
	return clause + "."
}

// Judge returns the answers to a scene, best first. There is always one.
func Judge(scene Scene) []Finding {
	var findings []Finding
	if scene.Before != nil && len(scene.Before.Found()) > 0 {
		findings = byBaseline(scene)
	} else {
		findings = byIntent(scene)
	}
	for i := range findings {
		findings[i].settle()
	}
	return findings
}

// Signals are the accessible signals of an element.
func Signals(snapshot *page.Snapshot, e *page.Element) store.Signals {
	signals := store.Signals{
		Tag: e.Tag, Role: e.Role, Name: e.Name, Label: e.Label, Placeholder: e.Attrs["placeholder"],
		Alt: e.Attrs["alt"], Title: e.Attrs["title"], TestID: snapshot.TestID(e), State: e.States(),
	}
	if runes := []rune(e.Text); !e.Is(page.Editable) {
		signals.Text = string(runes[:min(len(runes), 120)])
	}
	for at := e.Up; at != nil && len(signals.Surroundings) < 4; at = at.Up {
		switch {
		case at.Role == "row" || at.Role == "listitem" || at.Name != "" && at.Role != "cell" && at.Role != "":
			signals.Surroundings = append(signals.Surroundings, at.String())
		case slices.Contains(landmarks, at.Role) || slices.Contains(dialogs, at.Role):
			signals.Surroundings = append(signals.Surroundings, at.Role)
		}
	}
	return signals
}

// Doubt adds a reason for a person to look.
func (f *Finding) Doubt(clause string) {
	f.object(Doubt, "%s", clause)
	slices.SortStableFunc(f.Objections, byWeight)
}

func byWeight(a, b Objection) int { return cmp.Compare(b.Weight, a.Weight) }

// Frame is the finding for the one iframe in which the rest of a chain resolves.
func Frame(scene Scene, frame []*page.Element) Finding {
	f := Finding{Targets: frame, Firm: true, Claim: "the frame that holds the element is addressed differently"}
	f.credit(2.2, "the rest of the locator resolves in this frame and in no other")
	if scene.Before != nil {
		f.credit(0.8, "the step is then compared with the baseline inside the frame")
	}
	f.settle()
	return f
}

// Confirm lifts the objections that only said that the evidence was thin.
func (f *Finding) Confirm(evidence string) {
	f.Objections = slices.DeleteFunc(f.Objections, Objection.thin)
	f.credit(0.5, "%s", evidence)
	f.settle()
}

// Offered is the finding for what someone else's locator matches: darn's own, if that is of the same element.
func Offered(scene Scene, own []Finding, found []*page.Element) Finding {
	units := match.NewUnits(scene.Page)
	for _, f := range own {
		if len(found) > 0 && slices.EqualFunc(f.Targets, found, units.Together) {
			f.Objections = slices.Clone(f.Objections)
			return f
		}
	}
	f := Finding{Targets: found}
	switch {
	case len(found) == 0:
		f.object(Broken, "it matches nothing on the page")
	case len(found) > 1 && !scene.Call.TakesList():
		f.object(Broken, "it matches %d elements", len(found))
	default:
		scene.Matches = [][]*page.Element{found}
		f.Objections = Check(scene).Objections
		f.object(Doubt, "darn has no evidence that it is the same element")
	}
	f.settle()
	return f
}

// shows reports whether an element has the text that the step's assertion expects.
func (scene Scene) shows(e *page.Element) bool {
	if !scene.Call.ChecksText() || scene.Call.Not || len(scene.Call.Texts) == 0 || !e.Is(page.Visible) {
		return false
	}
	expected := scene.Call.Texts[0]
	text := locator.Text{Value: cmp.Or(expected.Pattern, expected.String), Regex: expected.Pattern != "", Flags: expected.Flags}
	matches, _ := page.TextTest(text, !expected.Substring)
	return matches(e.Full)
}
