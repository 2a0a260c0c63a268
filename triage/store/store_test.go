package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/darn-dev/darn/internal/fault"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func TestProposalsKeepTheOrderFirstSaved(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "odd ?#% name"))
	for _, p := range []Proposal{
		{Scope: "a", ID: "z"}, {Scope: "a", ID: "gone"}, {Scope: "b", ID: "z"}, {Scope: "a", ID: "m"},
		{Scope: "a", ID: "z", Status: Accepted},
	} {
		must(t, s.SaveProposal(p))
	}
	must(t, s.DeleteProposal("a", "gone"))
	got, err := s.Proposals("a")
	must(t, err)
	if want := []Proposal{{Scope: "a", ID: "z", Status: Accepted}, {Scope: "a", ID: "m"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestRepairsAndCacheSurviveReopening(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	repair := Repair{ID: "r", Scope: "a", Started: time.UnixMilli(5000).UTC(), Outcome: "repaired", EvidenceDir: "e", Summary: []byte("{}")}
	must(t, first.SaveRepair(repair))
	must(t, first.Put("answer", "k", []byte("old")))
	must(t, first.Put("answer", "k", []byte("new")))
	must(t, first.Close())

	s := open(t, dir)
	if got, err := s.Repairs("a"); err != nil || !reflect.DeepEqual(got, []Repair{repair}) {
		t.Errorf("repairs = %+v, %v", got, err)
	}
	if value, found, err := s.Get("answer", "k"); string(value) != "new" || !found || err != nil {
		t.Errorf("Get = %q, %v, %v", value, found, err)
	}
	if _, found, err := s.Get("text", "k"); found || err != nil {
		t.Errorf("another kind: found %v, %v", found, err)
	}
}

func TestFilesArePrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	must(t, open(t, dir).Put("a", "b", nil))
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	must(t, err)
	for _, file := range append(files, dir) {
		info, err := os.Stat(file)
		must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", file, info.Mode())
		}
	}
}

func TestParallelOpenersLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var writers errgroup.Group
	for n := range 8 {
		writers.Go(func() error {
			s, err := Open(dir)
			if err != nil {
				return err
			}
			return errors.Join(s.SaveProposal(Proposal{Scope: "a", ID: fmt.Sprint(n)}), s.Close())
		})
	}
	must(t, writers.Wait())
	if got, err := open(t, dir).Proposals("a"); len(got) != 8 {
		t.Errorf("%d of 8 proposals, %v", len(got), err)
	}
}

func TestMigrationIsAllOrNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, fileName)
	s := open(t, dir)
	must(t, s.Put("a", "b", []byte("kept")))
	must(t, s.Close())

	addColumn := "ALTER TABLE cache ADD COLUMN hits INTEGER DEFAULT 7"
	next := append(migrations[:len(migrations):len(migrations)], addColumn)
	if _, err := openDatabase(path, append(next, "NOT SQL")); err == nil {
		t.Fatal("a broken step passed")
	}
	must(t, open(t, dir).Close()) // still today's version

	db, err := openDatabase(path, next)
	must(t, err)
	var value string
	var hits int
	must(t, db.QueryRow("SELECT value, hits FROM cache").Scan(&value, &hits))
	must(t, db.Close())
	if value != "kept" || hits != 7 {
		t.Errorf("after the upgrade: %q, %d", value, hits)
	}
	if _, err := Open(dir); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "Upgrade darn") {
		t.Errorf("a newer store: %v", err)
	}
}

func TestDamagedStoreIsNamedAndKept(t *testing.T) {
	dir := t.TempDir()
	junk := strings.Repeat("not a database ", 100)
	must(t, os.WriteFile(filepath.Join(dir, fileName), []byte(junk), 0o600))
	if _, err := Open(dir); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "Move it away") {
		t.Errorf("got %v", err)
	}
	if kept, _ := os.ReadFile(filepath.Join(dir, fileName)); string(kept) != junk {
		t.Error("the file changed")
	}
}

func TestStateDir(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	for xdg, want := range map[string]string{"": "/home/dev/.local/state/darn", "/state": "/state/darn"} {
		t.Setenv("XDG_STATE_HOME", xdg)
		if got, err := StateDir(); got != want || err != nil {
			t.Errorf("with %q: %q, %v", xdg, got, err)
		}
	}
}
