package tui

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/darn-dev/darn/themes"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/tui/tuitest"
)

func TestEditorCommand(t *testing.T) {
	for _, tc := range []struct {
		env  themes.Environ
		want []string
	}{
		{nil, []string{`vi "$@"`, "editor", "+7", "/a b.ts"}},
		{themes.Environ{"EDITOR=nano", "VISUAL=code -w"}, []string{`code -w "$@"`, "editor", "--goto", "/a b.ts:7"}},
		{themes.Environ{"GIT_EDITOR=vim", `DARN_EDITOR="/My Apps/subl" -w`}, []string{`"/My Apps/subl" -w "$@"`, "editor", "/a b.ts:7"}},
		{themes.Environ{"EDITOR=ed"}, []string{`ed "$@"`, "editor", "/a b.ts"}},
	} {
		if got := editorCommand(tc.env, "/a b.ts", 7).Args[2:]; !slices.Equal(got, tc.want) {
			t.Errorf("%q runs %q, want %q", tc.env, got, tc.want)
		}
	}
}

// withEditor runs the real program loop, which hands the terminal to the editor and takes it back.
func withEditor(t *testing.T, editor string) (term *tuitest.Terminal, engine *tuitest.Engine, spec string) {
	dir := t.TempDir()
	spec = filepath.Join(dir, "tests", "cart.spec.ts")
	if err := os.Mkdir(filepath.Dir(spec), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(spec, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	term, engine = tuitest.NewTerminal(t, 100, 30), sampleEngine(func(state *triage.State) { state.Dir = dir })
	ended := make(chan error)
	go func() {
		viewer := Viewer{In: term.TTY, Out: term.TTY, Env: themes.Environ{"EDITOR=" + editor}}
		ended <- Run(t.Context(), viewer, Options{Engine: engine, Host: engine})
	}()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	term.Await("Pay now")
	return term, engine, spec
}

func TestEditingAnExpectedValueRunsTheTestsAgain(t *testing.T) {
	term, engine, spec := withEditor(t, "printf new >")
	term.Type("Gke")
	term.Await("run again")
	if text, _ := os.ReadFile(spec); string(text) != "new" || !slices.Equal(engine.Calls(), []string{"editing tests/cart.spec.ts", "edited"}) {
		t.Errorf("the spec reads %q, and the engine was asked %q", text, engine.Calls())
	}
}

func TestFailingEditorCancels(t *testing.T) {
	term, engine, _ := withEditor(t, `f() { echo half > "$1"; return 1; }; f`)
	term.Type("p")
	term.Await("Repairs")
	term.Type("c")
	term.Await("the editor failed")
	if calls := engine.Calls(); len(calls) > 0 {
		t.Errorf("the engine was asked %q", calls)
	}
}

func TestEditingThePullRequest(t *testing.T) {
	term, engine, _ := withEditor(t, `printf '\357\273\277My title\r\n\r\nMy **words**\r\n' >`)
	term.Type("p")
	term.Await("Repairs")
	term.Type("e")
	term.Await("My title", "words", "Saved.")
	term.Type("\ry")
	term.Await("pull/7")
	if want := []string{`save "My title" "My **words**"`, `publish "My title"`}; !slices.Equal(engine.Calls(), want) {
		t.Errorf("the engine was asked %q, want %q", engine.Calls(), want)
	}
}

// stuckTerminal shows the start of the console, and then takes nothing more.
type stuckTerminal struct {
	stuck    chan struct{}
	released <-chan struct{}
}

func (s stuckTerminal) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte("Pay now")) {
		select {
		case s.stuck <- struct{}{}:
		case <-s.released:
		}
		<-s.released
	}
	return len(p), nil
}

func TestStuckViewerHoldsUpNobody(t *testing.T) {
	engine, room, sizes := sampleEngine(), &Room{}, make(chan tea.WindowSizeMsg, 1)
	sizes <- tea.WindowSizeMsg{Width: 80, Height: 24}
	close(sizes)
	out := stuckTerminal{make(chan struct{}), t.Context().Done()}
	go func() {
		_ = Run(t.Context(), Viewer{Out: out, Sizes: sizes}, Options{Engine: engine, Author: "ana", Room: room})
	}()
	<-out.stuck
	d := drive(t, colourful, 80, 24, func(s *shell) { newConsole(s, Options{Engine: engine, Host: engine, Room: room}) })
	d.hit(strings.Repeat("ru", 50), "r").sees("2 here", "1 of 6 decided")
}
