package mend

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/verdict"
)

var value = regexp.MustCompile(`[\p{L}\p{N}]+`)

// learnRenames pairs the values that a test generates afresh for each run, such as an order number.
func (a *attempt) learnRenames(old, now *baseline.Step) {
	was := value.FindAllString(old.Locator+" "+strings.Join(old.Expected, " "), -1)
	is := value.FindAllString(now.Locator+" "+strings.Join(now.Expected, " "), -1)
	for i := range was {
		if len(was) == len(is) && was[i] != is[i] && len(was[i]) > 3 && !slices.Contains(a.renames, was[i]) {
			a.renames = append(a.renames, was[i], is[i])
		}
	}
}

// onBaseline returns the step as the baseline saw it, or nil.
func (w *watch) onBaseline() *verdict.Sighting {
	if w.before != nil || w.oldIndex < 0 {
		return w.before
	}
	old := w.old.Steps[w.oldIndex]
	snapshot := w.oldPage(old)
	if snapshot == nil {
		return nil
	}
	w.before = &verdict.Sighting{Page: snapshot, Place: old.Place}
	for _, matches := range old.Matches {
		w.before.Matches = append(w.before.Matches, snapshot.ByID(matches...))
	}
	return w.before
}

// oldPage returns a step's page on the baseline, with the values that this run has generated, or nil.
func (w *watch) oldPage(step *baseline.Step) *page.Snapshot {
	snapshot, err := w.mender.Baseline.Page(step.Page)
	if err != nil {
		return nil
	}
	w.with(func() {
		if len(w.renames) > 0 {
			snapshot.Rewrite(strings.NewReplacer(w.renames...).Replace)
		}
	})
	return snapshot
}

// earlier returns the pages on which the baseline's last few actions were made, the latest first.
func (w *watch) earlier() (pages []*page.Snapshot) {
	const most = 4
	for i := w.oldIndex - 1; i >= 0 && len(pages) < most && w.old.Steps[i].Call != probe.Goto; i-- {
		if step := w.old.Steps[i]; step.Acts {
			if snapshot := w.oldPage(step); snapshot != nil {
				pages = append(pages, snapshot)
			}
		}
	}
	return pages
}

// pageAfter returns the baseline's last page between one of its actions and the next, or nil.
func (w *watch) pageAfter(oldStep int) *page.Snapshot {
	var last *baseline.Step
	for _, step := range w.old.Steps[oldStep+1:] {
		if step.Page != "" {
			last = step
		}
		if step.Acts {
			break
		}
	}
	if last == nil {
		return nil
	}
	return w.oldPage(last)
}

func (w *watch) scene(ctx context.Context, chain locator.Locator, sighting verdict.Sighting) verdict.Scene {
	scene := verdict.Scene{
		Call: w.step.Call, Chain: chain, Sighting: sighting, Before: w.onBaseline(), Diff: w.mender.Diff, Variable: w.mender.variable,
		Earlier: w.earlier, Later: func() *page.Snapshot { return w.pageAfter(w.oldIndex) },
		Find: func(chain locator.Locator) []*page.Element { return w.live(ctx, sighting.Page)(chain)[0] },
	}
	w.with(func() {
		scene.Trouble, scene.Previous = verdict.Trouble(w.old, &w.trail), w.previous
		scene.Checkable = verdict.Checkable(w.old, w.oldIndex, w.step.Typed())
		scene.Wrote = w.keys.Seeded || slices.ContainsFunc(w.trail.Requests, (*baseline.Request).Makes)
		scene.SentTo = w.asked != "" && !strings.HasSuffix(sighting.Place, w.asked) && w.password == 0
	})
	return scene
}

func (w *watch) live(ctx context.Context, snapshot *page.Snapshot) func(...locator.Locator) [][]*page.Element {
	return func(chains ...locator.Locator) [][]*page.Element {
		found := make([][]*page.Element, len(chains))
		all, _ := w.step.Match(ctx, chains...) // a page that does not answer matches nothing
		for i, ids := range all {
			if elements := snapshot.ByID(ids...); len(elements) == len(ids) {
				found[i] = elements
			}
		}
		return found
	}
}
