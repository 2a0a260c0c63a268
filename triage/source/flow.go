package source

import (
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/source/syntax"
)

// flowQuestion asks where a literal's value goes. Text that people read may be test data as well, so for it any use
// that cannot be ruled out counts; a selector is no use as data.
type flowQuestion struct {
	literal  *syntax.Node
	selector bool
}

// otherUse finds a place where a literal's value is used as anything but the text of a locator, or nil.
func (p *Project) otherUse(literal *syntax.Node, selector bool) *syntax.Node {
	return p.otherUses.Get(flowQuestion{literal, selector}, func() *syntax.Node {
		f := flow{suite: p.suite, selector: selector, seen: map[*syntax.Node]bool{}}
		f.value(literal)
		return f.other
	})
}

type flow struct {
	suite    *syntax.Suite
	selector bool
	seen     map[*syntax.Node]bool
	other    *syntax.Node
}

func (f *flow) enter(n *syntax.Node) bool {
	fresh := f.other == nil && !f.seen[n]
	f.seen[n] = true
	return fresh
}

func (f *flow) value(n *syntax.Node) {
	if !f.enter(n) {
		return
	}
	outer := n.Outer()
	entry := outer
	if outer.Parent.Is("pair") && outer.Field == "value" {
		entry = outer.Parent
	}
	switch parent := outer.Parent; {
	case parent.Is("template_substitution"):
		f.value(parent.Parent)
	case parent.Is("ternary_expression") && outer.Field != "condition", parent.Is("binary_expression") && slices.Contains([]string{"+", "??", "||"}, parent.Word):
		f.value(parent)
	case parent.Is("arguments"):
		f.argument(parent.Parent, outer.Position(), "")
	case entry.Parent.Is("object") && entry.Parent.ArgumentOf() != nil && entry.Parent.ArgumentOf().Called() != "extend":
		f.argument(entry.Parent.ArgumentOf(), entry.Parent.Outer().Position(), entry.Name())
	case parent.Is("return_statement") || parent.IsFunction() && outer.Field == "body":
		f.result(outer.Function())
	default:
		for _, read := range f.reads(n) {
			f.value(read)
		}
	}
}

func (f *flow) result(function *syntax.Node) {
	if function == nil {
		return
	}
	for _, read := range f.reads(function) {
		if call := read.CalledBy(); call != nil {
			read = call
		}
		f.value(read)
	}
}

// reads lists the expressions that read a kept value.
func (f *flow) reads(n *syntax.Node) []*syntax.Node {
	references, ok := f.suite.References(n)
	if !ok {
		f.other = n
	}
	reads := append(references.Sure, f.holder(references.Holder)...)
	if references.Holder == nil && !f.selector {
		reads = append(reads, references.Maybe...)
	}
	return reads
}

// holder checks that an object is only ever read by key, and lists the reads whose key is chosen at run time.
func (f *flow) holder(object *syntax.Node) (computed []*syntax.Node) {
	if object == nil || !f.enter(object) {
		return nil
	}
	references, ok := f.suite.References(object)
	if !ok && !f.selector {
		f.other = object
	}
	for _, read := range references.Sure {
		access, parent := read.Accessed(), read.Outer().Parent
		switch {
		case access.Is("subscript_expression") && f.suite.Step(access) == nil:
			computed = append(computed, access)
		case access != nil, parent.Get("name").Is("object_pattern"), f.selector:
		case parent.Is("object", "variable_declarator", "assignment_expression", "export_statement", "public_field_definition"):
			computed = append(computed, f.holder(read)...)
		default:
			f.other = read
		}
	}
	f.holder(references.Holder)
	return computed
}

// argument follows a value into a call, as an argument or under a key of one.
func (f *flow) argument(call *syntax.Node, position int, key string) {
	if targets := Targets(f.suite, call); len(targets) > 0 {
		for _, function := range targets {
			f.parameter(function.Parameter(position), key)
		}
		return
	}
	_, names := f.suite.Runner(call)
	switch {
	case IsLink(call), IsInline(call) && key == "" && (position == 0 || position == 1 && call.Called() == "dragAndDrop"):
	case isRegExp(call), call.Callee().Text() == "String":
		f.value(call)
	case call.Receiver().Text() == "console", strings.HasSuffix(call.Called(), "Error"), slices.Contains(names, "step"), call.Called() == "expect" && position == 1:
	case f.selector && (strings.HasPrefix(call.Called(), "querySelector") || inlineCalls[call.Called()] && position == 0):
	default:
		f.other = call
	}
}

func (f *flow) parameter(pattern *syntax.Node, key string) {
	for _, name := range pattern.Bound() {
		path := name.Origin().Path
		if len(path) > 0 && path[0] != key && path[0] != "" {
			continue
		}
		if name.Parent.Word == "readonly" || name.Parent.Child(0).Is("accessibility_modifier") {
			f.other = name
		}
		for _, read := range name.Reads() {
			switch access := read.Accessed(); {
			case key == "" || len(path) > 0:
				f.value(read)
			case access == nil || access.Name() == "":
				f.other = read
			case access.Name() == key:
				f.value(access)
			}
		}
	}
}

// Targets lists the suite's functions that a call may run. Where the receiver is unknown these are all the methods
// of that name, unless Playwright has one too.
func Targets(suite *syntax.Suite, call *syntax.Node) []*syntax.Node {
	if function := suite.Target(call); function != nil {
		return []*syntax.Node{function}
	}
	name := call.Called()
	if call.Receiver() == nil || name == "" || inlineCalls[name] || IsLink(call) || IsPage(call.Receiver()) || call.Receiver().Is("call_expression") && call.Receiver().Called() == "expect" {
		return nil
	}
	return suite.Methods(name)
}
