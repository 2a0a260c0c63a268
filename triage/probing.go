package triage

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/site"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

var errTimeLimit = errors.New("the time limit was reached")

// mostRounds bounds replays. A toast that vanishes or a drifted action takes a round each, so a few may be needed.
const mostRounds = 8

// probe runs tests under watch until every result stands. When time runs out, what was found by then is kept.
func (s *Session) probe(parent context.Context) error {
	ctx, cancel := context.WithTimeoutCause(parent, s.options.Config.Limits.Time, errTimeLimit)
	defer cancel()
	err := s.probeRounds(ctx)
	late := errors.Is(err, errTimeLimit) && parent.Err() == nil
	if late {
		s.notify(fmt.Sprintf("The time limit of %s was reached. What was found is proved, and the rest goes to review.", s.options.Config.Limits.Time))
		err = s.countTheRest(parent)
	}
	s.evidence.Wait()
	s.change("", func() {
		users := map[string][]store.TestRef{}
		for _, t := range s.tests {
			t.stage, t.unconfirmed = StageProbed, late && s.isDue(t)
			for _, id := range t.proposals() {
				users[id] = append(users[id], mend.Ref(t.Test))
			}
		}
		s.mender.Keep(users)
	})
	return err
}

// countTheRest makes sure that every test for which time or rounds have run out is known, so that none passes for judged.
func (s *Session) countTheRest(ctx context.Context) error {
	var unknown bool
	s.with(func() { unknown = s.wholeSuite() && len(s.tests) == 0 })
	if unknown {
		listed, err := s.suite.List(ctx, s.job.URL, s.selectingArgs())
		if err != nil {
			return err
		}
		s.learn(listed)
	}
	return errors.Join(s.addBystanders(ctx), s.checkEnvironment())
}

func (t *test) proposals() []string {
	if t.report.Stop == "" || slices.Contains(t.report.Needed, t.report.Stop) {
		return t.report.Needed
	}
	return append(slices.Clip(t.report.Needed), t.report.Stop)
}

func (s *Session) probeRounds(ctx context.Context) error {
	var first bool
	s.with(func() { first = s.wholeSuite() && len(s.tests) == 0 })
	if first {
		if err := s.round(ctx, nil, s.selectingArgs()); err != nil {
			return err
		}
	}
	for range mostRounds {
		// Bystanders share a run with the second tries, as each start of Playwright costs seconds.
		err := s.addBystanders(ctx)
		due := s.selection(s.isDue)
		if err != nil || len(due) == 0 {
			return errors.Join(err, s.checkEnvironment())
		}
		if err := s.round(ctx, due, s.options.Args); err != nil {
			return err
		}
	}
	return s.countTheRest(ctx)
}

// isDue reports whether a test has to be probed, or probed again. One failure is no verdict: the test may be flaky,
// or darn's own pause may have upset it. The caller holds the lock.
func (s *Session) isDue(t *test) bool {
	switch {
	case t.runs == 0, t.scouted && !t.recorded:
		return true
	case t.result.Green() || t.report.Trespass != "" || t.result.Expected == "skipped":
		return false
	case !t.result.Ran():
		return t.runs < mostRounds && s.isUnblocked(t)
	}
	return t.failures < 2 && !t.bystander || s.mender.Outdated(t.report)
}

// scouts reports whether a test runs without its baseline for now. Most bystanders pass as they are or stay red, and only
// one that an edit turns green has to be compared. The caller holds the lock.
func (s *Session) scouts(t *test) bool {
	return t.bystander && !t.scouted && !t.recorded && s.job.BaselineURL != ""
}

// isUnblocked reports whether what held a test up has come to pass, or is about to be tried again.
func (s *Session) isUnblocked(t *test) bool {
	before := slices.DeleteFunc(slices.Clone(s.tests), func(other *test) bool {
		return !other.result.Ran() || !slices.Contains(t.Needs, other.Project) && (t.Group == "" || other.Group != t.Group)
	})
	return len(before) > 0 && !slices.ContainsFunc(before, func(other *test) bool { return !other.result.Green() && !s.isDue(other) })
}

