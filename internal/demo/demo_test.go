package demo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
)

func TestTheDiffTurnsTheOldShopIntoTheNew(t *testing.T) {
	dir := testkit.Repo(t, nil)
	old, err := fs.Sub(embedded, "shop/old")
	if err != nil {
		t.Fatal(err)
	}
	diff, err := Diff()
	if err = errors.Join(err, os.CopyFS(filepath.Join(dir, "src"), old)); err != nil {
		t.Fatal(err)
	}
	testkit.WriteFiles(t, dir, map[string]string{"change.diff": string(diff)})
	testkit.Git(t, dir, "apply", "change.diff")
	names, _ := fs.Glob(old, "*")
	for _, name := range names {
		if want, _ := embedded.ReadFile(New.file(name)); testkit.ReadFile(t, dir, "src/"+name) != string(want) {
			t.Errorf("%s differs from the new version", name)
		}
	}
}

func TestAFolderInUseIsRefused(t *testing.T) {
	if _, err := Start(t.Context(), testkit.Repo(t, nil), nil); !errors.Is(err, fault.ErrInput) {
		t.Errorf("got %v, want bad input", err)
	}
}
