package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/store"
)

// fixture is a suite on disk. In its text, ① to ⑨ mark the places that stacks point at.
type fixture struct {
	*Project
	t     testing.TB
	root  string
	files map[string]string
	marks map[rune]locator.Site
}

// open takes one file, a.ts, or a txtar archive.
func open(t testing.TB, text string, editable ...string) *fixture {
	t.Helper()
	f := &fixture{t: t, root: t.TempDir(), files: map[string]string{}, marks: map[rune]locator.Site{}}
	archive := txtar.Parse([]byte(text))
	if len(archive.Comment) > 0 {
		archive.Files = append(archive.Files, txtar.File{Name: "a.ts", Data: archive.Comment})
	}
	for _, file := range archive.Files {
		var clean strings.Builder
		site := locator.Site{File: file.Name, Line: 1, Column: 1}
		for _, r := range string(file.Data) {
			if r >= '①' && r <= '⑨' {
				f.marks[r] = site
				continue
			}
			clean.WriteRune(r)
			if site.Column++; r == '\n' {
				site.Line, site.Column = site.Line+1, 1
			}
		}
		f.write(file.Name, clean.String())
	}
	f.Project = Open(f.root, editable)
	return f
}

func (f *fixture) write(name, content string) {
	f.files[name] = content
	name = filepath.Join(f.root, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		f.t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) stack(marks string) (stack []locator.Site) {
	for _, mark := range marks {
		stack = append(stack, f.marks[mark])
	}
	return stack
}

// chain reads links that need not start from the page.
func (f *fixture) chain(text string) locator.Locator {
	f.t.Helper()
	chain, err := ParseLocator("locator('x')." + text)
	if err != nil {
		f.t.Fatal(err)
	}
	return chain[1:]
}

// use reads "links @ stack stack...", with a stack for each link. A stack that ends in ! is of an inline link.
func (f *fixture) use(text string) locator.Locator {
	f.t.Helper()
	text, stacks, found := strings.Cut(text, " @ ")
	if !found {
		stacks = "①"
	}
	chain := f.chain(text)
	for i, marks := range strings.Fields(stacks) {
		marks, chain[i].Inline = strings.CutSuffix(marks, "!")
		chain[i].Stack = f.stack(marks)
	}
	return chain
}

// apply makes edits of one file on disk, and returns its new text.
func (f *fixture) apply(edits []store.Edit) string {
	f.t.Helper()
	name := edits[0].File
	after, err := ApplyEdits([]byte(f.files[name]), edits)
	if err != nil {
		f.t.Fatal(err)
	}
	if file, err := syntax.Parse(name, after); err != nil || file.Broken {
		f.t.Fatalf("no longer parses: %s", after)
	}
	f.write(name, string(after))
	return string(after)
}

func TestPlan(t *testing.T) {
	for _, c := range planCases {
		t.Run(c.name, func(t *testing.T) {
			f := open(t, c.source, c.editable...)
			use, with := f.use(c.use), f.chain(c.with)
			rewrite, err := f.Plan(use, c.from, len(use)-c.after, with)
			if c.refused != "" {
				if err == nil || !strings.Contains(err.Error(), c.refused) {
					t.Fatalf("got %+v, %v; want a refusal with %q", rewrite, err, c.refused)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			edit := rewrite.Edits[0]
			if got := edit.Old + " → " + edit.New; got != c.edit {
				t.Errorf("edit\n got %s\nwant %s", got, c.edit)
			}
			f.apply(rewrite.Edits)
			applied, ok := rewrite.Apply(use)
			if want := use.Splice(c.from, len(use)-c.after, with); !ok || !strings.EqualFold(applied.String(), want.String()) {
				t.Errorf("Apply gave %s, %v; want %s", applied, ok, want)
			}
			if c.later != "" {
				got, ok := rewrite.Apply(f.use(c.later))
				if ok != (c.becomes != "") || ok && got.String() != c.becomes {
					t.Errorf("a later use gave %s, %v; want %q", got, ok, c.becomes)
				}
			}
		})
	}
}