// round is one run on the baseline, for the tests that it lacks, and one on the deployment under test.
func (s *Session) round(ctx context.Context, tests []probe.Test, args []string) error {
	if err := s.recordBaseline(ctx, tests, args); err != nil {
		return err
	}
	pass := s.mender.Pass(s.bounds(s.job.URL))
	ask := func(question func(*test) bool) func(probe.Test) bool {
		return func(t probe.Test) (answer bool) {
			s.with(func() { answer = question(s.know(t)) })
			return answer
		}
	}
	pass.Replay = ask(func(t *test) bool { return t.result.Ran() && (!t.result.Green() || len(t.report.Needed) > 0) })
	pass.Bystander = ask(func(t *test) bool { return t.bystander })
	s.enter(Probing, "Probing %s on %s", describeRun(tests), s.job.URL)
	watched, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	outcome, err := s.suite.Run(watched, probe.Run{
		URL: s.job.URL, Tests: tests, Args: args, Watcher: pass, Listed: s.learn, Started: s.mark(StageProbing),
		Ended: func(t probe.Test, result probe.Result) {
			if result.Status == "interrupted" || watched.Err() != nil {
				return
			}
			if ask(s.scouts)(t) && result.Green() && pass.Repaired(t, result) {
				s.with(func() { s.know(t).scouted = true })
				return
			}
			s.conclude(t, result, pass.End(t, result))
			if result.Ran() && !result.Green() {
				if down := site.Check(watched, s.job.URL); down != nil {
					stop(down)
				}
			}
		},
	})
	if err != nil {
		return err
	}
	// Playwright says nothing of a test behind a failed setup, nor of one that has gone.
	for _, t := range slices.Concat(tests, outcome.Tests) {
		s.with(func() {
			if known := s.byID[t.ID]; known != nil && len(outcome.Attempts[t.ID]) == 0 {
				known.runs++
			}
		})
	}
	return nil
}

func describeRun(tests []probe.Test) string {
	if tests == nil {
		return "the suite"
	}
	return plain.Count(len(tests), "test")
}

func (s *Session) learn(tests []probe.Test) {
	s.change("", func() {
		for _, t := range tests {
			// Playwright may run more than was asked for, as a selection by title is not exact.
			if s.wholeSuite() || t.Support {
				s.know(t)
			}
		}
	})
}

func (s *Session) mark(stage Stage) func(probe.Test) {
	return func(t probe.Test) { s.change("", func() { s.know(t).stage = stage }) }
}

func (s *Session) recordBaseline(ctx context.Context, tests []probe.Test, args []string) error {
	if s.job.BaselineURL == "" {
		return nil
	}
	if tests != nil {
		due := map[string]bool{}
		for _, t := range tests {
			due[t.ID] = true
		}
		if tests = s.selection(func(t *test) bool { return due[t.ID] && !t.recorded && !s.scouts(t) }); len(tests) == 0 {
			return nil
		}
	}
	s.enter(Recording, "Recording %s on the baseline, %s", describeRun(tests), s.job.BaselineURL)
	recorder := s.mender.Recorder(s.bounds(s.job.BaselineURL))
	_, err := s.suite.Run(ctx, probe.Run{
		URL: s.job.BaselineURL, Tests: tests, Args: args, Watcher: recorder, Listed: s.learn, Started: s.mark(StageBaseline),
		Ended: func(t probe.Test, result probe.Result) {
			recorder.Ended(t, result)
			s.mark(StageQueued)(t)
		},
	})
	s.with(func() {
		for _, t := range s.tests {
			// One that came from a shard has its turn if it is ever probed again.
			t.recorded = t.recorded || t.runs == 0 && !t.bystander || slices.ContainsFunc(tests, func(ran probe.Test) bool { return ran.ID == t.ID })
		}
	})
	return err
}

