package syntax

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// Test is one test( call.
type Test struct {
	Call, Body *Node
	Modifier   string // skip, only, fixme or fail
}

// Fixture is one entry of test.extend.
type Fixture struct {
	Name  string
	Value *Node // its function, or its plain value
	Auto  bool
}

// Provided is the expression that the fixture hands to use, or nil.
func (f Fixture) Provided() *Node {
	if !f.Value.IsFunction() {
		return f.Value
	}
	use := f.Value.Parameter(1)
	for n := range f.Value.All() {
		if use != nil && n.Callee().Binding() == use {
			return n.Arg(0)
		}
	}
	return nil
}

var specName = regexp.MustCompile(`[.\-_](spec|test|setup|teardown|e2e)\.[cm]?[jt]sx?$`)

// IsSpecName reports whether a file is named as a test file is.
func IsSpecName(name string) bool { return specName.MatchString(name) }

// TestFiles parses the files that may declare tests.
func (s *Suite) TestFiles() []*File {
	return s.Files(func(name string, content []byte) bool {
		return specName.MatchString(name) || bytes.Contains(content, []byte("test(")) || bytes.Contains(content, []byte("playwright"))
	})
}

// Runner splits a call on Playwright's test object, such as test.describe.serial(...), into that object and the
// names after it. The object is nil for any other call.
func (s *Suite) Runner(call *Node) (object *Node, names []string) { return s.resolver().runner(call) }

func (r *resolver) runner(call *Node) (object *Node, names []string) {
	if !call.Is("call_expression") {
		return nil, nil
	}
	for object = call.Callee(); object.Is("member_expression") && runnerWords[object.Name()]; object = object.Get("object").Inner() {
		names = slices.Insert(names, 0, object.Name())
	}
	if !r.isRunner(object) {
		return nil, nil
	}
	return object, names
}

var runnerWords = Set("describe serial parallel configure only skip fixme fail slow step use setTimeout info beforeEach beforeAll afterEach afterAll")

// Set makes a set of the words in a string.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (r *resolver) isRunner(n *Node) bool {
	if !n.Is("identifier") && (!n.Is("member_expression") || !strings.HasSuffix(strings.ToLower(n.Name()), "test")) || r.spent() {
		return false
	}
	value := r.value(n)
	if value.Is("call_expression") {
		return value.Called() == "extend" && r.isRunner(value.Receiver()) || value.Called() == "mergeTests" || n.Text() == "test"
	}
	name := value.Name()
	if binding := value.Binding(); binding != nil {
		if origin := binding.Origin(); origin.Holder.Is("import_specifier") {
			name = origin.Holder.Name()
		} else if len(origin.Path) > 0 {
			name = origin.Path[len(origin.Path)-1]
		} else if origin.Holder.Is("import_clause") && strings.Contains(binding.Imported().Name(), "playwright") {
			return true
		}
		if from := binding.Imported().Name(); from == "vitest" || from == "node:test" || from == "bun:test" || from == "@jest/globals" {
			return false
		}
	} else if value.IsVariable() && !value.Parent.Is("export_specifier") {
		return false // a global test is Jest's or Vitest's
	}
	if value.Is("member_expression") && value.Get("object").Required() == nil && value.Get("object").Binding().Imported() == nil {
		return false // such as pattern.test
	}
	return name == "test" && !value.IsFunction()
}

// Tests lists the tests that a file declares, in source order.
func (s *Suite) Tests(file *File) []Test {
	var tests []Test
	file.Root.Walk(func(n *Node) bool {
		test, ok := s.AsTest(n)
		if ok {
			tests = append(tests, test)
		}
		return !ok
	})
	return tests
}

