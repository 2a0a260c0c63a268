package mend

import (
	"slices"
	"time"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

const (
	// How long a page has to stand still before darn goes on through a candidate: one that is known by its own
	// wording, one that has changed it, and one on a page that never comes to rest.
	stillForSame    = 50 * time.Millisecond
	stillForChanged = 250 * time.Millisecond
	restless        = 2 * time.Second
	// again is how long a locator is waited for once its whole timeout has been, beyond what it took on the baseline.
	again = 1500 * time.Millisecond
	// slice is how long an assertion is given between looks for drift.
	slice = 350 * time.Millisecond
)

// stuck marks the key of a locator whose element was there, and never became ready.
const stuck = "stuck "

func (w *watch) waitKey() string { return baseline.Mask(w.step.Links.String() + w.sighting.Place) }

// usual is how long the element took on the baseline.
func (w *watch) usual() time.Duration {
	if w.oldIndex < 0 {
		return 0
	}
	return w.old.Steps[w.oldIndex].Waited
}

// patience is the call's own timeout, which each locator is given once.
func (w *watch) patience() time.Duration {
	w.mender.mu.Lock()
	waited := w.mender.waited[w.waitKey()]
	w.mender.mu.Unlock()
	reported := w.mender.TimedOut != nil && w.mender.TimedOut(w.test, w.step.Links) && w.answer != nil && w.answer.acceptable()
	if (waited || reported || w.wasRedAnyway()) && !w.busy() {
		return min(w.step.Patience(), w.usual()+again)
	}
	return w.step.Patience()
}

// wasRedAnyway reports a bystander that has met a rotten locator. No edit can break it, so it is given little time.
func (w *watch) wasRedAnyway() (red bool) {
	w.with(func() { red = len(w.report.Needed) > 0 })
	return red && w.Bystander(w.test)
}

// stuckBefore reports whether Playwright has already spent a whole timeout on this element, in vain.
func (w *watch) stuckBefore() bool {
	w.mender.mu.Lock()
	defer w.mender.mu.Unlock()
	return w.mender.waited[stuck+w.waitKey()]
}

// noteStuck records that an action failed on an element that was there.
func (w *watch) noteStuck(scene verdict.Scene) {
	w.sighting = scene.Sighting
	w.mender.mu.Lock()
	defer w.mender.mu.Unlock()
	if w.step.Acts() && len(scene.Found()) == 1 && scene.Found()[0].Is(page.Visible) {
		w.mender.waited[w.waitKey()], w.mender.waited[stuck+w.waitKey()] = true, true
	}
}

// ripe reports whether the current answer may be acted on before the timeout.
func (w *watch) ripe() bool {
	a := w.answer
	ambiguous := len(a.scene.Found()) > 1
	if a.spent || !ambiguous && (!a.finding().Early || a.finding().Verdict() != store.Rot && !a.unwritable) || w.waited < w.usual()-stillForSame {
		return false
	}
	return time.Since(w.still) >= a.stillness() && !w.busy() || w.waited >= w.usual()+restless && (a.finding().Firm || ambiguous) && !w.loading()
}

// stillness is how long the page has to stand still for an answer.
func (a *answer) stillness() time.Duration {
	if f := a.finding(); f.Verdict() == store.Rot && f.Was != nil && f.Was.Wording() == f.Targets[0].Wording() && f.Targets[0].Cover == 0 {
		return stillForSame
	}
	return stillForChanged
}

// pause is the time until the next look. An answer that only waits for stillness needs one look, at the end of it.
func (w *watch) pause() time.Duration {
	if a := w.answer; a != nil && a.acceptable() && a.finding().Early && !w.busy() && w.waited >= w.usual()-stillForSame {
		return max(0, a.stillness()-time.Since(w.still))
	}
	return pace(w.waited)
}

// loading reports whether something that the last action asked for is still on its way. A page that polls is
// always busy, but not with the same request.
func (w *watch) loading() (loading bool) {
	w.with(func() {
		first := slices.IndexFunc(w.trail.Requests, func(r *baseline.Request) bool { return r.After == w.action })
		for i, r := range w.trail.Requests {
			repeat := slices.ContainsFunc(w.trail.Requests[:i], func(o *baseline.Request) bool { return o.Place == r.Place && o.Status != 0 })
			loading = loading || first >= 0 && i >= first && r.Status == 0 && !repeat
		}
	})
	return loading
}

// layers changes when an element comes, goes or is uncovered, which a digest does not notice.
func layers(snapshot *page.Snapshot) (sum uint64) {
	for _, e := range snapshot.Elements {
		sum += 1 + uint64(min(e.Cover, 1))<<20 + uint64(e.Flags&page.Visible)<<40
	}
	return sum
}
