package verdict

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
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

// news returns the texts that an action brought up, and not those of a control that only changed its label.
func news(before *page.Snapshot, after ...*page.Snapshot) (all []string) {
	shown := textsOf(before)
	for _, later := range after {
		for _, e := range textsOf(later).all {
			relabelled := operable(e) && slices.ContainsFunc(before.ByID(e.ID), func(then *page.Element) bool { return then.Is(page.Visible) && then.Tag == e.Tag })
			if shown.count[e.Own] == 0 && !relabelled && len(telling(e.Own)) > 0 {
				all, shown.count[e.Own] = append(all, e.Own), 1
			}
		}
	}
	return all
}

// bringsNews reports whether on the baseline the step brought up enough to know its control by.
func (scene Scene) bringsNews() bool {
	if scene.Before == nil || scene.Later == nil {
		return false
	}
	later := scene.Later()
	return later != nil && later.URL == scene.Before.Page.URL && len(telling(news(scene.Before.Page, later)...)) > 2
}

// echoed returns a text that the action brought up, if it brought up most of what it did on the baseline.
func (a Answer) echoed() string {
	if !a.complete() {
		return ""
	}
	was, is := telling(news(a.OldBefore, a.OldAfter)...), news(a.Before, a.After...)
	if len(is) == 0 || words.Covers(telling(is...), was) < 0.75 || words.Covers(was, telling(is...)) < 0.5 {
		return ""
	}
	return is[0]
}

// EndsOtherwise reports whether the page has yet to answer the last action as the baseline's did.
func (run Run) EndsOtherwise() bool { return len(run.endingLapses()) > 0 }

// endingLapses compares the answers to the last action. Later steps vouch for the others. This one is checked by the
// test's last assertions alone, which may be content with any toast or any list.
func (run Run) endingLapses() (lapses []lapse) {
	e := run.Ending
	if !e.complete() || len(run.suspects(e.OldStep)) == 0 {
		return nil
	}
	c := change{textsOf(e.OldBefore), textsOf(e.OldAfter), textsOf(e.Before), textsOf(e.After[len(e.After)-1])}
	objections := []Objection{c.otherEntries(), c.otherOrder(), c.otherFigure()}
	// The same write is better evidence than any message about it.
	if !slices.ContainsFunc(aftermathOf(run.Old, e.OldStep).requests, run.isDeed) {
		objections = append(objections, run.otherNews())
	}
	for _, objection := range objections {
		if objection.Text != "" {
			lapses = append(lapses, lapse{objection, e.OldStep, ""})
		}
	}
	return lapses
}

// texts are those that a page shows, in order.
type texts struct {
	all   []*page.Element
	count map[string]int
}

// passing texts differ with the moment at which a page is seen.
var passing = regexp.MustCompile(`(?i)\d:\d\d|\d ?(%|ms\b|s\b|sec)|\bago\b|\.\.\.$|…$|^(loading|saving|processing|please wait)`)

func textsOf(snapshot *page.Snapshot) texts {
	t := texts{count: map[string]int{}}
	for i := 0; i < len(snapshot.Elements); i++ {
		e := snapshot.Elements[i]
		forScreenReaders := e.Box[2] == 1 && e.Box[3] == 1
		switch {
		case forScreenReaders || e.Role == "tooltip":
			i = e.End - 1
		case e.Is(page.Visible) && e.Own != "" && !e.Is(page.Editable) && !passing.MatchString(e.Own):
			t.all = append(t.all, e)
			t.count[e.Own]++
		}
	}
	return t
}

// change is what an action did to the texts of the page, on the baseline and now. Only what was alike before the action
// is compared after it, which leaves out all that the new version has reworded.
type change struct{ oldBefore, oldAfter, before, after texts }

func (c change) wasAlike(text string) bool {
	return len(text) > 2 && c.oldBefore.count[text] == 1 && c.before.count[text] == 1
}