// AsTest reads a call as the declaration of a test.
func (s *Suite) AsTest(call *Node) (Test, bool) {
	if !call.Is("call_expression") || call.Arg(1) == nil {
		return Test{}, false
	}
	object, names := s.Runner(call)
	if object == nil || len(names) > 0 && !slices.Contains([]string{"skip", "only", "fixme", "fail"}, names[0]) {
		return Test{}, false
	}
	args := call.Args()
	test := Test{Call: call, Body: s.Value(args[len(args)-1])}
	if len(names) > 0 {
		test.Modifier = names[0]
	}
	return test, test.Body.IsFunction() || len(names) == 0
}

// Groups lists the describe calls around a node, outermost first.
func (s *Suite) Groups(n *Node) []*Node {
	var groups []*Node
	for function := n.Function(); function != nil; function = function.Function() {
		if _, names := s.Runner(function.ArgumentOf()); len(names) > 0 && names[0] == "describe" {
			groups = slices.Insert(groups, 0, function.ArgumentOf())
		}
	}
	return groups
}

// Hook is a beforeEach, beforeAll, afterEach or afterAll.
type Hook struct {
	Kind       string
	Call, Body *Node
}

// Hooks lists the hooks that a file declares. One applies to the tests that its Scope holds.
func (s *Suite) Hooks(file *File) []Hook {
	var hooks []Hook
	for n := range file.Root.All() {
		if name := n.Called(); runnerWords[name] && (strings.HasPrefix(name, "before") || strings.HasPrefix(name, "after")) && n.Arg(0) != nil {
			args := n.Args()
			hooks = append(hooks, Hook{name, n, s.Value(args[len(args)-1])})
		}
	}
	return hooks
}

// Scope is the group or file to which a hook applies.
func (h Hook) Scope() *Node { return first(h.Call.Function(), h.Call.File.Root) }

// Fixtures lists the suite's own fixtures of a test object, overridden ones first. Do not change the list.
func (s *Suite) Fixtures(object *Node) []Fixture { return s.resolver().fixtures(object) }

func (r *resolver) fixtures(object *Node) []Fixture {
	call := r.value(object)
	if !call.Is("call_expression") || r.spent() {
		return nil
	}
	if call.Called() == "extend" {
		if known, ok := r.extended.Load(call); ok {
			return known.([]Fixture)
		}
		fixtures := slices.Concat(r.fixtures(call.Receiver()), r.fixturesIn(r.owner(call.Arg(0))))
		if !r.spent() {
			r.extended.Store(call, fixtures)
		}
		return fixtures
	}
	fixtures := slices.Clone(r.fixtures(r.target(call).Result()))
	for _, merged := range call.Args() {
		fixtures = append(fixtures, r.fixtures(merged)...)
	}
	return fixtures
}

func (r *resolver) fixturesIn(object *Node) []Fixture {
	var fixtures []Fixture
	for entry := range object.Children() {
		if entry.Is("spread_element") {
			fixtures = append(fixtures, r.fixturesIn(r.owner(entry.Child(0)))...)
			continue
		}
		fixture := Fixture{Name: entry.Name(), Value: r.value(entry.EntryValue())}
		if pair := fixture.Value; pair.Is("array") && pair.Child(1).Is("object") {
			fixture.Value, fixture.Auto = r.value(pair.Child(0)), pair.Child(1).Entry("auto").Is("true")
		}
		fixtures = append(fixtures, fixture)
	}
	return fixtures
}

// FixtureFor is the suite's fixture that a destructured parameter of a test, hook or fixture receives, or nil.
func (s *Suite) FixtureFor(name *Node) *Fixture { return s.resolver().fixtureFor(name) }

func (r *resolver) fixtureFor(name *Node) *Fixture {
	origin := name.Origin()
	function, position := origin.Parameter()
	if function == nil || position != 0 || len(origin.Path) == 0 {
		return nil
	}
	call := function.Above("call_expression")
	object := call
	if call.Called() != "extend" {
		object, _ = r.runner(call)
	}
	fixtures := r.fixtures(object)
	for i := len(fixtures) - 1; i >= 0; i-- {
		if fixtures[i].Name == origin.Path[0] && fixtures[i].Value != function {
			return &fixtures[i]
		}
	}
	return nil
}
