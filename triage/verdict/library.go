package verdict

import (
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/words"
)

// A component library's classes and built-in labels stand in no diff of the app. What the diff shows is that one
// component takes the place of another, and libraries name their classes after their components.

// swapFor returns the change of component that explains a guess, or nil.
func (q inquiry) swapFor(g guess) *fediff.Swap {
	if q.intent.Wording != "" {
		return q.swapForWording(g)
	}
	names := words.SplitName(strings.Join(slices.Concat(q.intent.Context, q.intent.Exact), " "))
	if len(names) < 2 || !g.shows && g.Names < 0.4 && len(q.intent.Exact) > 0 {
		return nil
	}
	// The library has to have left the page altogether.
	if slices.ContainsFunc(q.Page.Elements, func(e *page.Element) bool { return slices.Contains(match.ClassWords(e.Attrs["class"]), names[0]) }) {
		return nil
	}
	reach := 0
	if len(q.intent.Exact) == 0 || g.shows {
		reach = 2
	}
	return drawnBy(q.Diff.Swaps(names), g.Element, reach)
}

// prefixOf returns what a library puts before each of its classes, as in DayPicker-Caption.
func prefixOf(class string) string {
	return class[:max(0, strings.IndexAny(class, "-_"))]
}

// upgradeFor returns the hunk that shows a new version of the library whose class the link asks for, if that class has
// left the page and the guess has one of a library's that is much like it.
func (q inquiry) upgradeFor(g guess) *store.Hunk {
	const family = 8 // classes with one prefix
	classes, prefixes := map[string]bool{}, map[string]int{}
	for _, e := range q.Page.Elements {
		for _, class := range e.Classes() {
			if !classes[class] {
				classes[class] = true
				prefixes[prefixOf(class)]++
			}
		}
	}
	marks := slices.DeleteFunc(match.Marks(q.Chain[q.at]), func(m match.Mark) bool { return m.Attribute != "class" || classes[m.Value] })
	if len(marks) == 0 || q.Diff == nil {
		return nil
	}
	gone := marks[len(marks)-1]
	prefix := prefixOf(gone.Value)
	names := words.SplitName(strings.TrimPrefix(gone.Value, prefix))
	var have []string
	drawn := false
	for around := range g.Element.Upwards() {
		if around == g.Element || !gone.Last && g.Element.Depth-around.Depth < 5 {
			have = append(have, match.Vocabulary(q.units, around)...)
			drawn = drawn || slices.ContainsFunc(around.Classes(), func(class string) bool { return prefixOf(class) != "" && prefixes[prefixOf(class)] >= family })
		}
	}
	// A name may have been split in two, as "datatable" into "data-table".
	lost := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return words.Covers(have, []string{name}) > 0 || slices.ContainsFunc(have, func(part string) bool { return len(part) > 3 && strings.HasPrefix(name, part) })
	})
	alike := len(lost) == 0 || 5*len(lost) <= 2*len(names) && (g.shows || q.Call.Acts())
	switch {
	case prefix == "" || len(names) == 0 || !drawn || !alike || q.Diff.Shows(gone.Value):
		return nil
	case prefixes[prefix] == 0:
		return q.Diff.Reimport(prefix)
	}
	return q.Diff.Upgrade(strings.ToLower(prefix))
}

// swapForWording explains a label that the app wrote and that a component now supplies, in fewer words: "Select all" for
// "Select all members". A label that the diff shows anywhere is the app's own, and may have been there all along.
func (q inquiry) swapForWording(g guess) *fediff.Swap {
	const widestComponent = 12
	shorter := len(words.Split(g.Wording)) > 1 && len(words.Without(words.Split(g.Wording), words.Split(q.intent.Wording))) == 0
	if !shorter || g.Kind < 1 || !g.Element.Control() || q.Diff.Shows(g.Wording) {
		return nil
	}
	var swaps []fediff.Swap
	for _, change := range q.changes {
		swaps = append(swaps, change.Swaps()...)
	}
	return drawnBy(swaps, g.Element, widestComponent)
}

// drawnBy returns the swap after whose new component an element is named, or one up to reach levels around it.
func drawnBy(swaps []fediff.Swap, e *page.Element, reach int) *fediff.Swap {
	var have []string
	for at := e; at != nil && e.Depth-at.Depth <= reach; at = at.Up {
		have = append(have, match.Vocabulary(nil, at)...)
		for _, swap := range swaps {
			if len(words.Without(words.SplitName(swap.New), have)) == 0 {
				return &swap
			}
		}
	}
	return nil
}
