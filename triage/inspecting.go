package triage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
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

// Trace reruns a proposal's test with tracing on, and serves the trace in Playwright's viewer until ctx ends. A trace
// holds all that the test typed, so it is kept no longer.
func (s *Session) Trace(ctx context.Context, id string, serving func(address string)) error {
	if _, err := s.open(); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer s.register(&aside{release: stop})()
	folder, err := s.suite.Scratch()
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	outcome, tests, err := s.rerun(ctx, id, folder, "--trace=on")
	if err != nil {
		return s.tellable(ctx, err)
	}
	for _, t := range slices.Backward(tests) {
		if trace := outcome.First(t).Trace; trace != "" {
			return s.suite.ShowTrace(ctx, trace, serving)
		}
	}
	return fmt.Errorf("the run of %s left no trace", tests[0].File)
}

// RerunHeaded runs a proposal's test in a browser that a person can watch. It says why the test failed, or returns "".
func (s *Session) RerunHeaded(ctx context.Context, id string) (why string, err error) {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return "", errors.New("there is no display for a browser's window\nRun darn on a desktop, or look at the trace instead")
	}
	outcome, tests, err := s.rerun(ctx, id, "", "--headed")
	if err != nil {
		return "", s.tellable(ctx, err)
	}
	for _, t := range tests {
		if result := outcome.First(t); !result.Green() {
			return s.options.Redactor.String(strings.TrimRight(failure(result), ":.")), nil
		}
	}
	return "", nil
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
	if _, err := s.open(); err != nil || s.tree == nil || ctx.Err() != nil {
		return nil, nil, errors.Join(err, errors.New("the test cannot be run again now"))
	}
	defer func() { err = errors.Join(err, s.tree.Restore()) }()
	if err := s.tree.Apply(trial{proposals: s.mender.Active()}.edits()); err != nil {
		return nil, nil, err
	}
	outcome, err := s.suite.Run(ctx, probe.Run{URL: s.job.URL, Tests: tests, Args: append(slices.Clip(s.options.Args), flag), Artifacts: artifacts})
	return outcome, tests, err
}
