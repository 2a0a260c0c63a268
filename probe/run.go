package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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
	scratch, err := os.MkdirTemp("", "darn-")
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
	hub, err := listen(ctx, s, socket, run)
	if err != nil {
		return nil, err
	}

	args := slices.Concat(s.command[1:], []string{"test"}, s.selection(run.Tests), passedOn(run), []string{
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
	if ctx.Err() != nil && cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	outcome, heard := hub.close()

	switch {
	case ctx.Err() != nil:
		return outcome, context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return nil, fault.Environment("%s is not on PATH\nInstall it, and run again", s.command[0])
	case !heard:
		return nil, loadError(string(output.bytes))
	}
	return outcome, hub.checkHandshakes()
}

func (s *Suite) environment(run Run, socket string) []string {
	env := append(slices.Clone(s.env), "DARN_PROBE_SOCKET="+socket, "DARN_PROBE_URL="+run.URL,
		"DARN_PROBE_ARTIFACTS="+run.Artifacts, "PLAYWRIGHT_NO_COPY_PROMPT=1",
		// Node 22 and later then compile Playwright once, not in every process.
		"NODE_COMPILE_CACHE="+filepath.Join(s.scripts, "compiled"))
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

// maxGrep keeps the pattern below the system's limit for one argument. Beyond it whole files run.
const maxGrep = 100_000

// selection picks tests by file and title, as lines move and helpers declare tests elsewhere.
func (s *Suite) selection(tests []Test) []string {
	if len(tests) == 0 {
		return nil
	}
	files, titles := map[string]bool{}, map[string]bool{}
	for _, test := range tests {
		files["/^"+regexp.QuoteMeta(filepath.Join(s.Dir, test.File))+"$/"] = true
		parts := []string{regexp.QuoteMeta(filepath.Base(test.File))}
		for _, title := range test.Titles {
			parts = append(parts, regexp.QuoteMeta(title))
		}
		const tags = `( @\S+)*`
		titles[regexp.QuoteMeta(test.Project)+" (.*/)?"+strings.Join(parts, tags+" +")+tags+"$"] = true
	}
	args := slices.Sorted(maps.Keys(files))
	if grep := strings.Join(slices.Sorted(maps.Keys(titles)), "|"); len(grep) < maxGrep {
		args = append(args, "--grep", "(?:"+grep+")")
	}
	return args
}

// passedOn returns the user's arguments, less those that select tests once darn has selected its own.
func passedOn(run Run) []string {
	if len(run.Tests) == 0 {
		return run.Args
	}
	return WithoutFilters(run.Args)
}

// WithoutFilters returns Playwright arguments less those that select tests within a project.
func WithoutFilters(args []string) []string {
	var kept []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, joined := strings.Cut(arg, "=")
		takesValue := !joined && i+1 < len(args) && slices.Contains(flagsWithValue, name)
		if strings.HasPrefix(arg, "-") && !slices.Contains(selectingFlags, name) {
			kept = append(kept, arg)
			if takesValue {
				kept = append(kept, args[i+1])
			}
		}
		if takesValue {
			i++
		}
	}
	return kept
}

var (
	selectingFlags = []string{"-g", "--grep", "--grep-invert", "--shard", "--last-failed", "--only-changed"}
	flagsWithValue = []string{"-g", "--grep", "--grep-invert", "--shard", "--project", "-j", "--workers", "--timeout",
		"--trace", "--tsconfig", "--browser", "--global-timeout"}
)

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
