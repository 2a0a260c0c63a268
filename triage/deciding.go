package triage

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/store"
)

var errPublished = errors.New("this run is published; start darn again to go on")

func (s *Session) open() (mender *mend.Mender, err error) {
	s.with(func() {
		switch mender = s.mender; {
		case s.phase == Published:
			err = errPublished
		case s.publishing:
			err = errors.New("this run is being published")
		case mender == nil || s.err != nil:
			err = errors.New("there is nothing to decide")
		}
	})
	return mender, err
}

// Decide saves a decision, and has what follows from it probed and proved in the background.
func (s *Session) Decide(d Decision) error {
	s.deciding.Lock()
	defer s.deciding.Unlock()
	mender, err := s.open()
	if err != nil {
		return err
	}
	var before []store.Proposal
	for _, id := range d.Proposals {
		err = errors.Join(err, mender.Update(id, func(p *store.Proposal) error {
			was := *p
			if err := mend.Decide(p, d.Status, d.Candidate, d.Author); err != nil {
				return err
			}
			before = append(before, was)
			return nil
		}))
	}
	if len(before) > 0 {
		s.request(func() { s.undo, s.finishing = append(s.undo, before), false })
	}
	return err
}

// Undo takes back the last decision.
func (s *Session) Undo(string) error {
	s.deciding.Lock()
	defer s.deciding.Unlock()
	mender, err := s.open()
	var last []store.Proposal
	s.with(func() {
		if n := len(s.undo); n > 0 && err == nil {
			last, s.undo = s.undo[n-1], s.undo[:n-1]
		}
	})
	if last == nil {
		return errors.Join(err, errors.New("there is nothing to undo"))
	}
	for _, was := range last {
		_ = mender.Update(was.ID, func(p *store.Proposal) error {
			if p.Chosen != was.Chosen {
				p.Proof, p.ProofNote = store.Unproved, ""
			}
			p.Status, p.Author, p.Override, p.DecidedAt, p.Chosen = was.Status, was.Author, was.Override, was.DecidedAt, was.Chosen
			return nil
		})
	}
	s.request(func() { s.finishing = false })
	return nil
}

// request makes a change that calls for more work.
func (s *Session) request(do func()) {
	s.change("", func() {
		do()
		s.due++
	})
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Editing waits until no edit of darn's is in the tree, and keeps it so while a person edits files. Call the returned
// function when they are done: if they changed anything, the tests are probed and proved again.
func (s *Session) Editing(files ...string) (done func() error, err error) {
	mender, err := s.open()
	if err != nil {
		return nil, err
	}
	// An editor can open any file, and a change that the proof sees has to be in the commit too.
	files = slices.Concat(files, mender.Source.Suite().Paths())
	s.releaseHolds()
	s.running.Lock()
	read := func(file string) string {
		text, _ := os.ReadFile(filepath.Join(s.suite.Dir, file))
		return string(text)
	}
	before := map[string]string{}
	for _, file := range files {
		before[file] = read(file)
	}
	return func() error {
		defer s.running.Unlock()
		changed := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return read(file) == before[file] })
		if len(changed) == 0 {
			return nil
		}
		s.request(func() {
			s.handEdited, s.undo, s.applied, s.finishing = append(s.handEdited, changed...), nil, nil, false
			for _, t := range s.tests {
				if red := !t.result.Green() || len(t.report.Needed) > 0; red || s.mender.Defines(changed, t.report) {
					*t = test{Test: t.Test, wanted: t.wanted, bystander: t.bystander, recorded: t.recorded, wasRed: t.wasRed || red, stage: StageQueued, proofs: map[string]probe.Result{}}
				}
			}
		})
		return s.readSource()
	}, nil
}

// settle waits until the accepted edits, and they alone, are proved.
func (s *Session) settle(ctx context.Context) (err error) {
	s.releaseHolds()
	if s.options.Attended && !s.isFinishing() {
		s.request(func() { s.finishing = true })
	}
	defer context.AfterFunc(ctx, func() { s.change("", func() {}) })()
	s.with(func() {
		for s.due > 0 && s.phase != Stopped && ctx.Err() == nil {
			s.changes.Wait()
		}
		if err = errors.Join(s.err, ctx.Err()); err == nil && s.due > 0 {
			err = errInterrupted
		}
	})
	return err
}
