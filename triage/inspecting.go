package triage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/store"
)

// testOf returns a proposal, and the first test that meets it with that test's serial group.
func (s *Session) testOf(id string) (store.Proposal, []probe.Test, error) {
	proposals := s.State().Proposals
	at := slices.IndexFunc(proposals, func(p store.Proposal) bool { return p.ID == id })
	found := false
	tests := s.selection(func(t *test) bool {
		first := !found && slices.Contains(t.proposals(), id)
		found = found || first
		return first
	})
	if at < 0 || len(tests) == 0 {
		return store.Proposal{}, nil, errors.New("no test has finished with this locator yet")
	}
	return proposals[at], tests, nil
}

// Hold reruns a test up to a proposal's step, and keeps the page open there. Proofs wait until it is closed.
func (s *Session) Hold(ctx context.Context, id string) (HeldPage, error) {
	proposal, tests, err := s.testOf(id)
	if err != nil {
		return nil, err
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	pass := s.currentMender().Pass(s.bounds(s.job.URL))
	held, ended := pass.HoldAt(proposal), make(chan error, 1)
	go func() {
		s.running.Lock()
		defer s.running.Unlock()
		_, err := s.suite.Run(running, probe.Run{URL: s.job.URL, Tests: tests, Args: s.options.Args, Watcher: pass})
		ended <- err
	}()
	s.with(func() { s.holds = append(s.holds, stop) })
	select {
	case page := <-held:
		return &heldPage{Held: page, close: stop}, nil
	case err = <-ended:
		err = errors.Join(errors.New("the test ended before it reached this step"), err)
	case <-ctx.Done():
		err = ctx.Err()
	}
	stop()
	return nil, err
}

func (s *Session) releaseHolds() {
	s.with(func() {
		for _, release := range s.holds {
			release()
		}
		s.holds = nil
	})
}

type heldPage struct {
	*mend.Held
	close func()
}

func (h *heldPage) Close() { h.close() }

// Trace reruns a proposal's test with tracing on, and opens the trace in Playwright's viewer. A trace holds all that
// the test typed, so it is kept only while the viewer is open.
func (s *Session) Trace(ctx context.Context, id string) error {
	folder, err := os.MkdirTemp("", "darn-trace-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	outcome, tests, err := s.rerun(ctx, id, folder, "--trace=on")
	if err != nil {
		return err
	}
	for _, t := range slices.Backward(tests) {
		if trace := outcome.First(t).Trace; trace != "" {
			return s.suite.ShowTrace(ctx, trace)
		}
	}
	return fmt.Errorf("the run of %s left no trace", tests[0].File)
}

// RerunHeaded runs a proposal's test in a browser that a person can watch.
func (s *Session) RerunHeaded(ctx context.Context, id string) error {
	_, _, err := s.rerun(ctx, id, "", "--headed")
	return err
}

// rerun runs a test plainly, with the edits that are in force.
func (s *Session) rerun(ctx context.Context, id, artifacts, flag string) (_ *probe.Outcome, _ []probe.Test, err error) {
	_, tests, err := s.testOf(id)
	if err != nil {
		return nil, nil, err
	}
	if len(s.fenced(tests)) < len(tests) {
		return nil, nil, errors.New("this test would leave the deployment, so darn runs it only under watch")
	}
	s.running.Lock()
	defer s.running.Unlock()
	if _, err := s.open(); err != nil || s.tree == nil {
		return nil, nil, errors.Join(err, errors.New("the test cannot be run again now"))
	}
	defer func() { err = errors.Join(err, s.tree.Restore()) }()
	if err := s.tree.Apply(trial{proposals: s.mender.Active()}.edits()); err != nil {
		return nil, nil, err
	}
	outcome, err := s.suite.Run(ctx, probe.Run{URL: s.job.URL, Tests: tests, Args: append(slices.Clip(s.options.Args), flag), Artifacts: artifacts})
	return outcome, tests, err
}
