// Package analyze looks at a finished test run: it stores it, classes its failures, compares it with earlier runs,
// scores flakiness, measures scenario coverage and queues repairs for approval.
package analyze

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// Healer probes tests on a live deployment. It leaves the suite's files as they are.
type Healer interface {
	Heal(ctx context.Context, url string, tests []triage.Wanted) (triage.Summary, error)
}

// BugFiler opens an issue, or updates the open one with the same fingerprint, and returns its address.
type BugFiler interface {
	FileBug(ctx context.Context, bug Bug) (url string, err error)
}

// Analyzer holds what the analyses need. All but Store and Settings may be left out.
type Analyzer struct {
	Store    *store.Store
	Settings config.Analyze // Catalogue is a path that can be opened
	Dir      string         // the suite

	URL       string // the deployment that Healer probes
	Healer    Healer
	Bugs      BugFiler
	ReportURL string // where the report's folder is published, for links to screenshots
}

// Analysis is all that was found. Its lists are never null.
type Analysis struct {
	Schema    int                  `json:"schema"`
	Run       store.Run            `json:"run"`
	Repeated  bool                 `json:"already_stored"`
	Results   Results              `json:"results"`
	Alerts    []Alert              `json:"alerts"`
	Flakes    []Flake              `json:"flakes"`
	Coverage  Coverage             `json:"coverage"`
	Approvals []approvals.Approval `json:"approvals"` // all that wait, also from earlier runs
	Activity  []store.Activity     `json:"activity"`

	failed error
}

// The names of the analyses, in Activity.
const (
	ResultsAnalysis  = "results"
	GuardAnalysis    = "guard"
	FlakesAnalysis   = "flakes"
	CoverageAnalysis = "coverage"
	HealerAnalysis   = "healer"
)

// The statuses of an analysis, in Activity.
const (
	Done    = "done"
	Skipped = "skipped"
	Failed  = "failed"
)

// skipped is the reason why an analysis had nothing to do.
type skipped string

func (s skipped) Error() string { return string(s) }

// pass is one call of Analyze.
type pass struct {
	*Analyzer
	*Analysis
	report   *report.Report // with secrets masked
	original *report.Report // only the healer gets this, to select tests by their real titles
	failures []*Failure
	redactor *secret.Redactor

	// Set when the run has been stored.
	histories map[string]store.History
	earlier   []store.Run // newest first

	mutex sync.Mutex // guards Activity and failed
}

// Analyze stores a report as part of run, of which the series, key, commit, version and link are used, and analyses it.
// An analysis that fails does not stop the others: see Analysis.Err.
func (a *Analyzer) Analyze(ctx context.Context, run store.Run, r *report.Report) *Analysis {
	p := &pass{Analyzer: a, original: r, redactor: secret.NewRedactor(), Analysis: &Analysis{
		Schema: 1, Alerts: []Alert{}, Flakes: []Flake{}, Approvals: []approvals.Approval{},
		Coverage: Coverage{Domains: []DomainCoverage{}, Gaps: []Gap{}},
	}}
	p.report = r.Redacted(p.redactor.String)
	p.classify()
	p.failed = p.record(run)

	var side sync.WaitGroup
	side.Go(func() { p.perform(ctx, GuardAnalysis, &p.Alerts, p.guard) })
	side.Go(func() { p.perform(ctx, CoverageAnalysis, &p.Coverage, p.coverage) })
	// The healer takes the unstable locators, and its verdicts come before any bug is filed.
	p.perform(ctx, FlakesAnalysis, &p.Flakes, p.flakes)
	p.perform(ctx, HealerAnalysis, &p.Approvals, p.heal)
	p.perform(ctx, ResultsAnalysis, &p.Results, p.results)
	side.Wait()

	order := []string{ResultsAnalysis, GuardAnalysis, FlakesAnalysis, CoverageAnalysis, HealerAnalysis}
	slices.SortFunc(p.Activity, func(a, b store.Activity) int {
		return slices.Index(order, a.Analysis) - slices.Index(order, b.Analysis)
	})
	if err := a.Store.Prune(p.keptSince(time.Now())); err != nil {
		p.failed = errors.Join(p.failed, fmt.Errorf("prune old evidence: %w", err))
	}
	return p.Analysis
}

func (p *pass) keptSince(moment time.Time) time.Time {
	return moment.AddDate(0, 0, -p.Settings.KeepDays)
}

const notStored = skipped("the run could not be stored")

// perform runs one analysis, which fills output, and records how it went.
func (p *pass) perform(ctx context.Context, name string, output any, analysis func(context.Context) (string, error)) {
	activity := store.Activity{Run: p.Run.ID, Analysis: name, Started: time.Now().UTC(), Status: Done}
	summary, err := withoutPanic(ctx, analysis)
	activity.Duration, activity.Summary = time.Since(activity.Started), summary

	var encoded []byte
	if reason, ok := errors.AsType[skipped](err); ok {
		activity.Status, activity.Summary, err = Skipped, string(reason), nil
	} else if err != nil {
		activity.Status, activity.Summary = Failed, p.redactor.String(err.Error())
	} else {
		encoded, err = json.Marshal(output)
	}
	// A report that is read again, with less to go on, must not wipe what was found the first time.
	if p.Run.ID != 0 && (!p.Repeated || p.improves(activity)) {
		err = errors.Join(err, p.Store.SaveActivity(activity, encoded))
	}

	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.Activity = append(p.Activity, activity)
	if err != nil {
		p.failed = errors.Join(p.failed, fmt.Errorf("the %s analysis failed: %w", name, err))
	}
}

// improves reports whether an analysis of a run that was stored before has anything to add.
func (p *pass) improves(activity store.Activity) bool {
	if activity.Status != Done {
		return false
	}
	if p.URL != "" || activity.Analysis == CoverageAnalysis {
		return true
	}
	earlier, err := p.Store.Output(p.Run.ID, activity.Analysis)
	return err == nil && earlier == nil
}

func withoutPanic(ctx context.Context, analysis func(context.Context) (string, error)) (summary string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in darn: %v", cause)
		}
	}()
	return analysis(ctx)
}

// Err says who has to act: nil for nobody, the errors of the analyses that failed, fault.ErrEnvironment when
// nothing but the environment failed, and otherwise fault.ErrNeedsPerson. Flaky tests alone need nobody.
func (a *Analysis) Err() error {
	byClass := a.Results.ByClass
	switch {
	case a.failed != nil:
		return a.failed
	case a.Results.Problem != "":
		return fault.Input("%s", a.Results.Problem)
	case byClass[store.ProductBug]+byClass[store.ScriptError]+byClass[store.Undecided] > 0:
		return fault.ErrNeedsPerson
	case slices.ContainsFunc(a.Alerts, func(alert Alert) bool { return alert.Kind != Outage }):
		return fault.ErrNeedsPerson
	case byClass[store.Environment] > 0:
		return fault.Environment("%s failed because of the environment\nRestore it, and run the tests again", plain.Count(byClass[store.Environment], "test"))
	case a.Results.Counts.Failed > 0:
		return fault.ErrNeedsPerson
	}
	return nil
}
