// Package workspace makes edits in the suite's folder so that they can always be taken back, even after a kill.
package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/renameio/v2"

	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
)

// ErrNotRestored means that the tree still holds edits that were to be taken back.
var ErrNotRestored = errors.New("unproved edits could not be taken back")

// Tree is a suite's folder, locked against other runs of darn.
type Tree struct {
	Dir string

	lock    *os.File
	say     func(string)
	journal string
	changed map[string]*change
}

// change is a journal entry. It is saved before the file is written.
type change struct {
	Original []byte   `json:"original"`
	New      bool     `json:"new"`     // the file did not exist
	Written  [][]byte `json:"written"` // each content that darn may have left
}

// Open locks a folder, waiting for another run to end, and takes back what a killed run left there.
func Open(ctx context.Context, dir, stateDir string, say func(string)) (*Tree, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	// The lock is on the folder itself, so it leaves no file and ends with the process.
	for told := false; errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK); told = true {
		if !told {
			say("Another darn is at work in this folder; waiting for it to end.")
		}
		select {
		case <-time.After(200 * time.Millisecond):
		case <-ctx.Done():
			return nil, errors.Join(context.Cause(ctx), lock.Close())
		}
	}
	t := &Tree{Dir: dir, lock: lock, say: say, changed: map[string]*change{}}
	t.journal = filepath.Join(stateDir, "journals", fmt.Sprintf("%x.json", sha256.Sum256([]byte(dir))))
	if text, err := os.ReadFile(t.journal); err == nil && json.Unmarshal(text, &t.changed) == nil {
		say("Taking back the unproved edits of a run that was cut short.")
	}
	if err := t.Restore(); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return t, nil
}

// Close takes back what has not been kept, and unlocks the folder.
func (t *Tree) Close() error {
	return errors.Join(t.Restore(), t.lock.Close())
}

// Apply makes edits that were planned on the original files.
func (t *Tree) Apply(edits []store.Edit) error {
	byFile := map[string][]store.Edit{}
	for _, edit := range edits {
		byFile[edit.File] = append(byFile[edit.File], edit)
	}
	for file, edits := range byFile {
		if inside, _ := filepath.Rel(t.Dir, t.path(file)); !filepath.IsLocal(file) || !filepath.IsLocal(inside) {
			return fmt.Errorf("%s lies outside the suite", file)
		}
		original, err := os.ReadFile(t.path(file))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		edited, failed := source.ApplyEdits(original, edits)
		if failed != nil {
			return fmt.Errorf("editing %s: %w\nIt is left as it is. Run darn again", file, failed)
		}
		t.changed[file] = &change{Original: original, New: err != nil}
		if err := t.write(file, edited); err != nil {
			return err
		}
	}
	return nil
}

// path follows links, which a write would otherwise replace.
func (t *Tree) path(file string) string {
	path := filepath.Join(t.Dir, filepath.FromSlash(file))
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (t *Tree) write(file string, content []byte) error {
	if err := t.note(file, content); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(t.path(file)), 0o755); err != nil {
		return err
	}
	if err := renameio.WriteFile(t.path(file), content, 0o644); err != nil {
		return fmt.Errorf("editing %s: %w", file, err)
	}
	return nil
}

func (t *Tree) note(file string, content []byte) error {
	t.changed[file].Written = append(t.changed[file].Written, content)
	text, _ := json.Marshal(t.changed)
	if err := errors.Join(os.MkdirAll(filepath.Dir(t.journal), 0o700), renameio.WriteFile(t.journal, text, 0o600)); err != nil {
		return fmt.Errorf("saving the way back, before editing %s: %w", file, err)
	}
	return nil
}

// Files returns the files that are edited now.
func (t *Tree) Files() []string { return slices.Sorted(maps.Keys(t.changed)) }

// Patch returns the edits as a unified diff.
func (t *Tree) Patch() string {
	var patch string
	for _, file := range t.Files() {
		c := t.changed[file]
		patch += udiff.Unified("a/"+file, "b/"+file, string(c.Original), string(c.Written[len(c.Written)-1]))
	}
	return patch
}

// Keep makes the edits the user's own.
func (t *Tree) Keep() error {
	clear(t.changed)
	if err := os.Remove(t.journal); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Restore takes the edits back. It names the files that someone has changed since, and leaves them alone.
func (t *Tree) Restore() (err error) {
	for _, file := range t.Files() {
		c := t.changed[file]
		now, unread := os.ReadFile(t.path(file))
		switch {
		case unread != nil && !errors.Is(unread, fs.ErrNotExist):
			err = errors.Join(err, unread)
		case bytes.Equal(now, c.Original):
		case !slices.ContainsFunc(c.Written, func(written []byte) bool { return bytes.Equal(now, written) }):
			t.say(file + " has changed since darn edited it, and is left as it is. It may still hold an unproved edit.")
		case c.New:
			err = errors.Join(err, os.Remove(t.path(file)))
		default:
			err = errors.Join(err, renameio.WriteFile(t.path(file), c.Original, 0o644))
		}
	}
	if err != nil {
		return fmt.Errorf("%w: %w\nThe next run of darn in this folder tries again", ErrNotRestored, err)
	}
	return t.Keep()
}
