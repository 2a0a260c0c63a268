// Package rig tries edits in the user's own tree, outside a triage session. Approvals, hardening and writing share it.
package rig

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/internal/site"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/workspace"
)

// Options set up a rig on the suite at Config.Root.
type Options struct {
	Config   config.Config
	StateDir string
	URL      string
	Args     []string // for Playwright
	Redactor *secret.Redactor
	Say      func(string)
	// Lent is the suite's folder, if this process has locked it already.
	Lent *workspace.Tree
}

// Rig is a locked suite and a deployment. Close it when done.
type Rig struct {
	Options
	mend.Lookout
	// Source is the suite as it was when it was locked.
	Source *source.Project

	tree     *workspace.Tree
	suite    func() (*probe.Suite, error)
	listed   []probe.Test
	mu       sync.Mutex
	strays   map[string]string       // why a test of the current run was stopped at the fence, by its id
	confined map[string]bool         // tests that have passed without leaving the deployment
	unedited map[string]probe.Result // how tests end with no edit
}

// Open locks the suite. It needs neither Playwright nor the deployment until a test is run.
func Open(ctx context.Context, o Options) (r *Rig, err error) {
	bounds := mend.Bounds{URL: o.URL, ThirdParty: o.Config.ThirdParty}
	for _, env := range o.Config.Environments {
		bounds.Others = append(bounds.Others, env.URL, env.BaselineURL)
	}
	r = &Rig{
		Options: o, Lookout: mend.NewLookout(bounds), tree: o.Lent,
		strays: map[string]string{}, confined: map[string]bool{}, unedited: map[string]probe.Result{},
	}
	if r.tree == nil {
		// The journal of a killed run is found by the folder's real path.
		dir, err := filepath.EvalSymlinks(o.Config.Root)
		if err != nil {
			return nil, err
		}
		if r.tree, err = workspace.Open(ctx, dir, o.StateDir, o.Say); err != nil {
			return nil, err
		}
	}
	r.Source = source.Open(r.tree.Dir, o.Config.Editable)
	r.suite = sync.OnceValues(func() (*probe.Suite, error) {
		suite, err := probe.Open(r.tree.Dir, o.Config.Playwright, o.StateDir, secret.ChildEnv(o.Config.PassEnv))
		if err != nil {
			return nil, err
		}
		suite.RemoveLeftovers()
		return suite, site.Check(ctx, o.URL)
	})
	return r, nil
}

// Close unlocks the suite, unless it was lent.
func (r *Rig) Close() error {
	if r.Lent != nil {
		return nil
	}
	return r.tree.Close()
}

// Dir is the suite's folder.
func (r *Rig) Dir() string { return r.tree.Dir }

// With calls run while the edits are in the tree, formatted and linted. A refusal is the linter's, and run is then not called.
func (r *Rig) With(ctx context.Context, edits []store.Edit, run func() error) (refusal string, err error) {
	gates := workspace.Gates{Format: r.Config.Format, Lint: r.Config.Lint, Env: secret.ChildEnv(r.Config.PassEnv)}
	refused, err := r.tree.Try(ctx, edits, gates, run)
	if len(refused) > 0 {
		output := r.Redactor.String(strings.Join(slices.Sorted(maps.Values(refused)), " "))
		refusal = "The repository's linter refuses it: " + plain.Clip(plain.Line(output), 500)
	}
	return refusal, err
}

// WithScratch is With for files that are never kept, and so need pass no gate.
func (r *Rig) WithScratch(ctx context.Context, edits []store.Edit, run func() error) error {
	_, err := r.tree.Try(ctx, edits, workspace.Gates{}, run)
	return err
}

// Keep makes edits for good.
func (r *Rig) Keep(ctx context.Context, edits []store.Edit) (refusal string, err error) {
	return r.With(ctx, edits, r.tree.Keep)
}

// strayed is the status of a test that was stopped at the fence.
const strayed = "strayed"

// Steps sees each step of a watched run that the fence lets through.
type Steps func(ctx context.Context, test probe.Test, step *probe.Step) probe.Word

// Unseen is the Steps of a run that is watched only to keep it on the deployment.
func Unseen(context.Context, probe.Test, *probe.Step) probe.Word { return probe.Word{} }

type watcher struct {
	*Rig
	steps Steps
}

func (w watcher) Step(ctx context.Context, attempt probe.Attempt, step *probe.Step) probe.Word {
	if why := w.fence(attempt.Test, step); why != "" {
		return probe.Word{Stop: why}
	}
	return w.steps(ctx, attempt.Test, step)
}

func (r *Rig) fence(test probe.Test, step *probe.Step) string {
	why := r.Trespass(step)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.strays[test.ID] = cmp.Or(r.strays[test.ID], why)
	return why
}

// Leaves says why a step may not reach an absolute address, as by a link, or returns "". If it may not, the test has failed.
func (r *Rig) Leaves(test probe.Test, step *probe.Step, address string) string {
	return r.fence(test, &probe.Step{Call: probe.Call{Method: probe.Goto, Value: address, Stack: step.Stack}})
}

// Run runs tests on the tree as it is. With no steps, that is plain Playwright.
func (r *Rig) Run(ctx context.Context, tests []probe.Test, steps Steps) (*probe.Outcome, error) {
	if len(tests) == 0 {
		return &probe.Outcome{}, nil
	}
	return r.run(ctx, probe.Run{Tests: tests, Args: r.Args}, steps)
}

// RunFile is Run for all the tests of a file, which may be new. Setup tests are left out of the outcome's Tests.
func (r *Rig) RunFile(ctx context.Context, file string, steps Steps) (*probe.Outcome, error) {
	pattern := "/^" + regexp.QuoteMeta(filepath.Join(r.Dir(), file)) + "$/"
	outcome, err := r.run(ctx, probe.Run{Args: append([]string{pattern}, probe.WithoutFilters(r.Args)...)}, steps)
	if err == nil {
		outcome.Tests = slices.DeleteFunc(outcome.Tests, func(t probe.Test) bool { return t.File != file })
	}
	return outcome, err
}

func (r *Rig) run(ctx context.Context, run probe.Run, steps Steps) (*probe.Outcome, error) {
	suite, err := r.suite()
	if err != nil {
		return nil, err
	}
	if run.URL = r.URL; steps != nil {
		run.Watcher = watcher{r, steps}
	}
	clear(r.strays)
	outcome, err := suite.Run(ctx, run)
	if err != nil {
		return nil, err
	}
	red := false
	for _, t := range outcome.Tests {
		result := outcome.First(t)
		// A test may catch the fence's error and go on.
		if why := r.strays[t.ID]; why != "" && result.Ran() {
			outcome.Attempts[t.ID] = []probe.Result{{Status: strayed, Expected: "passed", Errors: []string{why}}}
		} else if result.Green() && steps != nil {
			r.confined[t.ID] = true
		}
		red = red || result.Ran() && !result.Green()
	}
	if red {
		return outcome, site.Check(ctx, r.URL)
	}
	return outcome, nil
}

// Failure says in a sentence why a test is not green.
func (r *Rig) Failure(result probe.Result) string {
	if !result.Ran() {
		return "it did not run."
	} else if result.Status == strayed {
		return r.Redactor.String(result.Error())
	}
	return strings.TrimSuffix(report.ParseError(r.Redactor.String(result.Error())).Summary(), ".") + "."
}
