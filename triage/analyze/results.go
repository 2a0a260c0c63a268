package analyze

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// Results are the report's failures, each with its class, and the same again by cause.
type Results struct {
	Counts   store.Counts        `json:"counts"`
	ByClass  map[store.Class]int `json:"by_class"`
	Failures []*Failure          `json:"failures"`
	Groups   []Group             `json:"groups"`
	Sources  []report.Source     `json:"sources"`
	Stopped  string              `json:"stopped,omitempty"`
	Problem  string              `json:"problem,omitempty"` // why the list of failures cannot be taken as complete
}

// Basis is what a class rests on.
type Basis string

// The bases, weakest first.
const (
	ByReport  Basis = "report"
	ByHistory Basis = "history"
	ByProbe   Basis = "probe"
)

// Failure is a failed or flaky test.
type Failure struct {
	store.TestRef
	Status     report.Status `json:"status"`
	Class      store.Class   `json:"class"`
	Reason     string        `json:"reason"`
	Basis      Basis         `json:"basis"`
	Error      string        `json:"error"` // in one line
	Locator    string        `json:"locator,omitempty"`
	Cause      string        `json:"cause"`                // equal for failures with one cause
	Screenshot string        `json:"screenshot,omitempty"` // in the state folder

	test     *report.Test
	cause    report.Cause
	position int // of test in the report
}

// Group is the failures that share a class and a cause.
type Group struct {
	Cause  string          `json:"cause"`
	Class  store.Class     `json:"class"`
	Reason string          `json:"reason"`
	Error  string          `json:"error"`
	Next   string          `json:"next"`
	Tests  []store.TestRef `json:"tests"`
	Issue  string          `json:"issue,omitempty"`

	first *Failure
}

// classes are in the order in which people should look at them.
var classes = []store.Class{store.ProductBug, store.Undecided, store.ScriptError, store.Environment, store.Flake}

func (p *pass) classify() {
	p.failures = []*Failure{}
	for i := range p.report.Tests {
		test := &p.report.Tests[i]
		if test.Status != report.Failed && test.Status != report.Flaky {
			continue
		}
		cause := report.ParseError(test.Error)
		class, reason := fromReport(test, cause)
		p.failures = append(p.failures, &Failure{
			TestRef: test.TestRef, Status: test.Status, Class: class, Reason: reason, Basis: ByReport,
			Error: cause.Summary(), Locator: cause.Locator, Cause: causeKey(test, cause), test: test, cause: cause, position: i,
		})
	}
}

func (p *pass) results(ctx context.Context) (string, error) {
	p.Results = Results{
		Counts: p.report.Counts(), ByClass: map[store.Class]int{}, Failures: p.failures, Groups: []Group{},
		Sources: p.report.Sources, Stopped: p.report.Stopped,
	}
	if problem := p.report.Check(); problem != nil {
		p.Results.Problem = problem.Error()
	}
	type key struct {
		class store.Class
		cause string
	}
	var err error
	groups := map[key]int{}
	for _, failure := range p.failures {
		p.Results.ByClass[failure.Class]++
		at, known := groups[key{failure.Class, failure.Cause}]
		if !known {
			at = len(p.Results.Groups)
			groups[key{failure.Class, failure.Cause}] = at
			p.Results.Groups = append(p.Results.Groups, Group{
				Cause: failure.Cause, Class: failure.Class, Reason: failure.Reason, Error: failure.Error, Next: p.nextStep(failure), first: failure,
			})
			err = cmp.Or(err, p.keepScreenshot(failure))
		}
		p.Results.Groups[at].Tests = append(p.Results.Groups[at].Tests, failure.TestRef)
		if failure.Basis == ByProbe || failure.Basis == ByHistory && !p.Repeated {
			err = cmp.Or(err, p.Store.SetClass(p.Run, failure.TestRef, failure.Class))
		}
	}
	slices.SortStableFunc(p.Results.Groups, func(a, b Group) int {
		return cmp.Or(slices.Index(classes, a.Class)-slices.Index(classes, b.Class), len(b.Tests)-len(a.Tests))
	})
	summary := fmt.Sprintf("%s, %s", plain.Count(len(p.failures), "failure"), plain.Count(len(p.Results.Groups), "cause"))
	return summary, errors.Join(err, p.fileBugs(ctx))
}

func (p *pass) nextStep(failure *Failure) string {
	switch failure.Class {
	case store.ProductBug:
		return "Fix the product, or the test if the change was meant."
	case store.Flake:
		return "Find what the test does not wait for, or shares with other tests."
	case store.Environment:
		if where := describeRun(p.Run); where != "" {
			return "Restore the environment (" + where + "), and run the tests again."
		}
		return "Restore the environment, and run the tests again."
	case store.ScriptError:
		if failure.Basis == ByProbe {
			return "Repair it: the patch waits in darn approvals."
		}
		return "Rewrite the test's code."
	}
	switch {
	case failure.test.Framework != report.Playwright:
		return "Look at it by hand: darn probes and repairs Playwright tests only."
	case failure.Basis == ByProbe:
		return "Review it in the console: darn --spec " + failure.File
	}
	return "Let the probe decide: run darn analyze in the test repository, with --url."
}

func describeRun(run store.Run) string {
	var parts []string
	for _, part := range [][2]string{{"branch", run.Branch}, {"environment", run.Environment}, {"commit", short(run.Commit)}, {"version", run.Version}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	return strings.Join(parts, ", ")
}

func (p *pass) keepScreenshot(failure *Failure) error {
	if failure.test.Screenshot == nil || p.Run.ID == 0 {
		return nil
	}
	dir := p.Store.EvidenceDir(fmt.Sprint("analysis-", p.Run.ID))
	failure.Screenshot = filepath.Join(dir, fingerprint(failure.Key())+".png")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(failure.Screenshot, failure.test.Screenshot, 0o600)
}

// testName is a test as Playwright's console names it.
func testName(test store.TestRef) string {
	name := strings.Join(test.TitlePath, " › ")
	if test.File != "" {
		name = test.File + " › " + name
	}
	if test.Project != "" {
		name = "[" + test.Project + "] " + name
	}
	return name
}
