package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// Test is one test in one project.
type Test struct {
	ID      string   `json:"id"`
	File    string   `json:"file"`
	Line    int      `json:"line"` // 0 when a helper declares it
	Titles  []string `json:"titles"`
	Project string   `json:"project"`
	Support bool     `json:"support"` // other projects depend on its project
	Needs   []string `json:"needs"`   // the projects that have to pass before it runs
	Group   string   `json:"group"`   // equal within a serial group
}

// Key names a test on any machine.
func (t Test) Key() string {
	return strings.Join(append([]string{t.Project, t.File}, t.Titles...), " › ")
}

// Result is how one attempt at a test ended.
type Result struct {
	Status   string   `json:"status"`
	Expected string   `json:"expected"`
	Retry    int      `json:"retry"`
	Worker   int      `json:"worker"`
	Errors   []string `json:"errors"`
	Trace    string   `json:"trace"`
}

// Ran reports whether the attempt came to an end of its own.
func (r Result) Ran() bool {
	return r.Status != "" && r.Status != "skipped" && r.Status != "interrupted"
}

// Green reports whether the test ran and ended as it says that it should.
func (r Result) Green() bool { return r.Ran() && r.Status == r.Expected }

// Error joins the attempt's errors.
func (r Result) Error() string { return strings.Join(r.Errors, "\n") }

// Run describes one run of Playwright.
type Run struct {
	URL   string
	Tests []Test   // nil for all that Args select
	Args  []string // the user's own
	// Watcher is called at every step. With none, no hook is loaded.
	Watcher Watcher
	// These report progress, and may be nil.
	Listed  func([]Test)
	Started func(Test)
	Ended   func(Test, Result)
	// Artifacts, if set, is the folder that keeps traces and the like.
	Artifacts string
}

// Outcome is what a run did.
type Outcome struct {
	Tests    []Test
	Attempts map[string][]Result // by test id
	Errors   []string            // outside any test
}

// First returns a test's first attempt, which is zero if it did not run.
func (o *Outcome) First(test Test) Result {
	if attempts := o.Attempts[test.ID]; len(attempts) > 0 {
		return attempts[0]
	}
	return Result{}
}

// List loads the suite and returns the tests that args select.
func (s *Suite) List(ctx context.Context, url string, args []string) ([]Test, error) {
	outcome, err := s.execute(ctx, Run{URL: url, Args: append([]string{"--list"}, args...)})
	if err != nil {
		return nil, err
	}
	if len(outcome.Errors) > 0 || len(outcome.Tests) == 0 {
		return nil, loadError(strings.Join(outcome.Errors, "\n"))
	}
	return outcome.Tests, nil
}

func loadError(output string) error {
	return fault.Input("the suite does not load, or selects no test:\n%s\nMake `npx playwright test --list` work first", brief(output))
}

// Run runs tests. When ctx ends, it returns what was done by then together with the context's error.
func (s *Suite) Run(ctx context.Context, run Run) (*Outcome, error) {
	outcome, err := s.execute(ctx, run)
	if err != nil {
		return outcome, err
	}
	if len(outcome.Attempts) == 0 {
		// A listing runs no global setup, so it tells a broken suite from a broken environment.
		if _, err := s.List(ctx, run.URL, run.Args); err != nil {
			return nil, err
		}
		if len(outcome.Tests) == 0 && len(run.Tests) > 0 && strings.Contains(strings.Join(outcome.Errors, ""), "No tests found") {
			return outcome, nil
		}
		return nil, fault.Environment("the suite's global setup failed:\n%s\nNo test was judged. Mend the setup or the site, and run again",
			brief(strings.Join(outcome.Errors, "\n")))
	}
	for _, attempts := range outcome.Attempts {
		if text := attempts[0].Error(); noBrowser.MatchString(text) {
			return nil, fault.Environment("the browser did not start:\n%s\nNo test was judged. Run `npx playwright install`, or mend launchOptions", brief(text))
		}
	}
	return outcome, nil
}

