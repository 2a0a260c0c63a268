package mend

import (
	"context"

	"github.com/darn-dev/darn/probe"
)

// ask handles a step that does not wait and may miss, such as count(). A miss may be meant, so the step is looked into
// only once its test has failed, and mended only where the baseline shows what it found.
func (w *watch) ask(ctx context.Context) probe.Word {
	chain, used := w.mender.apply(w.step.Links, nil)
	var unmended probe.Word
	w.with(func() {
		if len(w.report.Needed) > 0 {
			unmended.Links = chain // a test that needs edits anyway runs as it will with them
		}
	})
	if !w.step.Asks() || !w.Replay(w.test) || w.Bystander(w.test) || alive(ctx, w.step, w.step.Links) {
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
