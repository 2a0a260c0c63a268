package workspace

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// Gates are the repository's own format and lint commands. Either may be empty.
type Gates struct {
	Format, Lint string
	Env          []string
}

// run gives the files to the shell as arguments, never as part of the command.
func (t *Tree) run(ctx context.Context, gates Gates, command string, files ...string) (output string, passed bool, err error) {
	args := []string{"-c", command + ` "$@"`, "sh"}
	for _, file := range files {
		args = append(args, "./"+file)
	}
	cmd := exec.CommandContext(ctx, "sh", args...)
	cmd.Dir, cmd.Env = t.Dir, append(slices.Clip(gates.Env), "npm_config_yes=false")
	text, err := cmd.CombinedOutput()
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
		if err := errors.Join(failed, t.confineFormatting()); err != nil {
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
			refused[file] = after
		}
	}
	return refused, nil
}

// lint undoes whatever a linter that also fixes has done, as a repair edits locators only.
func (t *Tree) lint(ctx context.Context, gates Gates, files ...string) (string, bool, error) {
	output, passed, err := t.run(ctx, gates, gates.Lint, files...)
	return output, passed, errors.Join(err, t.confineFormatting())
}

// confineFormatting keeps what a tool did to the edited lines. A file that was not formatted before stays so elsewhere.
func (t *Tree) confineFormatting() error {
	for _, file := range t.Files() {
		c := t.changed[file]
		edited := string(c.Written[len(c.Written)-1])
		formatted, err := os.ReadFile(t.path(file))
		if err != nil || string(formatted) == edited {
			continue
		}
		if err := t.note(file, formatted); err != nil {
			return err
		}
		ours := udiff.Lines(edited, string(c.Original))
		kept := slices.DeleteFunc(udiff.Lines(edited, string(formatted)), func(theirs udiff.Edit) bool {
			return !c.New && !slices.ContainsFunc(ours, func(our udiff.Edit) bool { return our.Start <= theirs.End && theirs.Start <= our.End })
		})
		// Where the formatter rewrote more than a statement or two around an edit, the file is not in its style.
		if !c.New && slices.ContainsFunc(kept, func(theirs udiff.Edit) bool {
			return !slices.ContainsFunc(ours, func(our udiff.Edit) bool { return reach(edited, theirs, our) })
		}) {
			kept = nil
		}
		confined, err := udiff.Apply(edited, kept)
		if err == nil {
			err = t.write(file, []byte(confined))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reach reports whether a formatter's change stays within the statement of an edit.
func reach(text string, theirs, our udiff.Edit) bool {
	if theirs.Start > our.End || our.Start > theirs.End {
		return false
	}
	beyond := text[min(theirs.Start, our.Start):our.Start] + text[our.End:max(theirs.End, our.End)]
	return strings.Count(beyond, ";") <= 1 && strings.Count(beyond, "\n") <= 6
}
