package triage

import (
	"errors"
	"path/filepath"

	"github.com/darn-dev/darn/triage/workspace"
)

// Lend hands over the session's lock on a folder, with none of its edits in it, until done is called. The tree is nil
// if the session does not hold that folder. What the borrower changes counts as edited by hand.
func (s *Session) Lend(dir string) (tree *workspace.Tree, done func() error, err error) {
	var phase Phase
	s.with(func() { phase = s.phase })
	if phase == Preparing {
		return nil, nil, errors.New("darn is still starting; try again in a moment")
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil || s.suite == nil || s.suite.Dir != dir {
		return nil, func() error { return nil }, err
	}
	edited, err := s.Editing()
	if err != nil {
		// A session that has ended has nothing to probe again, and still holds the lock.
		s.running.Lock()
		return s.tree, func() error {
			s.running.Unlock()
			return nil
		}, nil
	}
	return s.tree, func() error {
		_, err := edited()
		return err
	}, nil
}
