package mend

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/verdict"
)

// watch is one step, held until its locator works or is judged.
type watch struct {
	*Pass
	*attempt
	step      *probe.Step
	index     int
	record    *baseline.Step
	oldIndex  int
	before    *verdict.Sighting
	sighting  verdict.Sighting // the last look
	tried     locator.Locator
	needsEcho bool // its repair counts only if the page answers as on the baseline
	dead      bool // the locator as written did not work at the last look

	began, still time.Time
	waited       time.Duration
	digest       uint64
	answer       *answer // for the page as it is
	passing      *answer // an acceptable one that has gone again, as a toast does
}

func newWatch(p *Pass, a *attempt, step *probe.Step) *watch {
	w := &watch{Pass: p, attempt: a, step: step, began: time.Now(), tried: step.Links}
	w.index, w.record = a.add(step)
	a.with(func() {
		if w.oldIndex = a.old.Counterpart(a.trail.Steps[:w.index+1]); w.oldIndex >= 0 {
			a.learnRenames(a.old.Steps[w.oldIndex], w.record)
		}
	})
	return w
}

// resolves reports whether a sighting is one that the call can work with. A call such as page.click() takes the first of
// several matches, which an edit may not leave to chance where the baseline had one.
func (w *watch) resolves(s verdict.Sighting) bool {
	if len(s.Found()) < 2 || w.step.TakesList() {
		return len(s.Found()) > 0
	}
	edited := w.tried.String() != w.step.Links.String()
	return !w.step.Strict && (!edited || w.onBaseline() == nil || len(w.onBaseline().Found()) != 1)
}

func (w *watch) run(ctx context.Context) probe.Word {
	w.still = w.began
	for unlisted := 0; ctx.Err() == nil; w.waited = time.Since(w.began) {
		fixed, used := w.mender.apply(w.step.Links, nil)
		w.tried = fixed
		chains := []locator.Locator{w.step.Links}
		if len(used) > 0 {
			chains = append(chains, fixed)
		}
		sightings, err := look(ctx, w.step, chains...)
		switch {
		case err == nil:
			if word, done := w.consider(ctx, sightings[0], sightings[len(chains)-1], used); done {
				return word
			}
		case errors.Is(err, errUnlisted):
			if unlisted++; unlisted > 2 {
				return probe.Word{Links: fixed, Waited: w.waited}
			}
		case probe.InFrame(fixed) > 0 && w.mendFrame(ctx, fixed):
			continue
		}
		if w.waited >= w.patience() {
			return w.giveUp(ctx)
		}
		sleep(ctx, w.pause())
	}
	return probe.Word{Stop: "darn was stopped"}
}

// consider judges one look: at the locator as written, and as it is with the edits known so far.
func (w *watch) consider(ctx context.Context, own, fixed verdict.Sighting, used []*Break) (probe.Word, bool) {
	w.sighting, w.dead = fixed, !w.resolves(own)
	w.see(w.record, own.Page, own.Place)
	if digest := w.record.View.Digest + layers(own.Page); digest != w.digest {
		w.digest, w.still, w.answer = digest, time.Now(), nil
	}
	same := slices.Equal(own.Found(), fixed.Found())
	var edited bool
	w.with(func() { edited = len(w.report.Needed) > 0 })
	switch {
	case w.resolves(own) && (same || !edited && !w.drifted(ctx, own, fixed)):
		w.sighting = own
		return w.sound(ctx, w.step.Links, nil)
	case w.resolves(fixed):
		return w.sound(ctx, w.tried, used)
	}
	known := w.answer != nil
	if !known {
		// What an assertion looks for may vanish, so its locator is written at once. Where the baseline shows that the
		// element is due, writing it fills the wait for the page to stand still.
		due := w.onBaseline() != nil && w.waited >= w.usual()-stillForSame && !w.busy()
		if w.answer = w.inquire(ctx, fixed, used, w.step.Asserts() || due); w.answer.acceptable() && w.step.Asserts() {
			w.passing = w.answer
		}
	}
	if !known || !w.ripe() {
		return probe.Word{}, false
	}
	if !w.answer.acceptable() {
		w.answer = w.inquire(ctx, fixed, used, true)
	}
	switch {
	case w.answer.acceptable(), w.answer.unwritable && w.answer.finding().Early && w.answer.finding().Firm:
		return w.goOn(ctx, w.answer), true
	case len(fixed.Found()) > 1 || w.resolves(own):
		return w.giveUp(ctx), true // Playwright does not wait for an ambiguous locator either
	}
	w.answer.spent = true
	return probe.Word{}, false
}

// drifted reports whether the locator as written finds other elements than an edit that is already in force, and the
// edit's are the baseline's.
func (w *watch) drifted(ctx context.Context, own, fixed verdict.Sighting) bool {
	if w.onBaseline() == nil || !w.resolves(fixed) {
		return false
	}
	f, drifted := verdict.Drift(w.scene(ctx, w.step.Links, own))
	return drifted && slices.Equal(f.Targets, fixed.Found())
}

