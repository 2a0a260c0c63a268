// Package triage owns darn's one flow: intake, probe, decide, prove and publish. It knows no front end.
package triage

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/internal/site"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/evidence"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/model"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/workspace"
)

// Options set up a session.
type Options struct {
	Config   config.Config
	Store    *store.Store
	Redactor *secret.Redactor
	Intake   Intake
	// Publisher is nil when finishing should leave the edits in the tree.
	Publisher Publisher
	Args      []string // for Playwright

	// Attended means that a person decides. Run then goes on serving decisions, and only accepted edits are kept.
	Attended bool
	DryRun   bool // leave the tree as it was
	Bridge   bool

	Shard Shard     // the part of the job to take, if not all of it
	Merge []Summary // of all the shards of the job, whose findings take the place of its tests
}

// Session is one triage. Its methods are safe for concurrent use.
type Session struct {
	options    Options
	id         string
	started    time.Time
	wake       chan struct{}
	recordOnly bool // the job's own baseline has no part in making a new one
	// running is held by whatever runs Playwright or edits the tree, as they would upset each other.
	running sync.Mutex
	// deciding is held through a decision, so that publishing begins before one or after it.
	deciding sync.Mutex

	// These are set by prepare.
	job      Job
	suite    *probe.Suite
	tree     *workspace.Tree
	baseline *baseline.Baseline
	diff     *fediff.Diff
	model    *model.Client
	evidence *evidence.Folder
	listed   []probe.Test // the whole suite, once it has been needed
	split    split

	mu          sync.Mutex
	mender      *mend.Mender
	phase       Phase
	err         error
	tests       []*test
	byID        map[string]*test
	applied     []string                  // the proposals of the last proof
	reach       map[string][]locator.Site // the tests that can run an edit
	handEdits   handEdits
	unrepaired  map[locator.Site]bool // the tests that no earlier repair reaches
	publishing  bool
	finishing   bool // only accepted edits count
	due         int  // requests for work that are not yet done
	notices     []string
	undo        map[string][]undoStep // by author
	asides      map[*aside]bool
	links       Links
	patch       string
	state       *State // nil after a change
	subscribers map[*func(Event)]bool
	changes     *sync.Cond
}

// New returns a session that has not begun. Close it when done.
func New(options Options) *Session {
	now := time.Now()
	s := &Session{
		options: options, started: now, id: now.UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:4]), wake: make(chan struct{}, 1),
		phase: Preparing, byID: map[string]*test{}, reach: map[string][]locator.Site{}, subscribers: map[*func(Event)]bool{}, due: 1,
		undo: map[string][]undoStep{}, asides: map[*aside]bool{},
	}
	s.changes = sync.NewCond(&s.mu)
	return s
}

// Run prepares, probes and proves. If the session is attended, it then serves decisions until ctx ends.
func (s *Session) Run(ctx context.Context) error {
	defer context.AfterFunc(ctx, s.releaseAsides)()
	err := s.prepare(ctx)
	for err == nil {
		var due int
		s.with(func() { due = s.due })
		// Some suites cannot run twice at once, such as one whose setup takes a port. A held page then gives way.
		if err = s.work(ctx); err != nil && ctx.Err() == nil && s.endAsides() {
			err = s.work(ctx)
		}
		if err != nil {
			break
		}
		s.change("", func() {
			if s.due -= due; s.due == 0 && s.phase != Published {
				s.phase = Idle
			}
		})
		if !s.options.Attended {
			return nil
		}
		select {
		case <-s.wake:
		case <-ctx.Done():
			s.change("", func() { s.phase = Stopped })
			return nil
		}
	}
	err = s.tellable(ctx, err)
	s.change("", func() { s.phase, s.err = Stopped, err })
	if s.options.Attended && ctx.Err() != nil {
		return nil // quitting is no error
	}
	return err
}

var errInterrupted = errors.New("interrupted\nNo unproved edit was left behind. Run the same command again")

