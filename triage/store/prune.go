package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Prune removes the evidence that was saved before a moment: runs' folders, page snapshots and the output of
// analyses. Results and proposals stay, and so does each folder that an undecided proposal points into.
func (s *Store) Prune(before time.Time) error {
	if err := errors.Join(
		s.write("prune snapshots", `DELETE FROM snapshots WHERE saved < ?`, before.UnixMilli()),
		s.write("prune analyses", `UPDATE activity SET output = NULL WHERE output IS NOT NULL AND started < ?`, before.UnixMilli()),
	); err != nil {
		return err
	}
	folders, err := os.ReadDir(s.EvidenceDir(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	waiting, err := s.evidenceInUse()
	if err != nil {
		return err
	}
	for _, folder := range folders {
		info, statErr := folder.Info()
		if statErr == nil && folder.IsDir() && info.ModTime().Before(before) && !waiting[folder.Name()] {
			err = errors.Join(err, os.RemoveAll(s.EvidenceDir(folder.Name())))
		}
	}
	return err
}

// evidenceInUse goes by the names of folders, as a state folder may have moved since a path was saved.
func (s *Store) evidenceInUse() (map[string]bool, error) {
	proposals, err := collect(s.db, scanJSON[Proposal],
		`SELECT body FROM proposals WHERE CAST(body AS TEXT) ->> 'status' IN (?, ?, '')`, Pending, Skipped)
	inUse := map[string]bool{}
	for _, p := range proposals {
		for _, file := range []string{p.Evidence.Screenshot, p.Evidence.HTML, p.Evidence.Tree} {
			for name := range strings.SplitSeq(filepath.ToSlash(file), "/") {
				inUse[name] = true
			}
		}
	}
	return inUse, err
}
