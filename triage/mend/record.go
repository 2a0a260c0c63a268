package mend

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/verdict"
)

// Recorder watches a run on which the suite is green, and keeps what each step saw.
type Recorder struct {
	*fence
	into     *baseline.Baseline
	redactor *secret.Redactor
	optional func(*probe.Step) bool
	attempts tracks[recording]
	// ForFile also collects the browser's secrets, so that saving can mask them.
	ForFile bool
}

type recording struct {
	*track
	began    time.Time
	optional atomic.Int32
}

// Recorder returns a watcher that adds to the mender's baseline.
func (m *Mender) Recorder(bounds Bounds) *Recorder {
	r := &Recorder{fence: &fence{Bounds: bounds}, into: m.Baseline, redactor: m.Redactor, optional: m.optional}
	r.attempts.make = func(probe.Test) *recording { return &recording{track: newTrack(bounds.URL, m.Redactor)} }
	return r
}

// Ended keeps the trail of a green test.
func (r *Recorder) Ended(test probe.Test, result probe.Result) {
	if result.Green() {
		t := r.attempts.of(test, result.Retry)
		t.mu.Lock()
		defer t.mu.Unlock()
		kept := t.trail
		r.into.AddTrail(test.Key(), &kept)
	}
}

// Traffic implements probe.Watcher.
func (r *Recorder) Traffic(attempt probe.Attempt, traffic probe.Traffic) {
	r.attempts.of(attempt.Test, attempt.Retry).traffic(traffic)
}

// Step implements probe.Watcher. An action is recorded just before it is made, and an assertion once it holds.
func (r *Recorder) Step(ctx context.Context, attempt probe.Attempt, step *probe.Step) probe.Word {
	t := r.attempts.of(attempt.Test, attempt.Retry)
	switch {
	case step.Method == probe.Goto || step.Method == probe.Fetch:
		return t.navigate(r.fence, step)
	case step.Method == probe.Close:
		if r.ForFile {
			r.redactor.Add(step.Secrets(ctx)...)
		}
		if record, snapshot := t.finish(ctx, step, func() bool { return false }); snapshot != nil {
			record.Page = r.into.AddPage(snapshot)
		}
		return probe.Word{}
	case step.Failure != "":
		return probe.Word{}
	case r.optional(step):
		return r.recordOptional(ctx, t, step)
	case step.Asserts() && !step.After:
		t.mu.Lock()
		defer t.mu.Unlock()
		t.began = time.Now()
		return probe.Word{Again: true}
	}
	index, record := t.add(step)
	t.mu.Lock()
	if step.After {
		record.Waited = time.Since(t.began)
	}
	t.mu.Unlock()
	sighting, waited := await(ctx, step)
	if sighting.Page != nil {
		t.see(record, sighting.Page, sighting.Place)
		r.keep(ctx, step, record, sighting)
		record.Waited += waited
	}
	t.proceed(index, step, sighting.Found())
	return probe.Word{Waited: waited}
}

// mostOptional bounds the pages kept for calls such as isVisible(), which a test may make in a loop.
const mostOptional = 20

// recordOptional records a step that may miss: a question as it is asked, and a check of absence once it holds.
func (r *Recorder) recordOptional(ctx context.Context, t *recording, step *probe.Step) probe.Word {
	absence := step.MayMiss() && !step.Asks()
	if absence && !step.After {
		return probe.Word{Again: true}
	}
	index, record := t.add(step)
	if step.MayMiss() && t.optional.Add(1) <= mostOptional {
		if sightings, err := look(ctx, step, step.Links); err == nil && (absence || len(sightings[0].Found()) > 0) {
			r.keep(ctx, step, record, sightings[0])
		}
	}
	t.proceed(index, step, nil)
	return probe.Word{}
}

func (r *Recorder) keep(ctx context.Context, step *probe.Step, record *baseline.Step, sighting verdict.Sighting) {
	if r.ForFile {
		r.redactor.Add(step.Secrets(ctx)...) // by the end of the test, it may have signed out
	}
	record.Page, record.Place = r.into.AddPage(sighting.Page), sighting.Place
	for _, matches := range sighting.Matches {
		record.Matches = append(record.Matches, ids(matches))
	}
}

// await looks at the page once the step's element is ready for it.
func await(ctx context.Context, step *probe.Step) (sighting verdict.Sighting, waited time.Duration) {
	const forHidden = 2 * time.Second // after this Playwright's idea of visible counts, not ours
	began := time.Now()
	for misses := 0; ; waited = time.Since(began) {
		sightings, err := look(ctx, step, step.Links)
		if err == nil {
			sighting = sightings[0]
		} else if errors.Is(err, errUnlisted) {
			misses++
		}
		found := sighting.Found()
		ready := len(found) > 0 && (!step.NeedsVisible() || found[0].Is(page.Visible) || waited > forHidden)
		if ready || misses > 2 || step.After && !errors.Is(err, errUnlisted) {
			return sighting, waited
		}
		for ok := false; !ok; ok = alive(ctx, step, step.Links) {
			if waited = time.Since(began); waited > step.Patience() || !sleep(ctx, pace(waited)) {
				return sighting, waited
			}
		}
	}
}

func ids(elements []*page.Element) []int {
	all := make([]int, len(elements))
	for i, e := range elements {
		all[i] = e.ID
	}
	return all
}

func (t *track) navigate(f *fence, step *probe.Step) probe.Word {
	if step.Method == probe.Goto {
		index, _ := t.add(step)
		t.proceed(index, step, nil)
	}
	return probe.Word{Stop: f.trespass(step)}
}

// finish takes a last look at a test that has acted, and returns the page if there is one.
func (t *track) finish(ctx context.Context, step *probe.Step, awaited func() bool) (*baseline.Step, *page.Snapshot) {
	t.mu.Lock()
	acted := slices.ContainsFunc(t.trail.Steps, func(s *baseline.Step) bool { return s.Acts && s.Call != probe.Goto })
	t.mu.Unlock()
	if !acted {
		return nil, nil
	}
	t.settle(ctx, awaited)
	_, record := t.add(step)
	snapshot, err := step.Read(ctx, nil)
	if err != nil {
		return record, nil
	}
	t.see(record, snapshot, baseline.Place(snapshot.URL))
	return record, snapshot
}
