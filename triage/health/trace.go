package health

import (
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// tracer follows one test through the suite's code, and lists its steps in the order in which they would run.
type tracer struct {
	*reading
	spec    *syntax.File
	steps   []Step
	secrets []string              // what was typed into fields for passwords and the like
	started map[*syntax.Node]bool // fixtures

	line                         int
	section                      string
	setup, conditional, repeated bool
	unknown                      []string     // the code of the run-time values met so far
	entered                      bool         // something was typed or chosen since the last submission
	handOver                     *syntax.Node // the running fixture's use parameter
	handedOver                   bool

	work, nesting, round, rounds int
}

func (t *tracer) test(test syntax.Test, hooks []syntax.Hook) []Step {
	t.setup = true
	object, _ := t.trees.Runner(test.Call)
	for _, fixture := range t.trees.Fixtures(object) {
		if fixture.Auto {
			t.fixture(fixture.Value)
		}
	}
	for _, kind := range []string{"beforeAll", "beforeEach"} {
		for _, hook := range hooks {
			if hook.Kind == kind && hook.Scope().Holds(test.Call) {
				t.fixturesOf(hook.Body)
				t.walk(value{node: hook.Body.Get("body")})
			}
		}
	}
	t.line = test.Call.Line()
	t.fixturesOf(test.Body)
	t.setup = false
	t.walk(value{node: test.Body.Get("body")})
	for i := range t.steps {
		step := &t.steps[i]
		for _, hidden := range t.secrets {
			step.Sentence = strings.ReplaceAll(step.Sentence, hidden, "•••")
		}
		step.Sentence = t.redact(step.Sentence)
	}
	return markEchoes(withoutPreludes(t.steps))
}

func (t *tracer) fixturesOf(function *syntax.Node) {
	for _, name := range function.Parameter(0).Bound() {
		if fixture := t.trees.FixtureFor(name); fixture != nil {
			t.fixture(fixture.Value)
		}
	}
}

// fixture follows a fixture up to the point at which it hands over to the test.
func (t *tracer) fixture(function *syntax.Node) {
	if !function.IsFunction() || t.started[function] {
		return
	}
	t.started[function] = true
	t.fixturesOf(function)
	t.handOver = function.Parameter(1)
	t.walk(value{node: function.Get("body")})
	t.handOver, t.handedOver = nil, false
}

// runsOnce holds the calls that are sure to run the function that they are given.
var runsOnce = syntax.Set("step expect poll")

func (t *tracer) walk(v value) {
	n := v.node
	switch {
	case n == nil || t.handedOver || len(t.steps) >= maxSteps || t.tired():
	case n.IsFunction() && n.ArgumentOf() == nil, n.IsClass():
	case n.Is("if_statement", "ternary_expression", "switch_statement", "try_statement") || n.Is("binary_expression") && (n.Word == "&&" || n.Word == "||"):
		t.branches(v)
	case n.Is("call_expression"):
		t.call(v)
	case n.Is("for_in_statement", "for_statement", "while_statement") || n.IsFunction() && !runsOnce[n.ArgumentOf().Called()]:
		before := t.repeated
		list := t.resolve(v.at(n.Get("right"))).node
		t.repeated = before || !list.Is("array") || list.Child(0) == nil
		for child := range n.Children() {
			t.walk(v.at(child))
		}
		t.repeated = before
	default:
		for child := range n.Children() {
			t.walk(v.at(child))
		}
	}
}

func (t *tracer) branches(v value) {
	before := t.conditional
	holds, known := t.truth(v.at(v.node.Get("condition")))
	for child := range v.node.Children() {
		always := child.Field == "condition" || child.Field == "left" || child.Field == "value" || child.Field == "finalizer"
		if v.node.Is("try_statement") && child.Field == "body" {
			handler := v.node.Get("handler")
			always = handler == nil || slices.ContainsFunc(slices.Collect(handler.All()), func(n *syntax.Node) bool { return n.Is("throw_statement") })
		}
		t.conditional = before || !always && !known
		if always || !known || holds == (child.Field == "consequence") {
			t.walk(v.at(child))
		}
	}
	t.conditional = before
}

func (t *tracer) call(v value) {
	n, before, section := v.node, t.conditional, t.section
	defer func() { t.conditional, t.section = before, section }()
	if n.Called() == "step" && section == "" && n.Arg(1).IsFunction() {
		t.section = t.redact(t.text(v.at(n.Arg(0))))
	}
	t.conditional = before || n.Called() == "catch"
	t.walk(v.at(n.Child(0)))
	if n.File == t.spec {
		t.line = t.spec.Line(n.Anchor())
	}
	function := t.target(n)
	if function != nil || !mocks[n.Called()] {
		t.walk(v.at(n.Get("arguments")))
	}
	switch {
	case t.handOver != nil && n.Callee().Binding() == t.handOver:
		t.handedOver = true
	case function != nil:
		if frame := enter(function, v); frame.depth < maxDepth && !v.frame.runs(function) {
			line := t.line
			t.walk(value{function.Get("body"), frame})
			t.line = line
		}
	default:
		if step, ok := t.recognize(v); ok {
			step.Line, step.Site, step.Setup, step.Conditional = t.line, n.Site(), t.setup, t.conditional
			step.Section = t.section
			t.steps = append(t.steps, step)
		}
	}
}

func (f *frame) runs(function *syntax.Node) bool {
	return f != nil && (f.function == function || f.call.frame.runs(function))
}

// target is the one function of the suite that a call runs, or nil.
func (t *tracer) target(call *syntax.Node) *syntax.Node {
	return t.targets.Get(call, func() *syntax.Node { return t.findTarget(call) })
}

func (t *tracer) findTarget(call *syntax.Node) *syntax.Node {
	receiver := call.Receiver()
	if source.IsLink(receiver) && source.IsPage(receiver.Receiver()) || receiver.Called() == "expect" {
		return nil
	}
	if function := t.trees.Target(call); function != nil || receiver == nil || playwrightWords[call.Called()] {
		return function
	}
	if owner := t.trees.Owner(receiver); owner == nil && (receiver.Binding() != nil || !receiver.IsVariable()) {
		if functions := source.Targets(t.trees, call); len(functions) == 1 {
			return functions[0]
		}
	}
	return nil
}
