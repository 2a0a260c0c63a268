package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/store"
)

const (
	original = "const far = 'untidy'\n\n\npage.locator('#old');\n"
	edited   = "const far = 'untidy'\n\n\npage.locator('#new');\n"
)

type fixture struct {
	*testing.T
	dir, state string
	said       string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, dir: t.TempDir(), state: t.TempDir()}
	f.write("a.ts", original)
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(file, text string) {
	testkit.WriteFiles(f, f.dir, map[string]string{file: text})
}

func (f *fixture) reads(file, want string) {
	f.Helper()
	if got := testkit.ReadFile(f, f.dir, file); got != want {
		f.Errorf("%s reads %q, want %q", file, got, want)
	}
}

func (f *fixture) open() *Tree {
	tree, err := Open(f.Context(), f.dir, f.state, func(text string) { f.said += text + "\n" })
	f.check(err)
	return tree
}

func edit(file string) store.Edit {
	at := strings.Index(original, "#old")
	return store.Edit{File: file, Start: at, End: at + len("#old"), Old: "#old", New: "#new", Base: syntax.Hash([]byte(original))}
}

func (f *fixture) edited() *Tree {
	tree := f.open()
	f.check(tree.Apply([]store.Edit{edit("a.ts")}))
	return tree
}

func TestEditsLastOnlyIfKept(t *testing.T) {
	f := newFixture(t)
	f.check(f.edited().Close())
	f.reads("a.ts", original)

	tree := f.edited()
	f.check(errors.Join(tree.Keep(), tree.Close(), f.open().Close()))
	f.reads("a.ts", edited)
}

func TestTheNextRunRestoresOnlyWhatIsAsItWasLeft(t *testing.T) {
	f := newFixture(t)
	f.write("b.ts", original)
	killed := f.open()
	f.check(killed.Apply([]store.Edit{edit("a.ts"), edit("b.ts"), {File: "new/c.ts", New: "new"}}))
	f.check(killed.lock.Close())
	f.write("b.ts", edited+"// mine\n")

	f.check(f.open().Close())

	f.reads("a.ts", original)
	f.reads("b.ts", edited+"// mine\n")
	if _, err := os.Stat(filepath.Join(f.dir, "new/c.ts")); err == nil || !strings.Contains(f.said, "b.ts has changed") {
		t.Errorf("the new file: %v; said: %s", err, f.said)
	}
}

func TestAFileThatChangedSincePlanningIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.write("a.ts", original+"// mine\n")
	tree := f.open()
	if tree.Apply([]store.Edit{edit("a.ts")}) == nil {
		t.Error("the edit was made")
	}
	f.check(tree.Close())
	f.reads("a.ts", original+"// mine\n")
}

func TestLinksAndModesSurvive(t *testing.T) {
	f, outside := newFixture(t), newFixture(t)
	path := func(file string) string { return filepath.Join(f.dir, file) }
	f.check(errors.Join(os.Chmod(path("a.ts"), 0o750), os.Symlink("a.ts", path("link.ts")), os.Symlink(outside.dir, path("out"))))
	tree := f.open()
	f.check(tree.Apply([]store.Edit{edit("link.ts")}))
	f.reads("a.ts", edited)
	for _, file := range []string{"out/a.ts", "../a.ts"} {
		if tree.Apply([]store.Edit{edit(file)}) == nil {
			t.Errorf("%s was edited", file)
		}
	}
	f.check(tree.Close())

	_, noLink := os.Readlink(path("link.ts"))
	info, err := os.Stat(path("a.ts"))
	if f.check(errors.Join(noLink, err)); info.Mode().Perm() != 0o750 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestASecondRunWaits(t *testing.T) {
	f := newFixture(t)
	first := f.edited()
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Open(ctx, f.dir, f.state, func(string) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("the second run gave %v", err)
	}
	f.reads("a.ts", edited)
	f.check(first.Close())
}

// rewriting is a tool that runs a sed script over its one file.
func rewriting(script string) string {
	return `f() { sed "` + script + `" "$1" > out && mv out "$1"; }; f`
}

func TestGates(t *testing.T) {
	for name, c := range map[string]struct {
		gates            Gates
		want             string
		refused, rescued bool
	}{
		"formatting stays on the edit":   {gates: Gates{Format: rewriting(`s/'/\"/g`)}, want: strings.Replace(edited, "'#new'", `"#new"`, 1)},
		"a formatter may not reword":     {gates: Gates{Format: rewriting("s/new/other/")}, want: edited, rescued: true},
		"a linter's fixes are undone":    {gates: Gates{Lint: rewriting("s/page/await page/")}, want: edited, rescued: true},
		"a new complaint":                {gates: Gates{Lint: "! grep new"}, want: edited, refused: true},
		"a silent one":                   {gates: Gates{Lint: "! grep -q new"}, want: edited, refused: true},
		"an old complaint":               {gates: Gates{Lint: "! grep untidy"}, want: edited},
		"a new one beside an old":        {gates: Gates{Lint: "! grep -e untidy -e new"}, want: edited, refused: true},
		"a tool that leaves a helper on": {gates: Gates{Lint: "sleep 3 & true"}, want: edited},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			tree := f.edited()
			c.gates.Env = os.Environ()
			refused, err := tree.Check(t.Context(), c.gates)
			f.check(err)
			f.reads("a.ts", c.want)
			copies, _ := filepath.Glob(filepath.Join(f.state, "*", "rescued-*", "a.ts"))
			if (refused["a.ts"] != "") != c.refused || (len(copies) > 0) != c.rescued {
				t.Errorf("refused %q, and kept the copies %q", refused, copies)
			}
			f.check(tree.Close())
			f.reads("a.ts", original)
		})
	}
}

func TestAMissingToolIsBadInput(t *testing.T) {
	f := newFixture(t)
	tree := f.edited()
	if _, err := tree.Check(t.Context(), Gates{Lint: "no-such-linter"}); !errors.Is(err, fault.ErrInput) {
		t.Errorf("got %v", err)
	}
	f.check(tree.Close())
}

func TestAnInterruptedFormatterWritesNothingLater(t *testing.T) {
	f := newFixture(t)
	tree := f.edited()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := tree.Check(ctx, Gates{Format: "(sleep 0.5; echo late > a.ts); true", Env: os.Environ()}); err == nil {
		t.Error("the formatter ran to its end")
	}
	f.check(tree.Close())
	time.Sleep(700 * time.Millisecond)
	f.reads("a.ts", original)
}
