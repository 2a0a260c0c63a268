package triage

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/triage/store"
)

func TestHandEditsOutlastTheWorktree(t *testing.T) {
	state, _ := filepath.EvalSymlinks(t.TempDir())
	db, err := store.Open(state)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	s := New(Options{Store: db, Redactor: secret.NewRedactor(), Attended: true})
	s.suite = &probe.Suite{Dir: filepath.Join(state, "worktrees", "a")}
	edit := handEdit{[]byte("before"), []byte("mine")}
	if err := s.saveHandEdits(handEdits{Files: map[string]handEdit{"same.ts": edit, "pushed.ts": edit, "moved.ts": edit}}); err != nil {
		t.Fatal(err)
	}
	testkit.WriteFiles(t, s.suite.Dir, map[string]string{"same.ts": "before", "pushed.ts": "mine", "moved.ts": "theirs"})

	if err := s.resumeHandEdits(); err != nil {
		t.Fatal(err)
	}

	if same, moved := string(s.read("same.ts")), string(s.read("moved.ts")); same != "mine" || moved != "theirs" {
		t.Errorf("the files read %q and %q", same, moved)
	}
	if files := s.handEdits.files(); !slices.Equal(files, []string{"same.ts"}) {
		t.Errorf("%q would be committed", files)
	}
	_, aside, _ := strings.Cut(s.notices[0], "set aside in ")
	if text := testkit.ReadFile(t, aside, ""); text != "mine" {
		t.Errorf("the version set aside reads %q", text)
	}
}
