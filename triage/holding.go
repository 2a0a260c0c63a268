package triage

import (
	"context"
	"errors"
	"slices"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/store"
)

// hold is a run that keeps a page open for a person.
type hold struct {
	*mend.Held
	release context.CancelFunc
}

func (h *hold) Close() { h.release() }

// Hold reruns a test up to a proposal's step, and keeps the page open there. Proofs go on meanwhile.
func (s *Session) Hold(ctx context.Context, id string) (HeldPage, error) {
	proposal, tests, err := s.testOf(id)
	if err != nil {
		return nil, err
	}
	wanted, release := context.WithCancel(context.WithoutCancel(ctx))
	h, ready, ended := &hold{release: release}, make(chan *mend.Held, 1), make(chan error, 1)
	s.with(func() { s.holds[h] = true })
	go func() {
		defer s.change("", func() { delete(s.holds, h) })
		ended <- s.keepOpen(wanted, proposal, tests, ready)
	}()
	select {
	case h.Held = <-ready:
		return h, nil
	case err = <-ended:
		err = errors.Join(errors.New("the test ended before it reached this step"), s.tellable(ctx, err))
	case <-ctx.Done():
		err = ctx.Err()
	}
	release()
	return nil, err
}

// keepOpen has the suite to itself on the way to the step, as it loads the source and runs the setup, and again for the
// teardown. In between, its test stands still.
func (s *Session) keepOpen(wanted context.Context, proposal store.Proposal, tests []probe.Test, ready chan<- *mend.Held) error {
	s.running.Lock()
	defer s.running.Unlock()
	mender, err := s.open()
	if err != nil || wanted.Err() != nil {
		return err
	}
	pass := mender.Pass(s.bounds(s.job.URL))
	held, ended := pass.HoldAt(wanted, proposal), make(chan struct{})
	running, stop := context.WithCancel(context.WithoutCancel(wanted))
	go func() {
		defer close(ended)
		_, err = s.suite.Run(running, probe.Run{URL: s.job.URL, Tests: tests, Args: s.options.Args, Watcher: pass})
	}()
	select {
	case page := <-held:
		s.running.Unlock()
		ready <- page
		select {
		case <-wanted.Done():
		case <-ended:
		}
		s.running.Lock()
	case <-wanted.Done():
	case <-ended:
	}
	stop()
	<-ended
	return err
}

// releaseHolds lets go of the held pages.
func (s *Session) releaseHolds() {
	s.with(func() {
		for h := range s.holds {
			h.release()
		}
	})
}

// endHolds also waits for their runs to end, and reports whether there were any.
func (s *Session) endHolds() (some bool) {
	s.with(func() {
		for len(s.holds) > 0 {
			for h := range s.holds {
				h.release()
			}
			some = true
			s.changes.Wait()
		}
	})
	return some
}

// checkModelLocators tries what the model has proposed on the live page. Its answers come when their tests have gone on,
// so those run once more, all in one run whose results are thrown away. The caller holds running.
func (s *Session) checkModelLocators(ctx context.Context) {
	waiting := slices.DeleteFunc(s.mender.Proposals(), func(p store.Proposal) bool { return len(p.Unchecked) == 0 })
	var tests []probe.Test
	for _, p := range waiting {
		_, its, _ := s.testOf(p.ID)
		tests = append(tests, slices.DeleteFunc(its, func(t probe.Test) bool {
			return slices.ContainsFunc(tests, func(other probe.Test) bool { return other.ID == t.ID })
		})...)
	}
	pass := s.mender.Pass(s.bounds(s.job.URL))
	defer pass.CheckAt(waiting)()
	if len(tests) == 0 {
		return
	}
	s.enter(Checking, "Trying the model's locators on the live page, in %s", plain.Count(len(tests), "test"))
	if _, err := s.suite.Run(ctx, probe.Run{URL: s.job.URL, Tests: tests, Args: s.options.Args, Watcher: pass}); err != nil && ctx.Err() == nil {
		s.notify("The model's locators could not be tried: " + s.tellable(ctx, err).Error())
	}
}