func (s *Session) conclude(ended probe.Test, result probe.Result, seen mend.Report) {
	var line string
	s.change("", func() {
		t := s.know(ended)
		switch {
		case !result.Ran() && t.result.Ran() && result.Expected != "skipped":
			return // it was held up this time, and what it did before stands
		case result.Green():
			t.flaky = t.flaky || t.result.Ran() && !t.result.Green() && len(seen.Needed) == 0 && !t.wasRed
			t.failures = 0
		case len(seen.Needed) > len(t.report.Needed):
			t.failures = 1 // it got further than before
		default:
			t.failures++
		}
		t.runs++
		t.result, t.report, t.stage = result, seen, StageProbed
		line = progress(t)
	})
	s.say(line)
}

func progress(t *test) string {
	word := "fails"
	switch {
	case !t.result.Ran():
		word = "did not run"
	case t.result.Green() && len(t.report.Needed) > 0:
		word = "passes through " + plain.Count(len(t.report.Needed), "new locator")
	case t.result.Green():
		word = "passes"
	}
	return fmt.Sprintf("  %s › %s: %s", t.File, mend.Ref(t.Test).Title, word)
}

var (
	setupName    = regexp.MustCompile(`(?i)setup|set-up|auth|log-?in|sign-?in|seed`)
	browserFault = regexp.MustCompile(`(Target|Page) crashed|[Bb]rowser has been closed|net::ERR_(NAME_NOT_RESOLVED|CONNECTION_REFUSED|INTERNET_DISCONNECTED|CERT_)`)
)

// checkEnvironment returns an environment failure if tests fail for want of a login, a set-up or a working browser.
func (s *Session) checkEnvironment() (err error) {
	s.with(func() {
		var failed, refused, crashed []*test
		loggedIn, anyGreen := false, false
		for _, t := range s.tests {
			loggedIn, anyGreen = loggedIn || t.report.LoggedIn, anyGreen || t.result.Green()
			if !t.result.Ran() || t.result.Green() || t.report.Trespass != "" {
				continue
			}
			failed = append(failed, t)
			if t.report.LoginFailed != "" {
				refused = append(refused, t)
			}
			if t.crashed() {
				crashed = append(crashed, t)
			}
			if strings.Contains(t.result.Error(), "ENOSPC") {
				err = fault.Environment("the disk is full: %s\nNo test was judged. Free some space, and run again", s.cause(t))
				return
			}
			if t.Support && setupName.MatchString(t.Project+t.File) && s.blocks(t) && !s.mayBeRot(t) {
				err = fault.Environment("the setup test %q failed, and not through a broken locator: %s\nNo test was judged. Check the login and the site", mend.Ref(t.Test).Title, s.cause(t))
				return
			}
		}
		switch {
		case len(refused) > 0 && !loggedIn:
			err = fault.Environment("the suite's login fails: %s\nNo test was judged. Check the account and its password", refused[0].report.LoginFailed)
		case len(crashed) > 0 && len(crashed) == len(failed) && !anyGreen:
			err = fault.Environment("the browser or its connection fails: %s\nNo test was judged. Check the machine's memory, disk and network", s.cause(crashed[0]))
		}
	})
	return err
}

func (t *test) crashed() bool {
	return browserFault.MatchString(t.result.Error()) && t.result.Status != "timedOut"
}

func (s *Session) blocks(setup *test) bool {
	return slices.ContainsFunc(s.tests, func(t *test) bool { return slices.Contains(t.Needs, setup.Project) })
}

func (s *Session) mayBeRot(t *test) bool {
	return t.report.LoginFailed == "" && slices.ContainsFunc(s.mender.Proposals(), func(p store.Proposal) bool {
		return p.ID == t.report.Stop && p.Kind == store.BrokenLocator && p.Verdict != store.Regression
	})
}

func (s *Session) cause(t *test) string {
	if t.report.LoginFailed != "" {
		return t.report.LoginFailed
	}
	return report.ParseError(t.result.Error()).Summary()
}
