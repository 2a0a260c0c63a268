package triage

import (
	"context"
	"errors"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/store"
)

// Record runs the job's tests on a deployment where they are green, and saves what they saw as a baseline file.
// Tests that fail are left out, and returned.
func (s *Session) Record(ctx context.Context, path string) (green int, red []store.TestRef, err error) {
	s.recordOnly = true
	defer func() {
		if s.tree != nil {
			err, s.tree = errors.Join(err, s.tree.Close()), nil
		}
		err = s.tellable(ctx, err)
	}()
	if err := s.prepare(ctx); err != nil {
		return 0, nil, err
	}
	recorder := s.mender.Recorder(s.bounds(s.job.URL))
	recorder.ForFile = true
	s.enter(Recording, "Recording on %s", s.job.URL)
	outcome, err := s.suite.Run(ctx, probe.Run{
		URL: s.job.URL, Tests: s.selection(func(*test) bool { return true }), Args: s.options.Args, Watcher: recorder,
		Ended: func(t probe.Test, result probe.Result) {
			recorder.Ended(t, result)
			s.say(progress(&test{Test: t, result: result}))
		},
	})
	if err != nil {
		return 0, nil, err
	}
	for _, t := range outcome.Tests {
		if s.baseline.Trail(t.Key()) != nil {
			green++
		} else if outcome.First(t).Expected != "skipped" {
			red = append(red, mend.Ref(t))
		}
	}
	if green == 0 {
		first := "it did not run."
		if len(outcome.Tests) > 0 {
			first = failure(outcome.First(outcome.Tests[0]))
		}
		return 0, red, fault.Environment("no test is green there, so no baseline was written. The first: %s\nRecord a deployment on which the suite passes", first)
	}
	return green, red, s.baseline.Save(path, s.options.Redactor.String)
}
