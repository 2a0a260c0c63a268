package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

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
	var step undoStep
	for _, id := range d.Proposals {
		err = errors.Join(err, mender.Update(id, func(p *store.Proposal) error {
			was := *p
			if err := mend.Decide(p, d.Status, d.Candidate, d.Author); err != nil {
				return err
			}
			step = append(step, decided{was, p.DecidedAt})
			return nil
		}))
	}
	if len(step) > 0 {
		s.request(func() { s.undo[d.Author], s.finishing = append(s.undo[d.Author], step), false })
	}
	return err
}

// undoStep is what one Decision changed.
type undoStep []decided

type decided struct {
	was store.Proposal
	at  time.Time
}

// Undo takes back a person's last decision, except where someone else has decided since.
func (s *Session) Undo(author string) error {
	s.deciding.Lock()
	defer s.deciding.Unlock()
	mender, err := s.open()
	if err != nil {
		return err
	}
	var last undoStep
	s.with(func() {
		if steps := s.undo[author]; len(steps) == 1 {
			last = steps[0]
			delete(s.undo, author)
		} else if len(steps) > 1 {
			last, s.undo[author] = steps[len(steps)-1], steps[:len(steps)-1]
		}
	})
	if last == nil {
		return errors.New("you have no decision to undo")
	}
	for _, d := range last {
		err = cmp.Or(mender.Update(d.was.ID, d.takeBack), err)
	}
	s.request(func() { s.finishing = false })
	return err
}

func (d decided) takeBack(p *store.Proposal) error {
	if !p.DecidedAt.Equal(d.at) {
		return fmt.Errorf("%s has decided on %s since, so that stands", p.Author, p.Site)
	}
	if p.Chosen != d.was.Chosen {
		p.Proof, p.ProofNote = store.Unproved, ""
	}
	p.Status, p.Author, p.Override, p.DecidedAt, p.Chosen = d.was.Status, d.was.Author, d.was.Override, d.was.DecidedAt, d.was.Chosen
	return nil
}

// request makes a change that calls for more work.
func (s *Session) request(do func()) {
	s.change("", func() {
		do()
		s.due++
	})
	s.nudge()
}

// nudge has Run look for work.
func (s *Session) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// settle waits until the accepted edits, and they alone, are proved.
func (s *Session) settle(ctx context.Context) (err error) {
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
