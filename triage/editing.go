package triage

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn-dev/darn/probe"
)

const handEditsKind = "hand-edits"

// handEdits are what a person has changed in the source. They are saved, as a repair branch's worktree does not outlast
// its session.
type handEdits struct {
	Files map[string]handEdit
	Red   []string // the keys of the tests that failed before
}

type handEdit struct{ Before, After []byte }

func (h handEdits) files() []string { return slices.Sorted(maps.Keys(h.Files)) }

// Editing waits until no edit of darn's is in the tree, and keeps it so while a person edits files. Call the returned
// function when they are done: if they changed anything, the tests are probed and proved again.
func (s *Session) Editing(files ...string) (done func() (changed bool, err error), err error) {
	mender, err := s.open()
	if err != nil {
		return nil, err
	}
	s.running.Lock()
	before := map[string][]byte{}
	// An editor can open any file, and a change that the proof sees has to be in the commit too.
	for _, file := range slices.Concat(files, mender.Source.Suite().Paths()) {
		before[file] = s.read(file)
	}
	return func() (bool, error) {
		defer s.running.Unlock()
		changed := map[string]handEdit{}
		for file, text := range before {
			if now := s.read(file); !bytes.Equal(now, text) {
				changed[file] = handEdit{text, now}
			}
		}
		if len(changed) == 0 {
			return false, nil
		}
		s.releaseAsides() // they stand at lines that may have moved
		s.request(func() { s.takeIn(changed) })
		return true, errors.Join(s.saveHandEdits(s.handEdits), s.readSource())
	}, nil
}

// read returns nothing for a file that is not there.
func (s *Session) read(file string) []byte {
	text, _ := os.ReadFile(filepath.Join(s.suite.Dir, file))
	return text
}

// takeIn forgets the results that a person's changes put out of date. The caller holds the lock.
func (s *Session) takeIn(changed map[string]handEdit) {
	files := slices.Collect(maps.Keys(changed))
	for file, earlier := range s.handEdits.Files {
		edit, again := changed[file]
		if !again {
			edit = earlier
		}
		changed[file] = handEdit{earlier.Before, edit.After}
	}
	s.handEdits, s.applied, s.finishing = handEdits{Files: changed}, nil, false
	clear(s.undo)
	for _, t := range s.tests {
		if red := !t.result.Green() || len(t.report.Needed) > 0; red || s.mender.Defines(files, t.report) {
			*t = test{Test: t.Test, wanted: t.wanted, bystander: t.bystander, recorded: t.recorded, wasRed: t.wasRed || red, stage: StageQueued, proofs: map[string]probe.Result{}}
		}
		if t.wasRed {
			s.handEdits.Red = append(s.handEdits.Red, t.Key())
		}
	}
}

// inWorktree reports whether the suite is a copy that darn made, and not the person's own folder.
func (s *Session) inWorktree() bool {
	state, _ := filepath.EvalSymlinks(s.options.Store.Dir())
	inside, err := filepath.Rel(state, s.suite.Dir)
	return err == nil && filepath.IsLocal(inside)
}

func (s *Session) saveHandEdits(edits handEdits) error {
	if !s.options.Attended || !s.inWorktree() {
		return nil
	}
	text, _ := json.Marshal(edits)
	return s.options.Store.Put(handEditsKind, s.job.Scope, text)
}

// resumeHandEdits makes a person's changes again in a fresh worktree.
func (s *Session) resumeHandEdits() error {
	if !s.options.Attended || !s.inWorktree() {
		return nil
	}
	text, found, err := s.options.Store.Get(handEditsKind, s.job.Scope)
	if !found {
		return err
	}
	var saved handEdits
	if err := json.Unmarshal(text, &saved); err != nil {
		return fmt.Errorf("reading your saved edits: %w", err)
	}
	for _, file := range saved.files() {
		edit, now, path := saved.Files[file], s.read(file), filepath.Join(s.suite.Dir, file)
		switch {
		case bytes.Equal(now, edit.After): // it has been pushed
			delete(saved.Files, file)
			continue
		case bytes.Equal(now, edit.Before):
			s.notify("Your edit of " + file + " is resumed.")
		default:
			path = filepath.Join(s.options.Store.Dir(), "set-aside", s.id, file)
			s.notify(fmt.Sprintf("%s has changed on the branch since you edited it. Your version is set aside in %s", file, path))
			delete(saved.Files, file)
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, edit.After, 0o600)); err != nil {
			return fmt.Errorf("resuming your edit of %s: %w", file, err)
		}
	}
	if len(saved.Files) == 0 {
		saved = handEdits{}
	}
	s.with(func() { s.handEdits = saved })
	return s.saveHandEdits(saved)
}
