// Package health reads what a suite's tests do, without running them, and judges how good they are and what they miss.
package health

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/health/routes"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// Suite is the one reading of a suite that gaps, quality and flows share.
type Suite struct {
	Specs    []Spec
	Problems []Problem

	recorded []routes.Route // the pages and links of a baseline
}

// Problem is a file that could not be read, or not wholly.
type Problem struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Spec is a file that declares tests.
type Spec struct {
	File  string
	Setup bool // it prepares for other tests, as auth.setup.ts does
	Tests []Test
}

// Test is what one test does, followed through hooks, fixtures, page objects and helpers.
type Test struct {
	Title   string
	Groups  []string // the titles of the describe blocks around it
	Line    int
	Skipped bool
	Focused bool // test.only
	Steps   []Step
}

// CallsOnlyAPI reports whether the test sends requests and uses no page.
func (t Test) CallsOnlyAPI() bool {
	return slices.ContainsFunc(t.Steps, func(s Step) bool { return s.Kind == Request }) &&
		!slices.ContainsFunc(t.Steps, func(s Step) bool { return s.Kind == Visit || len(s.Locator) > 0 })
}

// Kind sorts steps.
type Kind string

// The kinds of step.
const (
	Visit   Kind = "visit"
	Reload  Kind = "reload"
	Click   Kind = "click"
	Enter   Kind = "enter"  // typing
	Choose  Kind = "choose" // a select, checkbox or radio button
	Press   Kind = "press"
	Gesture Kind = "gesture" // hover, drag or upload
	Request Kind = "request" // a call of the app's API
	Mock    Kind = "mock"
	Sleep   Kind = "sleep"
	Wait    Kind = "wait" // for an address or an element
	Verify  Kind = "verify"
)

// Step is one thing that a test does. In its texts, a value that is known only at run time reads {name}.
type Step struct {
	Kind     Kind
	Sentence string // in plain language, without secrets
	Target   string // the element, in plain language
	Value    string // what is typed, pressed or expected
	Locator  locator.Locator
	Paths    []string // where the page is afterwards; several for a test in a loop
	Line     int      // the line of the spec that leads to it
	Site     locator.Site
	Section  string // the title of the outermost test.step around it

	Setup       bool // done by a hook or fixture
	Conditional bool // under an if, or with its failure caught
	Submits     bool
	Leaves      bool // it follows a link
	Hovers      bool
	Fails       bool // a mock that makes a request fail
	Check       *Check
}

// Check describes an assertion, or a wait that fails a test as one would.
type Check struct {
	Matcher  string
	Negated  bool
	Subject  string   // the locator or expression
	Expected string   // the matcher's arguments
	Absence  bool     // it passes when nothing matches
	Snapshot bool     // it reads the page once, and does not retry
	Dangling bool     // it is not awaited
	Repeated bool     // it stands in a loop or callback, which may run no time at all
	Sources  []string // the code behind what it expects, where that is known only at run time
	Trivial  bool     // its subject is a constant
	Echo     bool     // it finds only what the test has just opened or typed, so a dead page would pass
}

func (s Step) acts() bool {
	return slices.Contains([]Kind{Click, Enter, Choose, Press, Gesture, Request}, s.Kind)
}

// verifies reports whether the step is a check of the test's own that can fail it.
func (s Step) verifies() bool {
	return s.Check != nil && !s.Setup && !s.Conditional && !s.Check.Dangling && !s.Check.Trivial
}

// asserts is verifies, without the waits.
func (s Step) asserts() bool { return s.Kind == Verify && s.verifies() }

var setupName = regexp.MustCompile(`(^|[./\-_])(setup|teardown)\.[cm]?[jt]sx?$`)

// Read reads the Playwright tests below root.
func Read(root string) (*Suite, error) {
	trees := syntax.Open(root)
	files := trees.TestFiles()
	specs := make([]Spec, len(files))
	shared := newReading(trees)
	syntax.Each(len(files), func(i int) { specs[i] = shared.spec(files[i]) })
	suite := &Suite{Specs: slices.DeleteFunc(specs, func(spec Spec) bool { return len(spec.Tests) == 0 }), Problems: problems(trees)}
	switch {
	case len(suite.Specs) > 0:
		return suite, nil
	case len(suite.Problems) > 0:
		return nil, fault.Input("no test could be read: %s\nMend that file, and try again", suite.Problems[0].Reason)
	}
	return nil, fault.Input("there are no Playwright tests in %s\nRun darn in the repository that holds the suite", root)
}

func problems(trees *syntax.Suite) []Problem {
	problems := []Problem{}
	for _, name := range trees.Paths() {
		if !syntax.IsSpecName(name) {
			continue
		}
		content, _ := trees.Read(name)
		switch file, err := trees.File(name); {
		case err != nil:
			problems = append(problems, Problem{name, err.Error()})
		case bytes.IndexByte(content, 0) >= 0:
			problems = append(problems, Problem{name, name + " is not saved as UTF-8, so Playwright cannot load it"})
		case file.Broken:
			problems = append(problems, Problem{name, fmt.Sprintf("%s:%d does not parse, so tests may be missing", name, file.FirstError())})
		}
	}
	return problems
}

// reading is what the readers of all tests share.
type reading struct {
	trees    *syntax.Suite
	redactor *secret.Redactor
	derives  bool // checks get their Sources
	redacted syntax.Memo[string, string]

	// Many tests pass through the same helpers.
	targets, definitions syntax.Memo[*syntax.Node, *syntax.Node]
	sensitiveNames       syntax.Memo[string, bool]
}

func newReading(trees *syntax.Suite) *reading {
	return &reading{trees: trees, redactor: secret.NewRedactor()}
}

func (r *reading) redact(text string) string {
	return r.redacted.Get(text, func() string { return r.redactor.String(text) })
}

func (r *reading) sensitive(name string) bool {
	return r.sensitiveNames.Get(name, func() bool { return secret.SensitiveName(name) })
}

func (r *reading) definition(n *syntax.Node) *syntax.Node {
	return r.definitions.Get(n, func() *syntax.Node { return r.trees.Step(n) })
}

func (r *reading) spec(file *syntax.File) Spec {
	spec := Spec{File: file.Path, Setup: setupName.MatchString(file.Path)}
	hooks := r.trees.Hooks(file)
	for _, declared := range r.trees.Tests(file) {
		t := tracer{reading: r, spec: file, line: declared.Call.Line(), started: map[*syntax.Node]bool{}}
		test := Test{Title: r.redact(t.text(value{node: declared.Call.Arg(0)})), Line: t.line, Focused: declared.Modifier == "only"}
		test.Skipped = skips(declared.Modifier) || r.skipsAlways(declared.Body)
		for _, group := range r.trees.Groups(declared.Call) {
			if !group.Arg(0).IsFunction() {
				test.Groups = append(test.Groups, r.redact(t.text(value{node: group.Arg(0)})))
			}
			test.Skipped = test.Skipped || skips(group.Called()) || r.skipsAlways(group.Arg(1))
		}
		test.Steps = t.test(declared, hooks)
		spec.Tests = append(spec.Tests, test)
	}
	return spec
}

func skips(word string) bool { return word == "skip" || word == "fixme" }

// skipsAlways reports whether a function calls test.skip() without a condition.
func (r *reading) skipsAlways(function *syntax.Node) bool {
	for statement := range function.Get("body").Children() {
		if call := statement.Child(0); statement.Is("expression_statement") && skips(call.Called()) && (call.Arg(0) == nil || call.Arg(0).Is("true")) {
			if object, _ := r.trees.Runner(call); object != nil {
				return true
			}
		}
	}
	return false
}