// otherEntries objects to a list from which other entries go than on the baseline.
func (c change) otherEntries() Objection {
	var stays, goes *page.Element
	shrank := false
	for _, e := range c.oldBefore.all {
		went, gone := c.oldAfter.count[e.Own] == 0, c.after.count[e.Own] == 0
		if !went && !gone || went && gone && shrank || !c.wasAlike(e.Own) || !inList(e) {
			continue
		}
		shrank = shrank || went
		if went && !gone {
			stays = cmp.Or(stays, e)
		} else if !went {
			goes = cmp.Or(goes, e)
		}
	}
	switch {
	case stays != nil:
		return Objection{Broken, fmt.Sprintf("leaves %s in the list, and on the baseline it went", page.Quote(stays.Own))}
	case goes != nil && shrank: // else the baseline may have been seen too early
		return Objection{Broken, fmt.Sprintf("takes %s off the list, and on the baseline it stayed", page.Quote(goes.Own))}
	}
	return Objection{}
}

// inList reports a text of a row or card. The entries of a menu, and a dialog's, go when it closes.
func inList(e *page.Element) bool {
	if e.Closest("menu", "listbox", "dialog", "alertdialog", "navigation", "columnheader") != nil {
		return false
	}
	if record := match.Record(e); record != nil {
		return record.Role != "listitem" || !operable(e)
	}
	for at := range e.Upwards() {
		if e.Depth-at.Depth < 4 && len(at.Classes()) > 0 && len(at.Kids) > 1 && len(match.Series(at)) > 2 && !operable(at) {
			return true
		}
	}
	return false
}

// otherOrder objects to entries that the action sorts otherwise than on the baseline.
func (c change) otherOrder() Objection {
	order := func(t texts) (all []string) {
		for _, e := range t.all {
			if c.wasAlike(e.Own) && c.oldAfter.count[e.Own] == 1 && c.after.count[e.Own] == 1 && match.Record(e) != nil {
				all = append(all, e.Own)
			}
		}
		return all
	}
	start, was, is := order(c.oldBefore), order(c.oldAfter), order(c.after)
	if !slices.Equal(start, order(c.before)) || slices.Equal(start, was) || len(was) == 0 || len(is) == 0 || was[0] == is[0] && was[len(was)-1] == is[len(is)-1] && !slices.Equal(start, is) {
		return Objection{} // in between, equal entries may fall either way
	}
	for i := range min(len(was), len(is)) {
		if was[i] != is[i] {
			return Objection{Doubt, fmt.Sprintf("puts %s where the baseline put %s", page.Quote(is[i]), page.Quote(was[i]))}
		}
	}
	return Objection{}
}

// figures returns the short numbers of a page by the words around them, where those occur once.
func (t texts) figures() map[string]string {
	all := map[string]string{}
	for _, e := range t.all {
		text := e.Own
		if len(words.Split(baseline.Mask(text))) == 0 && e.Up != nil {
			text = e.Up.Text
		}
		if key := baseline.Mask(text); key != text && len(text) < 80 && len(words.Split(key)) > 0 {
			if _, twice := all[key]; twice && all[key] != text {
				text = ""
			}
			all[key] = text
		}
	}
	return all
}

// otherFigure objects to a count or a sum that starts as on the baseline, and ends otherwise.
func (c change) otherFigure() Objection {
	start, was, same, is := c.oldBefore.figures(), c.oldAfter.figures(), c.before.figures(), c.after.figures()
	var first string
	for key, text := range start {
		if text != "" && same[key] == text && was[key] != "" && was[key] != text && is[key] != "" && is[key] != was[key] && (first == "" || key < first) {
			first = key
		}
	}
	if first == "" {
		return Objection{}
	}
	return Objection{Broken, fmt.Sprintf("leads to %s, and on the baseline it led to %s", page.Quote(is[first]), page.Quote(was[first]))}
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
	// What a later step was mended for has been through the guards.
	expected := slices.DeleteFunc(news(e.OldBefore, e.OldAfter), func(text string) bool {
		return slices.ContainsFunc(run.Repairs, func(r Repair) bool { return r.OldStep > e.OldStep && strings.Contains(r.Was, text) })
	})
	brought, missed := news(e.Before, e.After...), slices.DeleteFunc(slices.Clone(expected), func(text string) bool { return shown[text] })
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
