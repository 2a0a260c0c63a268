package verdict

import (
	"slices"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/store"
)

// Absence is a check that something has gone, with the pages from before the action that should remove it. Such a check
// stays green once its locator rots, so a repair earlier in its test could carry the test past a bug.
type Absence struct {
	Written, Mended locator.Locator
	// The baseline's pages before the action and at the check, and this run's before the action.
	Old, OldAfter, Previous *page.Snapshot
}

// Unwatched returns the element that the check saw go on the baseline, where its locator no longer finds that element.
func (a Absence) Unwatched() *page.Element {
	was, _ := a.Old.Find(a.Written)
	was = slices.DeleteFunc(slices.Clone(was), func(e *page.Element) bool { return !e.Is(page.Visible) })
	if is, known := a.Previous.Find(a.Mended); len(was) == 0 || !known || len(is) > 0 || Lingers(a.OldAfter, was[0]) {
		return nil
	}
	scene := Scene{Sighting: Sighting{Page: a.Previous}, Before: &Sighting{Page: a.Old, Matches: [][]*page.Element{was[:1]}}}.checking(nil)
	if f := Judge(scene)[0]; f.Verdict() == store.Rot {
		return f.Targets[0]
	}
	return nil
}

// InDiff reports whether the diff removes any string that a chain asks for.
func InDiff(diff *fediff.Diff, chain locator.Locator) bool {
	return slices.ContainsFunc(chain, func(link locator.Link) bool {
		intent := match.ReadIntent(link, "")
		return len(diff.Changes(slices.Concat([]string{intent.Wording}, intent.Exact, intent.Context)...)) > 0
	})
}

// RenamedAndShown returns the element that a check of absence would find if it followed the diff, or nil.
func (scene Scene) RenamedAndShown() *page.Element {
	if len(scene.Found()) > 0 {
		return nil
	}
	before := scene.Before
	scene = scene.checking(scene.Chain)
	scene.Before = nil
	f := Judge(scene)[0]
	if f.Verdict() != store.Rot || !f.Early || !f.Targets[0].Is(page.Visible) {
		return nil
	}
	// What the baseline showed as well was never the check's business.
	if e := f.Targets[0]; before == nil || !slices.ContainsFunc(before.Page.Elements, func(old *page.Element) bool { return old.Is(page.Visible) && old.Text == e.Text }) {
		return e
	}
	return nil
}

// Lingers reports whether a later page still shows an element, which may have been drawn anew.
func Lingers(later *page.Snapshot, e *page.Element) bool {
	return slices.ContainsFunc(later.Elements, func(other *page.Element) bool {
		return other.Is(page.Visible) && other.Tag == e.Tag && other.Text == e.Text && other.Depth == e.Depth &&
			(other.ID == e.ID || e.Text != "" && firstClass(other) == firstClass(e))
	})
}
