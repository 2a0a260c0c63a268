package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/words"
)

// Answer is the page around an action, on the baseline and now.
type Answer struct {
	OldStep             int
	OldBefore, OldAfter *page.Snapshot
	Before              *page.Snapshot
	After               []*page.Snapshot // each look since, as a toast goes again
}

func (a Answer) complete() bool {
	return a.OldBefore != nil && a.OldAfter != nil && a.Before != nil && len(a.After) > 0 && a.OldBefore.URL == a.OldAfter.URL
}

func (a Answer) change() change {
	return change{textsOf(a.OldBefore), textsOf(a.OldAfter), textsOf(a.Before), textsOf(a.After[len(a.After)-1])}
}

// news returns the elements whose texts an action brought up.
func news(before *page.Snapshot, after ...*page.Snapshot) (all []*page.Element) {
	shown := textsOf(before)
	for _, later := range after {
		for _, e := range textsOf(later).all {
			if shown.count[e.Own] == 0 && len(telling(e.Own)) > 0 {
				all, shown.count[e.Own] = append(all, e), 1
			}
		}
	}
	return all
}

func owns(elements []*page.Element) []string {
	texts := make([]string, len(elements))
	for i, e := range elements {
		texts[i] = e.Own
	}
	return texts
}

// bringsNews reports whether on the baseline the step changed enough to know its control by. That something went is not
// enough: any button closes a banner.
func (scene Scene) bringsNews() bool {
	if scene.Before == nil || scene.Later == nil {
		return false
	}
	later := scene.Later()
	if later == nil || later.URL != scene.Before.Page.URL {
		return false
	}
	came, went := telling(owns(news(scene.Before.Page, later))...), telling(owns(news(later, scene.Before.Page))...)
	return len(came) > 0 && len(came)+len(went) > 2
}

// echoed returns a text that the action brought up, if it changed the page as it did on the baseline.
func (a Answer) echoed() string {
	if !a.complete() || len(a.change().objections()) > 0 {
		return ""
	}
	was, is := telling(owns(news(a.OldBefore, a.OldAfter))...), owns(news(a.Before, a.After...))
	if len(is) == 0 || words.Covers(telling(is...), was) < 0.75 || words.Covers(was, telling(is...)) < 0.5 {
		return ""
	}
	return is[0]
}

// EndsOtherwise reports whether the page has yet to end up as the baseline's did.
func (run Run) EndsOtherwise() bool { return len(run.endingLapses()) > 0 }

// endingLapses compares how the two runs leave their last page. The test's last assertions may be content with any toast,
// any list or any row.
func (run Run) endingLapses() (lapses []lapse) {
	e := run.Ending
	if !e.complete() || len(run.suspects(e.OldStep)) == 0 {
		return nil
	}
	objections := e.change().objections()
	if run.Visit.complete() && run.Visit.OldStep != e.OldStep {
		objections = append(objections, run.Visit.change().objections()...)
	}
	// The same write is better evidence than any message about it.
	if other := run.otherNews(); other.Text != "" && !slices.ContainsFunc(aftermathOf(run.Old, e.OldStep).requests, run.isDeed) {
		objections = append(objections, other)
	}
	for _, objection := range objections {
		lapses = append(lapses, lapse{objection, e.OldStep, ""})
	}
	return lapses
}

// otherNews objects to an action that brings up something else than on the baseline, as a handler of another control would.
func (run Run) otherNews() Objection {
	e := run.Ending
	shown := map[string]bool{}
	for _, snapshot := range e.After {
		for _, part := range snapshot.Elements {
			for _, text := range []string{part.Own, part.Label, part.Attrs["placeholder"], part.Attrs["title"]} {
				shown[text] = shown[text] || part.Is(page.Visible)
			}
		}
	}
	// A toggle may show its state in other ways, and what a later step was mended for has been through the guards.
	expected := owns(slices.DeleteFunc(news(e.OldBefore, e.OldAfter), func(part *page.Element) bool {
		relabelled := operable(part) && slices.ContainsFunc(e.OldBefore.ByID(part.ID), func(then *page.Element) bool { return then.Is(page.Visible) })
		return relabelled || part.Speck() || slices.ContainsFunc(run.Repairs, func(r Repair) bool { return r.OldStep > e.OldStep && strings.Contains(r.Was, part.Own) })
	}))
	brought, missed := owns(news(e.Before, e.After...)), slices.DeleteFunc(slices.Clone(expected), func(text string) bool { return shown[text] })
	if len(missed) == 0 {
		return Objection{}
	}
	instead := func(weight Weight, is, was string) Objection {
		return Objection{weight, fmt.Sprintf("brings up %s, and on the baseline it brought up %s", page.Quote(is), page.Quote(was))}
	}
	const message = 3 // texts at most
	for _, was := range missed {
		for _, is := range brought {
			if len(expected) > message || words.Likeness(words.Split(was), words.Split(is)) < 0.3 || slices.Contains(expected, is) {
				continue
			}
			switch change, _, _ := words.Compare(was, is); change {
			case words.Opposite, words.Garbled:
				return instead(Broken, is, was)
			case words.OtherStatus, words.Swapped:
				return instead(Doubt, is, was)
			default:
			}
		}
	}
	switch met := words.Covers(telling(slices.Concat(brought, words.Without(expected, missed))...), telling(expected...)); {
	case met > 1.0/3:
		return Objection{}
	case len(brought) > 0:
		return instead(Doubt, brought[0], missed[0])
	}
	return Objection{Doubt, "no longer brings up " + page.Quote(missed[0])}
}

// telling returns the first words of texts that say something, without numbers and abbreviations.
func telling(texts ...string) []string {
	const most = 300
	all := slices.DeleteFunc(words.Split(strings.Join(texts, " ")), func(word string) bool { return len(word) < 3 || words.Numeric(word) })
	return all[:min(len(all), most)]
}