// tellable returns an error as people may read it.
func (s *Session) tellable(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil && !errors.Is(err, workspace.ErrNotRestored):
		return errInterrupted
	case errors.Is(err, syscall.ENOSPC):
		err = fmt.Errorf("%w\nThe disk is full. Free some space, and run again", err)
	}
	return redactedError{err, s.options.Redactor}
}

type redactedError struct {
	error
	redactor *secret.Redactor
}

func (e redactedError) Error() string { return e.redactor.String(e.error.Error()) }
func (e redactedError) Unwrap() error { return e.error }

func (s *Session) prepare(ctx context.Context) error {
	o := s.options
	if err := probe.CheckArgs(o.Args); err != nil {
		return err
	}
	job, err := o.Intake.Prepare(ctx, s.say)
	if err != nil {
		return err
	}
	if s.recordOnly {
		job.Baseline, job.BaselineURL = "", ""
	}
	s.change("", func() { s.job = job })
	if s.suite, err = probe.Open(job.Dir, o.Config.Playwright, o.Store.Dir(), secret.ChildEnv(o.Config.PassEnv)); err != nil {
		return err
	}
	if s.tree, err = workspace.Open(ctx, s.suite.Dir, o.Store.Dir(), s.notify); err != nil {
		return err
	}
	s.suite.RemoveLeftovers()
	s.evidence = &evidence.Folder{Dir: o.Store.EvidenceDir(s.id), Redact: o.Redactor.String}
	if s.diff, err = fediff.Parse(job.Diff); err != nil {
		return err
	}
	s.baseline = baseline.New()
	if job.Baseline != "" {
		if s.baseline, err = baseline.Load(job.Baseline); err != nil {
			return err
		}
	}
	if err := errors.Join(site.Check(ctx, job.URL), site.Check(ctx, job.BaselineURL)); err != nil {
		return err
	}
	if !s.recordOnly && job.Baseline == "" && job.BaselineURL == "" && len(job.Diff) == 0 {
		s.say("There is no baseline and no diff, so more goes to review. See --baseline-url, --fe-diff and darn record.")
	}
	var notice string
	if s.model, notice, err = model.FromEnv(o.Config, o.Store, o.Redactor); err != nil {
		return err
	}
	if s.model != nil || o.Attended {
		s.notify(notice)
	}
	if err := s.resumeHandEdits(); err != nil {
		return err
	}
	if err := s.readSource(); err != nil {
		return err
	}
	if len(o.Merge) > 0 {
		s.adopt()
		return nil
	}
	if err := s.chooseTests(ctx); err != nil {
		return err
	}
	s.with(func() {
		for _, t := range s.tests {
			t.wasRed = slices.Contains(s.handEdits.Red, t.Key())
		}
	})
	return nil
}

// readSource starts afresh from the files as they are, keeping what people have decided.
func (s *Session) readSource() error {
	o := s.options
	saved, err := o.Store.Proposals(s.job.Scope)
	if err != nil {
		return err
	}
	var mender *mend.Mender
	mender = mend.New(mend.Options{
		Dir: s.suite.Dir, Source: source.Open(s.suite.Dir, o.Config.Editable), Baseline: s.baseline, Diff: s.diff, Redactor: o.Redactor,
		Prefer: o.Config.Prefer, KeepKind: slices.Equal(o.Config.Prefer, config.Default().Prefer), Attempts: o.Config.Limits.Attempts,
		Model: s.model, ModelOnAll: o.Attended, Capture: s.evidence.Capture, Saved: saved, Refused: s.job.Refused, TimedOut: s.timedOut,
		Notify: s.notify,
		Changed: func(p store.Proposal) {
			// The model may still answer about source that a person has edited since.
			if s.currentMender() != mender {
				return
			}
			if s.save(p); len(p.Unchecked) > 0 {
				s.nudge()
			}
		},
	})
	unrepaired := beyondRepairs(s.job, s.suite.Dir, mender.Source)
	s.change("", func() { s.mender, s.unrepaired = mender, unrepaired })
	return nil
}

func (s *Session) currentMender() (mender *mend.Mender) {
	s.with(func() { mender = s.mender })
	return mender
}

