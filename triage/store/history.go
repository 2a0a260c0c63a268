package store

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Series names the runs that can be compared with each other.
type Series struct {
	Suite       string `json:"suite"`
	Branch      string `json:"branch"`
	Environment string `json:"environment"`
}

// Run is one stored run of a suite.
type Run struct {
	ID int64 `json:"id"`
	Series
	Key     string    `json:"key"` // CI's id of the run: shards that share it are one run
	Started time.Time `json:"started"`
	Commit  string    `json:"commit"`
	Version string    `json:"version"` // of the deployment
	Link    string    `json:"link"`
	Shards  []string  `json:"shards,omitempty"` // such as "1/4"
	Partial bool      `json:"partial"`          // it stopped early, or its report leaves tests unnamed
	Counts
	Duration time.Duration `json:"duration_ns"` // of its tests, added up
}

// TestStatus is how a test ended, judged against what was expected of it: an expected failure has passed.
type TestStatus string

// The statuses of a test.
const (
	TestPassed    TestStatus = "passed"
	TestFailed    TestStatus = "failed"
	TestFlaky     TestStatus = "flaky" // failed, then passed on a retry
	TestSkipped   TestStatus = "skipped"
	TestDidNotRun TestStatus = "did-not-run" // blocked by a failed setup or serial test, or cut off
)

var severity = map[TestStatus]int{TestSkipped: 1, TestDidNotRun: 2, TestPassed: 3, TestFlaky: 4, TestFailed: 5}

// Worse returns the status that stands when one run reports both for a test. A failure is never merged away.
func Worse(a, b TestStatus) TestStatus {
	if severity[b] > severity[a] {
		return b
	}
	return a
}

// Counts are numbers of tests by status.
type Counts struct {
	Passed    int `json:"passed"`
	Failed    int `json:"failed"`
	Flaky     int `json:"flaky"`
	Skipped   int `json:"skipped"`
	DidNotRun int `json:"did_not_run"`
}

// Add counts n more tests.
func (c *Counts) Add(status TestStatus, n int) {
	switch status {
	case TestPassed:
		c.Passed += n
	case TestFailed:
		c.Failed += n
	case TestFlaky:
		c.Flaky += n
	case TestSkipped:
		c.Skipped += n
	case TestDidNotRun:
		c.DidNotRun += n
	}
}

// Total is the number of tests.
func (c Counts) Total() int { return c.Passed + c.Failed + c.Flaky + c.Skipped + c.DidNotRun }

func (c Counts) String() string {
	text := fmt.Sprintf("%d passed, %d failed, %d flaky, %d skipped", c.Passed, c.Failed, c.Flaky, c.Skipped)
	if c.DidNotRun > 0 {
		text += fmt.Sprintf(", %d did not run", c.DidNotRun)
	}
	return text
}

// Class is the kind of a failure.
type Class string

// The classes.
const (
	ProductBug  Class = "product_bug"
	ScriptError Class = "script_error"
	Flake       Class = "flaky"
	Environment Class = "environment"
	Undecided   Class = "undecided" // only the probe or a person can tell
)

// KnownTest is what is remembered of a test from its latest run.
type KnownTest struct {
	TestRef
	Labels []string `json:"labels,omitempty"` // its tags and the text of its annotations
}

// Key identifies a test from run to run. Lines drift, so they are no part of it.
func (t TestRef) Key() string {
	return t.Project + "\x1f" + t.File + "\x1f" + cmp.Or(strings.Join(t.TitlePath, "\x1f"), t.Title)
}

// Result is one test's part in a run that is being stored.
type Result struct {
	KnownTest
	Status   TestStatus
	Duration time.Duration
	Class    Class
	Cause    string    // equal for failures with one cause
	Snapshot *Snapshot // for a failure on a locator
}

// Snapshot is the page at the moment at which a locator failed.
type Snapshot struct {
	Run     int64
	Locator string
	Error   string
	Page    string // the accessibility tree
}

// History is a test and its latest results, oldest first.
type History struct {
	KnownTest
	Results []PastResult
}

// PastResult is one result in a History.
type PastResult struct {
	Run    int64
	Status TestStatus
	Class  Class
	Cause  string
}

// Activity records that an analysis ran.
type Activity struct {
	Run      int64         `json:"run"`
	Analysis string        `json:"analysis"`
	Started  time.Time     `json:"started"`
	Duration time.Duration `json:"duration_ns"`
	Status   string        `json:"status"`
	Summary  string        `json:"summary"`
}