var noBrowser = regexp.MustCompile(`browserType\.(launch|connect)\w*:`)

func (s *Suite) execute(ctx context.Context, run Run) (*Outcome, error) {
	scratch, err := s.Scratch()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	sibling, err := s.writeSibling()
	defer func() { _ = os.Remove(sibling) }()
	if err != nil {
		return nil, fmt.Errorf("writing a temporary config: %w", err)
	}
	socket := filepath.Join(scratch, "s")
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	hub, err := listen(ctx, s, socket, run, abort)
	if err != nil {
		return nil, err
	}

	args := slices.Concat(s.command[1:], []string{"test"}, s.arguments(run), []string{
		"--config", sibling, "--retries=0", "--reporter", filepath.Join(s.scripts, "reporter.cjs"),
		"--output", cmp.Or(run.Artifacts, filepath.Join(scratch, "output")),
	})
	cmd := exec.CommandContext(ctx, s.command[0], args...)
	cmd.Dir, cmd.Env = s.Dir, s.environment(run, socket)
	output := &tail{}
	cmd.Stdout, cmd.Stderr = output, output
	// In a group of its own, Playwright gets one interrupt, from darn, and closes its browsers in order.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	cmd.WaitDelay = 5 * time.Second
	err = cmd.Run()
	if cmd.Process != nil && (ctx.Err() != nil || cmd.ProcessState != nil && !cmd.ProcessState.Exited()) {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // a browser ends with its worker
	}
	outcome, heard := hub.close()

	switch {
	case ctx.Err() != nil:
		return outcome, context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return nil, fault.Environment("%s is not on PATH\nInstall it, and run again", s.command[0])
	case !hub.finished && strings.Contains(string(output.bytes), "ENOSPC"):
		return nil, fault.Environment("the disk is full:\n%s\nNo test was judged. Free some space, and run again", brief(string(output.bytes)))
	case !heard || !hub.finished && outcome.Tests == nil && cmd.ProcessState.Exited():
		return nil, loadError(string(output.bytes))
	case !hub.finished:
		return nil, fault.Environment("Playwright ended in mid-run:\n%s\nNo test was judged. Check the machine's memory, and run again",
			brief(cmd.ProcessState.String()+"\n"+string(output.bytes)))
	}
	return outcome, hub.checkHandshakes()
}

func (s *Suite) environment(run Run, socket string) []string {
	env := append(slices.Clone(s.env), "DARN_PROBE_SOCKET="+socket, "DARN_PROBE_URL="+run.URL,
		"DARN_PROBE_ARTIFACTS="+run.Artifacts, "PLAYWRIGHT_NO_COPY_PROMPT=1")
	// Node 22 and later then compile Playwright once, not in every process. The cache holds the suite's strings too,
	// so it stays out of the state folder, which people pass around.
	if cache, err := os.UserCacheDir(); err == nil {
		env = append(env, "NODE_COMPILE_CACHE="+filepath.Join(cache, "darn", "compiled"))
	}
	if run.Watcher != nil {
		env = append(env, "DARN_PROBE_PLAYWRIGHT="+s.playwright)
	}
	for _, name := range s.urlNames {
		if run.URL != "" {
			env = append(env, name+"="+run.URL)
		}
	}
	return env
}

// tail keeps the end of a process's output.
type tail struct{ bytes []byte }

func (t *tail) Write(p []byte) (int, error) {
	const most = 16 << 10
	t.bytes = append(t.bytes, p...)
	t.bytes = t.bytes[max(0, len(t.bytes)-most):]
	return len(p), nil
}

// brief cuts an error down to its first lines, without stack frames.
func brief(text string) string {
	var kept []string
	for line := range strings.Lines(plain.Text(text)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "at ") && len(kept) < 12 {
			kept = append(kept, "  "+line)
		}
	}
	return strings.Join(kept, "\n")
}
