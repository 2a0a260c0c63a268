package mend

import (
	"context"
	"fmt"
	"time"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/verdict"
)

// ask handles a step that does not wait and may miss, such as count(). A miss may be meant, so the step is looked into
// only once its test has failed or needs an edit, and mended only where the baseline shows what it found.
func (w *watch) ask(ctx context.Context) probe.Word {
	chain, used := w.mender.apply(w.step.Links, nil)
	var unmended probe.Word
	w.with(func() {
		if len(w.report.Needed) > 0 {
			unmended.Links = chain // a test that needs edits anyway runs as it will with them
		}
	})
	edited := unmended.Links != nil
	if edited && w.step.MayMiss() && !w.step.Asks() {
		return w.checkAbsence(ctx, chain)
	}
	if !w.step.Asks() || !edited && !w.Replay(w.test) || w.Bystander(w.test) || alive(ctx, w.step, w.step.Links) {
		return unmended
	}
	if before := w.onBaseline(); before == nil || len(before.Found()) == 0 {
		if w.old == nil && w.step.TakesList() && !alive(ctx, w.step, chain) {
			w.with(func() { w.report.Missed = w.mender.Redactor.String(w.step.Links.String()) })
		}
		return unmended
	}
	sightings, err := look(ctx, w.step, chain)
	if err != nil {
		return unmended
	}
	if w.tried, w.sighting = chain, sightings[0]; len(w.sighting.Found()) > 0 {
		return w.through(ctx, chain, used)
	}
	w.waited = w.patience()
	word := w.goOn(ctx, w.inquire(ctx, w.sighting, used, true))
	if word.Stop != "" {
		return unmended // the test says what the miss means
	}
	return probe.Word{Links: word.Links}
}

// checkAbsence makes a check of absence itself, where the check's locator has rotted and would pass whatever the page shows.
func (w *watch) checkAbsence(ctx context.Context, chain locator.Locator) probe.Word {
	e, seen := w.unwatched(ctx, chain)
	if e == nil {
		return probe.Word{Links: chain}
	}
	for ; ; w.waited = time.Since(w.began) {
		snapshot, err := w.step.Read(ctx, nil)
		if err == nil && !verdict.Lingers(snapshot, e) {
			w.mender.tellOnce(fmt.Sprintf("The check at %s passes whatever the page shows, as its locator no longer finds the %s. Mend it by hand.", w.step.Site(), e))
			return probe.Word{Links: chain, Waited: w.waited}
		}
		if w.waited >= w.step.Patience() || !sleep(ctx, pace(w.waited)) {
			break
		}
	}
	objection := verdict.Objection{Weight: verdict.Broken, Text: fmt.Sprintf("the %s is still there, which the rotten check at %s does not notice", e, w.step.Site())}
	f := verdict.Finding{Targets: []*page.Element{e}, Objections: []verdict.Objection{objection}}
	var last string
	w.with(func() { last = w.report.Needed[len(w.report.Needed)-1] })
	w.withhold(ctx, w.scene(ctx, chain, seen), f, last)
	return probe.Word{Stop: f.Reason()}
}

// unwatched returns the element that a check of absence means and no longer finds, and the page on which it is. It
// returns nil unless the baseline or the diff shows that there is one.
func (w *watch) unwatched(ctx context.Context, chain locator.Locator) (*page.Element, verdict.Sighting) {
	if probe.InFrame(chain) > 0 {
		return nil, verdict.Sighting{}
	}
	var previous *page.Snapshot
	w.with(func() { previous = w.previous })
	if after, earlier := w.onBaseline(), w.earlier(); after != nil && len(earlier) > 0 && previous != nil {
		if e := (verdict.Absence{Written: w.step.Links, Mended: chain, Old: earlier[0], OldAfter: after.Page, Previous: previous}).Unwatched(); e != nil {
			return e, verdict.Sighting{Page: previous, Place: after.Place}
		}
	}
	if !verdict.InDiff(w.mender.Diff, chain) {
		return nil, verdict.Sighting{}
	}
	sightings, err := look(ctx, w.step, chain)
	if err != nil {
		return nil, verdict.Sighting{}
	}
	return w.scene(ctx, chain, sightings[0]).RenamedAndShown(), sightings[0]
}

func (m *Mender) tellOnce(text string) {
	if _, told := m.told.LoadOrStore(text, true); !told && m.Notify != nil {
		m.Notify(m.Redactor.String(text))
	}
}
