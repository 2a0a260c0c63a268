package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/demo"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/tui/tuitest"
)

// consoleWorld is the demo shop's redesign as a frontend PR with a failed check, and a clone of its suite.
type consoleWorld struct {
	t      *testing.T
	github *demo.Hosted
	dir    string
	env    []string
}

func (w *consoleWorld) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func newConsoleWorld(t *testing.T) *consoleWorld {
	w := &consoleWorld{t: t, dir: filepath.Join(t.TempDir(), "smoke")}
	shop, err := demo.Start(t.Context(), w.dir, func(string) {})
	w.check(err)
	t.Cleanup(func() { w.check(shop.Close()) })

	w.github, err = shop.Host(t.Context(), t.TempDir())
	w.check(err)
	t.Cleanup(w.github.Close)
	testkit.Git(t, w.dir, "config", "user.name", "kim")

	w.env = append(consoleEnv(t), "CHROMIUM_PATH="+shop.Chromium)
	for name, value := range w.github.Env() {
		w.env = append(w.env, name+"="+value)
	}
	return w
}

// consoleEnv is a person's terminal, with none of this machine's CI variables, keys or state.
func consoleEnv(t testing.TB) []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "XDG_STATE_HOME=" + t.TempDir(), "TERM=xterm-256color"}
}

func onScreen(t testing.TB, dir string, env []string, program string, args ...string) (*tuitest.Terminal, *exec.Cmd) {
	term, cmd := tuitest.NewTerminal(t, 160, 45), exec.Command(program, args...)
	term.Patience, cmd.Dir, cmd.Env = 3*time.Minute, dir, env
	term.Start(cmd)
	return term, cmd
}

func (w *consoleWorld) darn(args ...string) (*tuitest.Terminal, *exec.Cmd) {
	return onScreen(w.t, w.dir, w.env, testkit.Darn(w.t), args...)
}