// sound lets a step go whose chain resolves, unless the baseline shows that it resolves to the wrong thing.
func (w *watch) sound(ctx context.Context, chain locator.Locator, used []*Break) (probe.Word, bool) {
	scene := w.scene(ctx, chain, w.sighting)
	hidden := w.step.NeedsVisible() && !scene.Found()[0].Is(page.Visible)
	if e := scene.Found()[0]; w.step.Acts() && (e.Is(page.Disabled) || e.Cover != 0) && w.stuckBefore() {
		if w.waited < w.patience() {
			return probe.Word{}, false
		}
		failure := verdict.Explain(scene, "it is still not ready")
		w.stopAt(w.mender.failedStep(ctx, w, scene, failure), scene)
		return probe.Word{Stop: failure.Reason()}, true
	}
	if w.step.Asserts() && w.wasRedAnyway() && !w.step.Holds(ctx, chain, min(w.usual()+again, w.step.Patience())) {
		return probe.Word{Stop: "the assertion does not hold"}, true
	}
	if scene.Before != nil && !scene.Unchanged() && !w.Bystander(w.test) {
		if w.step.Asserts() && w.step.Holds(ctx, chain, min(slice, w.step.Patience())) {
			sightings, err := look(ctx, w.step, chain)
			if w.waited = time.Since(w.began); err == nil && w.resolves(sightings[0]) {
				w.sighting = sightings[0]
				w.see(w.record, w.sighting.Page, w.sighting.Place)
			}
			return w.through(ctx, chain, used), true
		}
		if w.step.Asserts() || hidden || len(used) > 0 || w.Replay(w.test) {
			// A drift counts once it has been seen on a page that stood still.
			if f, drifted := verdict.Drift(scene); drifted && time.Since(w.still) >= stillForSame && w.answer != nil {
				if a := w.solve(ctx, scene, []verdict.Finding{f}, used); a.acceptable() {
					return w.goOn(ctx, a), true
				}
			} else if drifted || w.step.Asserts() || hidden && w.waited < restless {
				w.answer = &answer{scene: scene, findings: []verdict.Finding{f}}
				if w.waited = time.Since(w.began); w.waited+slice < w.step.Patience() {
					return probe.Word{}, false
				}
			}
		}
	}
	return w.through(ctx, chain, used), true
}

// through lets the step go on. An edit that was decided at another step has to pass the guards at this one too.
func (w *watch) through(ctx context.Context, chain locator.Locator, used []*Break) probe.Word {
	found := w.sighting.Found()
	if len(used) > 0 {
		scene := w.scene(ctx, chain, w.sighting)
		f := verdict.Check(scene)
		if f.Guarded() && !w.mender.decidedByPerson(used) {
			// The edit may only have been too loose for this use.
			if a := w.solve(ctx, scene, verdict.Judge(scene), used); a.acceptable() && !slices.Equal(a.finding().Targets, found) {
				return w.goOn(ctx, a)
			}
			ids, _ := w.mender.toWithhold(repair{proposals: idsOf(used), needed: w.needed(used)})
			w.withhold(ctx, scene, f, ids...)
			return probe.Word{Stop: f.Reason()}
		}
		w.noteRepair(f, used)
	}
	w.mender.remember(w.step.Links, w.sighting.Page, found)
	return probe.Word{Links: chain, Waited: w.waited}
}

// goOn makes an answer's edits the decision for their definitions, and lets the step go through them.
func (w *watch) goOn(ctx context.Context, a *answer) probe.Word {
	breaks := w.mender.propose(ctx, w, a)
	chain, used := w.mender.apply(w.step.Links, nil)
	if i := slices.IndexFunc(breaks, func(b *Break) bool { return !slices.Contains(used, b) }); i >= 0 {
		w.stopAt(breaks[i], a.scene)
		return probe.Word{Stop: a.finding().Reason()}
	}
	w.sighting.Matches = [][]*page.Element{a.finding().Targets}
	if len(a.finding().Targets) > 0 {
		w.noteRepair(a.finding(), used)
		w.mender.remember(w.step.Links, a.scene.Page, a.finding().Targets)
	}
	// The test pays only for as long as the page took to show the element.
	return probe.Word{Links: chain, Waited: min(w.still.Sub(w.began), w.step.Patience()/2)}
}

// giveUp judges a locator that did not come to work in all the time that it had.
func (w *watch) giveUp(ctx context.Context) probe.Word {
	w.mender.mu.Lock()
	w.mender.waited[w.waitKey()] = true
	w.mender.mu.Unlock()
	if w.sighting.Page == nil || w.resolves(w.sighting) || w.Bystander(w.test) {
		return probe.Word{Links: w.tried, Waited: w.step.Patience()}
	}
	_, used := w.mender.apply(w.step.Links, nil)
	a := w.inquire(ctx, w.sighting, used, true)
	if !a.acceptable() && w.passing != nil && len(a.finding().Targets) == 0 {
		a = w.passing
	}
	return w.goOn(ctx, a)
}

func (w *watch) stopAt(b *Break, scene verdict.Scene) {
	w.noteStuck(scene)
	w.with(func() {
		w.report.Stop = b.ID
		if verdict.AsksForPassword(scene.Page) {
			w.noteLogin()
		}
	})
}

// withhold stops a test that an edit would carry past a fault, and takes the edit back for all tests.
func (w *watch) withhold(ctx context.Context, scene verdict.Scene, f verdict.Finding, proposals ...string) {
	w.stopAt(w.mender.failedStep(ctx, w, scene, verdict.Failure{Finding: f, Expected: scene.Chain.String(), Observed: f.Targets[0].String()}), scene)
	for _, id := range proposals {
		w.mender.weighEffect(id, w.test, verdict.Effect{Objections: []verdict.Objection{{Weight: verdict.Doubt, Text: f.Objections[0].Text}}})
	}
}
