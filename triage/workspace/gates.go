package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// Gates are the repository's own format and lint commands. Either may be empty.
type Gates struct {
	Format, Lint string
	Env          []string
}

// gateLimit ends a tool that never would, such as one that watches.
const gateLimit = 5 * time.Minute

// run gives the files to the shell as arguments, never as part of the command.
func (t *Tree) run(ctx context.Context, gates Gates, command string, files ...string) (output string, passed bool, err error) {
	args := []string{"-c", command + ` "$@"`, "sh"}
	for _, file := range files {
		args = append(args, "./"+file)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, gateLimit,
		fault.Input("%q did not end within %s\nSet format and lint in darn.yaml to commands that end", command, gateLimit))
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", args...)
	// The tool is the shell's child, and must not write after the edits are taken back.
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Dir, cmd.Env = t.Dir, append(slices.Clip(gates.Env), "npm_config_yes=false")
	text, err := cmd.CombinedOutput()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // it has left a daemon behind, as prettierd does
	}
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", false, context.Cause(ctx)
	case ran && exit.ExitCode() >= 126:
		return "", false, fault.Input("cannot run %q: %s\nInstall it, or set format and lint in darn.yaml", command, plain.Line(string(text)))
	case ran:
		return plain.Text(string(text)), false, nil
	}
	return plain.Text(string(text)), err == nil, err
}

// Check formats the edited files and lints them. It returns the linter's words for each file that the edits made worse.
func (t *Tree) Check(ctx context.Context, gates Gates) (map[string]string, error) {
	if len(t.changed) == 0 {
		return nil, nil
	}
	if gates.Format != "" {
		_, _, failed := t.run(ctx, gates, gates.Format, t.Files()...)
		// Even an interrupted formatter may have written, and the journal has to know.
		if err := errors.Join(failed, t.takeBack(confined)); err != nil {
			return nil, err
		}
	}
	if gates.Lint == "" {
		return nil, nil
	}
	if _, passed, err := t.lint(ctx, gates, t.Files()...); passed || err != nil {
		return nil, err
	}
	refused := map[string]string{}
	for _, file := range t.Files() {
		c := t.changed[file]
		after, passed, err := t.lint(ctx, gates, file)
		if err != nil {
			return nil, err
		}
		if passed {
			continue
		}
		edited := c.Written[len(c.Written)-1]
		if err := t.write(file, c.Original); err != nil {
			return nil, err
		}
		before, passedBefore, err := t.lint(ctx, gates, file)
		if err := errors.Join(err, t.write(file, edited)); err != nil {
			return nil, err
		}
		if passedBefore || strings.Count(after, "\n") > strings.Count(before, "\n") {
			refused[file] = cmp.Or(after, "it fails without a word")
		}
	}
	return refused, nil
}

// lint undoes whatever a linter that also fixes has done, as a repair edits locators only.
func (t *Tree) lint(ctx context.Context, gates Gates, files ...string) (string, bool, error) {
	output, passed, err := t.run(ctx, gates, gates.Lint, files...)
	return output, passed, errors.Join(err, t.takeBack(func(_ *change, edited, _ string) string { return edited }))
}

// takeBack replaces what a tool has made of each edited file by as much of it as keep returns.
func (t *Tree) takeBack(keep func(c *change, edited, now string) string) error {
	for _, file := range t.Files() {
		c := t.changed[file]
		edited := string(c.Written[len(c.Written)-1])
		now, err := os.ReadFile(t.path(file))
		if err != nil || string(now) == edited {
			continue
		}
		kept := keep(c, edited, string(now))
		if wording(kept) != wording(string(now)) {
			if err := t.rescue(file, now); err != nil {
				return err
			}
		}
		if err := t.note(file, now); err != nil {
			return err
		}
		if err := t.write(file, []byte(kept)); err != nil {
			return err
		}
	}
	return nil
}

// wording is a text less all that a formatter changes.
func wording(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`'"\;,()`, r) {
			return -1
		}
		return r
	}, text)
}

// rescue keeps a copy of a file that is about to lose more than its formatting: a person may have saved it just then.
func (t *Tree) rescue(file string, content []byte) error {
	folder, err := os.MkdirTemp(filepath.Dir(t.journal), "rescued-")
	path := filepath.Join(folder, filepath.Base(file))
	if err == nil {
		err = os.WriteFile(path, content, 0o600)
	}
	if err != nil {
		return fmt.Errorf("keeping a copy of %s: %w", file, err)
	}
	t.say(fmt.Sprintf("%s was changed beyond its locators while it was being checked. That change is taken back, and kept as %s.", file, path))
	return nil
}

// confined keeps what a formatter did to the edited lines. A file that was not formatted before stays so elsewhere.
func confined(c *change, edited, formatted string) string {
	if c.New {
		return formatted
	}
	ours := udiff.Lines(edited, string(c.Original))
	kept := slices.DeleteFunc(udiff.Lines(edited, formatted), func(theirs udiff.Edit) bool {
		return !slices.ContainsFunc(ours, func(our udiff.Edit) bool { return our.Start <= theirs.End && theirs.Start <= our.End })
	})
	// Where the formatter rewrote more than a statement or two around an edit, the file is not in its style.
	beyond := slices.ContainsFunc(kept, func(theirs udiff.Edit) bool {
		return !slices.ContainsFunc(ours, func(our udiff.Edit) bool { return reach(edited, theirs, our) })
	})
	if text, err := udiff.Apply(edited, kept); err == nil && !beyond && wording(text) == wording(edited) {
		return text
	}
	return edited
}

// reach reports whether a formatter's change stays within the statement of an edit.
func reach(text string, theirs, our udiff.Edit) bool {
	if theirs.Start > our.End || our.Start > theirs.End {
		return false
	}
	beyond := text[min(theirs.Start, our.Start):our.Start] + text[our.End:max(theirs.End, our.End)]
	return strings.Count(beyond, ";") <= 1 && strings.Count(beyond, "\n") <= 6
}