func (s *Session) save(p store.Proposal) {
	p = s.storable(p)
	if err := s.options.Store.SaveProposal(p); err != nil {
		s.notify("A decision could not be saved: " + err.Error())
	}
	s.change("", func() {})
}

// storable masks the secrets that have become known since a proposal was made, and leaves out the run-time values of
// a chain that holds one. Such a proposal is found again, not resumed.
func (s *Session) storable(p store.Proposal) store.Proposal {
	mask := func(texts ...*string) {
		for _, text := range texts {
			*text = s.options.Redactor.String(*text)
		}
	}
	maskAll := func(texts *[]string) {
		*texts = slices.Clone(*texts)
		for i := range *texts {
			mask(&(*texts)[i])
		}
	}
	maskSignals := func(of *store.Signals) {
		mask(&of.Name, &of.Label, &of.Placeholder, &of.Text, &of.Alt, &of.Title, &of.TestID)
		maskAll(&of.Surroundings)
	}
	p.Scope, p.Candidates = s.job.Scope, slices.Clone(p.Candidates)
	mask(&p.Locator, &p.URL, &p.Reason, &p.Expected, &p.Observed, &p.Family, &p.ProofNote, &p.ModelNote)
	if p.Before != nil {
		p.Before = new(*p.Before)
		maskSignals(p.Before)
	}
	for i := range p.Candidates {
		c := &p.Candidates[i]
		mask(&c.Locator)
		maskAll(&c.Evidence)
		maskAll(&c.Objections)
		maskSignals(&c.Signals)
		if text := c.Use.String() + c.With.String(); s.options.Redactor.String(text) != text {
			c.Use, c.With = nil, nil
		}
	}
	return p
}

func (s *Session) bounds(address string) mend.Bounds {
	others := []string{s.job.URL, s.job.BaselineURL}
	for _, env := range s.options.Config.Environments {
		others = append(others, env.URL, env.BaselineURL)
	}
	return mend.Bounds{URL: address, Others: others, ThirdParty: s.options.Config.ThirdParty}
}

// work probes until no test's result is out of date, and proves what that leaves.
func (s *Session) work(ctx context.Context) error {
	s.running.Lock()
	defer s.running.Unlock()
	if s.State().Phase == Published {
		return nil // the model has answered late
	}
	if err := s.probe(ctx); err != nil {
		return err
	}
	if err := s.prove(ctx); err != nil {
		return err
	}
	s.checkModelLocators(ctx)
	return nil
}

// Close takes back unproved edits, and saves the run with its evidence page. Call it once Run has returned.
func (s *Session) Close() error {
	s.endAsides()
	s.running.Lock()
	defer s.running.Unlock()
	if s.tree == nil {
		return nil
	}
	err := s.tree.Close()
	s.tree = nil
	return errors.Join(err, s.record())
}

// evidencePage is where Close writes the page over the whole run.
func (s *Session) evidencePage() string {
	return filepath.Join(s.options.Store.EvidenceDir(s.id), "index.html")
}

// Subscribe has listener called after each change, on the session's goroutines. It must not block.
func (s *Session) Subscribe(listener func(Event)) (cancel func()) {
	s.with(func() { s.subscribers[&listener] = true })
	return func() { s.with(func() { delete(s.subscribers, &listener) }) }
}

func (s *Session) with(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// change makes a change under the lock, and tells the subscribers.
func (s *Session) change(text string, do func()) {
	var listeners []func(Event)
	s.with(func() {
		do()
		s.state = nil
		s.changes.Broadcast()
		for listener := range s.subscribers {
			listeners = append(listeners, *listener)
		}
	})
	for _, listener := range listeners {
		listener(Event{Text: s.options.Redactor.String(text)})
	}
}

func (s *Session) say(text string) { s.change(text, func() {}) }

func (s *Session) notify(text string) {
	var known bool
	s.with(func() { known = text == "" || slices.Contains(s.notices, text) })
	if !known {
		s.change(text, func() { s.notices = append(slices.Clip(s.notices), text) })
	}
}

func (s *Session) enter(phase Phase, format string, args ...any) {
	s.change(fmt.Sprintf(format, args...), func() { s.phase = phase })
}
