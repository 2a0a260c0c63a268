package verdict

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// texts are those that a page shows, in order.
type texts struct {
	page   *page.Snapshot
	clocks []*page.Element // times, such as a player's
	all    []*page.Element
	count  map[string]int
}

// passing texts differ with the moment at which a page is seen.
var passing = regexp.MustCompile(`(?i)\d:\d\d|\d ?(%|ms\b|s\b|sec)|\bago\b|\.\.\.$|…$|^(loading|saving|processing|please wait)`)

var clock = regexp.MustCompile(`^(\d?\d):(\d\d)$`)

func textsOf(snapshot *page.Snapshot) texts {
	t := texts{page: snapshot, count: map[string]int{}}
	for i := 0; i < len(snapshot.Elements); i++ {
		e := snapshot.Elements[i]
		switch {
		case e.Speck() && !operable(e) || e.Role == "tooltip":
			i = e.End - 1
		case e.Is(page.Visible) && clock.MatchString(e.Own):
			t.clocks = append(t.clocks, e)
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

func (c change) objections() []Objection {
	return slices.DeleteFunc([]Objection{c.otherEntries(), c.otherRow(), c.otherOrder(), c.otherFigure(), c.otherTime()}, func(o Objection) bool { return o.Text == "" })
}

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

// rows returns what each row or card holds, by the first text that is its own on all four pages.
func (c change) rows(t texts) (names []string, holds map[string][]string) {
	type kind struct {
		parent     int
		tag, class string
	}
	like := map[kind]int{}
	for _, e := range t.page.Elements {
		like[kind{e.Parent, e.Tag, firstClass(e)}]++
	}
	holds = map[string][]string{}
	taken := map[*page.Element]bool{}
	for _, e := range t.all {
		if !c.wasAlike(e.Own) || c.oldAfter.count[e.Own] != 1 || c.after.count[e.Own] != 1 {
			continue
		}
		row := match.Record(e)
		for at := e.Up; row == nil && at != nil && e.Depth-at.Depth < 4; at = at.Up {
			if firstClass(at) != "" && len(at.Kids) > 1 && like[kind{at.Parent, at.Tag, firstClass(at)}] > 1 {
				row = at
			}
		}
		if row == nil || taken[row] {
			continue
		}
		names, taken[row] = append(names, e.Own), true
		for _, part := range t.page.Below(row) {
			if part.Is(page.Checked) || part.Attrs["aria-pressed"] == "true" {
				holds[e.Own] = append(holds[e.Own], "a tick")
			} else if t.count[part.Own] > 0 && part.Is(page.Visible) && part.Closest("listbox", "menu") == nil {
				holds[e.Own] = append(holds[e.Own], page.Quote(part.Own))
			}
		}
	}
	return names, holds
}

// otherRow objects to a change that shows up in another row than on the baseline.
func (c change) otherRow() Objection {
	names, was := c.rows(c.oldAfter)
	_, is := c.rows(c.after)
	_, start := c.rows(c.before)
	missed := map[string]string{}
	for _, name := range names {
		for _, text := range words.Without(was[name], is[name]) {
			missed[text] = cmp.Or(missed[text], name)
		}
	}
	for _, name := range names {
		for _, text := range words.Without(is[name], slices.Concat(was[name], start[name])) {
			if missed[text] != "" && len(was[name]) > 0 && len(is[missed[text]]) > 0 {
				return Objection{Broken, fmt.Sprintf("puts %s beside %s, and the baseline put it beside %s", text, page.Quote(name), page.Quote(missed[text]))}
			}
		}
	}
	return Objection{}
}

// otherTime objects to a player that leaps to another time than on the baseline.
func (c change) otherTime() Objection {
	const drift = 5
	shows := func(t texts, near *page.Element) bool {
		count := func(e *page.Element) int {
			parts := clock.FindStringSubmatch(e.Own)
			whole, _ := strconv.Atoi(parts[1])
			rest, _ := strconv.Atoi(parts[2])
			return 60*whole + rest
		}
		return slices.ContainsFunc(t.clocks, func(e *page.Element) bool { return max(count(e)-count(near), count(near)-count(e)) <= drift })
	}
	alike := len(c.before.clocks) > 0 && !slices.ContainsFunc(c.before.clocks, func(e *page.Element) bool { return !shows(c.oldBefore, e) })
	stands := len(c.after.clocks) > 0 && len(c.oldAfter.clocks) == len(c.oldBefore.clocks)
	if leaps := slices.DeleteFunc(slices.Clone(c.oldAfter.clocks), func(e *page.Element) bool { return shows(c.oldBefore, e) }); alike && stands && len(leaps) > 0 &&
		!slices.ContainsFunc(leaps, func(e *page.Element) bool { return shows(c.after, e) }) {
		return Objection{Doubt, "does not lead to " + page.Quote(leaps[0].Own) + ", as it did on the baseline"}
	}
	return Objection{}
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
