package verdict

import (
	"maps"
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

// upgradeFor returns the hunk that shows a new version of the library whose class the link asks for, if that class has
// left the page and the guess has one much like it.
func (q inquiry) upgradeFor(g guess) *store.Hunk {
	const family = 8 // classes with one prefix
	classes := map[string]bool{}
	for _, e := range q.Page.Elements {
		for _, class := range e.Classes() {
			classes[class] = true
		}
	}
	marks := match.Marks(q.Chain[q.at])
	at := slices.IndexFunc(marks, func(m match.Mark) bool { return m.Attribute == "class" && !classes[m.Value] })
	if at < 0 || q.Diff == nil || len(words.SplitName(marks[at].Value)) < 2 {
		return nil
	}
	names := words.SplitName(marks[at].Value)
	maps.DeleteFunc(classes, func(class string, _ bool) bool {
		return !slices.Equal(append(words.SplitName(class), "")[:1], names[:1])
	})
	var have []string
	for around := range g.Element.Upwards() {
		if around == g.Element || !marks[at].Last && g.Element.Depth-around.Depth < 5 {
			have = append(have, match.Vocabulary(nil, around)...)
		}
	}
	// A name may have been split in two, as "datatable" into "data-table".
	kept := len(slices.DeleteFunc(slices.Clone(names[1:]), func(name string) bool {
		return words.Covers(have, []string{name}) == 0 && !slices.ContainsFunc(have, func(part string) bool { return len(part) > 3 && strings.HasPrefix(name, part) })
	}))
	if share := float64(kept) / float64(len(names)-1); len(classes) < family || share < 0.6 || share < 1 && !g.shows && !q.Call.Acts() || q.Diff.Shows(marks[at].Value) {
		return nil
	}
	return q.Diff.Upgrade(names[0])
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
