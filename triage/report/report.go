// Package report reads the results of a test run: Playwright's JSON, HTML, blob and JUnit reports and its console
// logs, CTRF, and Cypress's JUnit and mochawesome. Files, folders, zips and shards all become one Report.
package report

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/triage/store"
)

// ErrNotReport marks input that holds no test report at all, such as the log of a lint job.
var ErrNotReport = errors.New("no test report")

// Status is how a test ended, judged against what was expected of it: an expected failure has passed.
type Status = store.TestStatus

// The statuses.
const (
	Passed    = store.TestPassed
	Failed    = store.TestFailed
	Flaky     = store.TestFlaky
	Skipped   = store.TestSkipped
	DidNotRun = store.TestDidNotRun
)

// Framework is what ran a test. A report may name others than these.
type Framework string

// The frameworks. darn repairs Playwright only.
const (
	Playwright Framework = "playwright"
	Cypress    Framework = "cypress"
	Other      Framework = "other"
)

// Report is one run, with each test in it once. Its text is untrusted.
type Report struct {
	Tests    []Test
	Errors   []string // outside any test: a spec that did not load, a failed global setup
	Stopped  string   // why the run ended early, if it did
	Unlisted Counts   // tests that a log counts without naming them
	Sources  []Source
	Started  time.Time // zero when the format does not say
}

// Source is one file that went into a report.
type Source struct {
	Name   string `json:"name"`
	Format string `json:"format"`
	Tests  int    `json:"tests"`
	Shard  string `json:"shard,omitempty"` // such as "1/4"
}

// Test is one test in one project. File is relative to the suite if InSuite, and otherwise the report's own path
// with forward slashes. Line is 0 when it is unknown or lies in a helper that declares the test.
type Test struct {
	store.TestRef
	InSuite     bool
	Status      Status
	Framework   Framework
	Attempts    int
	Duration    time.Duration
	Tags        []string // without the @
	Annotations []Annotation

	// The rest describes the first attempt that failed.
	Error       string // all its errors, without colour codes
	Steps       []Step
	Attachments []Attachment
	Snapshot    string // the page's accessibility tree, as Playwright's YAML
	Screenshot  []byte // PNG; only with Options.Screenshots

	declaredIn string // the helper, if the spec does not declare the test itself
	format     string
}

// Annotation is a note on a test, such as a scenario id or the reason for a skip.
type Annotation struct {
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
}

// Step is a top-level step of a test.
type Step struct {
	Title  string `json:"title"`
	Failed bool   `json:"failed,omitempty"`
}

// Attachment is a file that a test left. Path is as the report gives it, often on another machine.
type Attachment struct {
	Name        string `json:"name"`
	ContentType string `json:"contentType"`
	Path        string `json:"path"`
}

// Counts are numbers of tests by status.
type Counts = store.Counts

// Counts counts the tests themselves, as the totals in a report are often wrong.
func (r *Report) Counts() Counts {
	counts := r.Unlisted
	for i := range r.Tests {
		counts.Add(r.Tests[i].Status, 1)
	}
	return counts
}

// Failures returns the failed and the flaky tests.
func (r *Report) Failures() []Test { return r.where((*Test).wentWrong) }

// Blocked returns the tests that did not run.
func (r *Report) Blocked() []Test {
	return r.where(func(t *Test) bool { return t.Status == DidNotRun })
}

func (r *Report) where(keep func(*Test) bool) []Test {
	var kept []Test
	for i := range r.Tests {
		if keep(&r.Tests[i]) {
			kept = append(kept, r.Tests[i])
		}
	}
	return kept
}

func (t *Test) fromLog() bool { return t.format == logFormat }

func (t *Test) wentWrong() bool { return t.Status == Failed || t.Status == Flaky }

// Check returns an input error for a report whose list of failures cannot be taken at its word:
// one with a load error, with no test that ran, or that looks green although part of the run is missing.
func (r *Report) Check() error {
	const seeOutput = "See the test runner's output and exit code, and run the tests again"
	counts := r.Counts()
	switch {
	case len(r.Errors) > 0:
		return fault.Input("%s has an error outside any test, so it cannot say which tests pass:\n%s\nFix that, and run the tests again",
			r.name(), plain.Log(plain.Clip(secret.NewRedactor().String(r.Errors[0]), 2000)))
	case counts.Total() == 0:
		return fault.Input("%s is empty: it holds no tests, as happens when a spec fails to load\n%s", r.name(), seeOutput)
	case counts.Failed > 0:
		return nil
	case r.Stopped != "":
		return fault.Input("%s is of a run that did not finish: %s\n%s", r.name(), plain.Log(r.Stopped), seeOutput)
	case counts.Passed+counts.Flaky == 0:
		return fault.Input("%s holds no test that ran (%s)\n%s", r.name(), counts, seeOutput)
	}
	for _, source := range r.Sources {
		if source.Tests == 0 && source.Shard == "" {
			return fault.Input("%s is empty: it holds no tests, as happens when a spec fails to load\n%s", plain.Line(source.Name), seeOutput)
		}
	}
	return nil
}

// Redacted returns a copy whose titles, errors, steps, annotations and snapshots have been through redact.
func (r *Report) Redacted(redact func(string) string) *Report {
	each := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i := range texts {
			texts[i] = redact(texts[i])
		}
		return texts
	}
	clean := *r
	clean.Errors, clean.Tests = each(r.Errors), slices.Clone(r.Tests)
	for i := range clean.Tests {
		t := &clean.Tests[i]
		t.Title, t.TitlePath, t.Error, t.Snapshot = redact(t.Title), each(t.TitlePath), redact(t.Error), redact(t.Snapshot)
		t.Steps, t.Annotations = slices.Clone(t.Steps), slices.Clone(t.Annotations)
		for j := range t.Steps {
			t.Steps[j].Title = redact(t.Steps[j].Title)
		}
		for j := range t.Annotations {
			t.Annotations[j].Description = redact(t.Annotations[j].Description)
		}
	}
	return &clean
}

func (r *Report) name() string {
	if len(r.Sources) == 1 {
		return plain.Line(r.Sources[0].Name)
	}
	return "the report"
}

// addError files a top-level error. Playwright reports a limit that stopped the run as one, but the results stand.
func (r *Report) addError(message string) {
	message = cleanError(message)
	if stop := stoppedEarly.FindString(message); stop != "" {
		r.Stopped = stop
	} else {
		r.Errors = append(r.Errors, message)
	}
}

func cleanError(parts ...string) string {
	return plain.Clip(strings.TrimSpace(plain.Text(plain.Clip(strings.Join(parts, "\n\n"), 4*maxErrorBytes))), maxErrorBytes)
}

func named(file string, line int, project string, titlePath []string) store.TestRef {
	return store.TestRef{File: slashed(file), Line: line, Project: project, Title: titlePath[len(titlePath)-1], TitlePath: titlePath}
}

func slashed(file string) string { return strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "./") }

func milliseconds(n float64) time.Duration { return time.Duration(n * float64(time.Millisecond)) }
