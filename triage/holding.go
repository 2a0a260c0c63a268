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

// aside is what a person keeps open beside the session's own runs: a held page, or a trace viewer.
type aside struct {
	*mend.Held
	release context.CancelFunc
}

func (a *aside) Close() { a.release() }

// register has the session end an aside when it has to, and wait until ended is called.
func (s *Session) register(a *aside) (ended func()) {
	s.with(func() { s.asides[a] = true })
	return func() {
		a.release()
		s.change("", func() { delete(s.asides, a) })
	}
}

// Hold reruns a test up to a proposal's step, and keeps the page open there. Proofs go on meanwhile.
func (s *Session) Hold(ctx context.Context, id string) (HeldPage, error) {
	proposal, tests, err := s.testOf(id)
	if err != nil {
		return nil, err
	}
	wanted, release := context.WithCancel(context.WithoutCancel(ctx))
	h, ready, ended := &aside{release: release}, make(chan *mend.Held, 1), make(chan error, 1)
	unregister := s.register(h)
	go func() {
		defer unregister()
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

// releaseAsides lets go of the held pages and the trace viewers.
func (s *Session) releaseAsides() {
	s.with(func() {
		for h := range s.asides {
			h.release()
		}
	})
}

// endAsides also waits for their processes to end, and reports whether there were any.
func (s *Session) endAsides() (some bool) {
	s.with(func() {
		for len(s.asides) > 0 {
			for h := range s.asides {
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
