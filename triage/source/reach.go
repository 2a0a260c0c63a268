package source

import (
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/store"
)

// Reach lists the tests that can run any of the edited code, each as the line of its test( call. The edits have to
// be ones planned on the files as this Project read them; one that is not counts as an edit of its whole file.
//
// A test reaches what it names, and what that names in turn. It reaches a member of a class or object only if it
// reaches the owner and names the member, on that owner or on one that cannot be told.
func (p *Project) Reach(edits []store.Edit) []locator.Site {
	var tests []syntax.Test
	var hooks []syntax.Hook
	for _, file := range p.suite.TestFiles() {
		tests, hooks = append(tests, p.suite.Tests(file)...), append(hooks, p.suite.Hooks(file)...)
	}
	declaring := map[*syntax.File]bool{}
	for _, test := range tests {
		declaring[test.Call.File] = true
	}
	// Hooks in a file without tests apply wherever that file is imported or called.
	hooks = slices.DeleteFunc(hooks, func(hook syntax.Hook) bool { return declaring[hook.Call.File] || hook.Call.Function() != nil })
	reaches := make([]bool, len(tests))
	syntax.Each(len(tests), func(i int) {
		r := reach{project: p, seen: map[*syntax.Node]bool{}, named: map[string][]*syntax.Node{}, waiting: map[string][]member{}}
		r.test(tests[i])
		for _, hook := range hooks {
			r.visit(hook.Call)
		}
		for unit := range r.seen {
			reaches[i] = reaches[i] || slices.ContainsFunc(edits, p.summarize(unit).touchedBy)
		}
	})
	var sites []locator.Site
	for i, test := range tests {
		if site := (locator.Site{File: test.Call.File.Path, Line: test.Call.Line()}); reaches[i] && !slices.Contains(sites, site) {
			sites = append(sites, site)
		}
	}
	return sites
}

// member is code that runs only if it is named.
type member struct {
	owner *syntax.Node
	syntax.Member
}

// mention is a member's name, with the owner on which it is read if that is known.
type mention struct {
	name  string
	owner *syntax.Node
}

// summary is what one piece of code names.
type summary struct {
	unit     *syntax.Node
	skipped  []*syntax.Node // parts that do not run with it
	uses     []*syntax.Node
	members  []member
	mentions []mention
}

// anyMember stands for a name that is computed at run time.
const anyMember = "*"

func (s *summary) touchedBy(edit store.Edit) bool {
	overlaps := func(n *syntax.Node) bool { return edit.Start < n.End && n.Start <= edit.End }
	holds := func(n *syntax.Node) bool { return n.Start <= edit.Start && edit.End <= n.End }
	return edit.File == s.unit.File.Path && (edit.Base != s.unit.File.Hash() || overlaps(s.unit) && !slices.ContainsFunc(s.skipped, holds))
}

type reach struct {
	project *Project
	seen    map[*syntax.Node]bool
	named   map[string][]*syntax.Node // the owners on which each name is read; nil for an unknown one
	waiting map[string][]member
}

// builtIn are the fixtures that Playwright sets up for a page without being asked, and that a suite may override.
var builtIn = syntax.Set("page context browser storageState baseURL contextOptions")

func (r *reach) test(test syntax.Test) {
	suite := r.project.suite
	r.visit(test.Call)
	object, _ := suite.Runner(test.Call)
	asked := map[string]bool{}
	for entry := range test.Body.Parameter(0).Children() {
		asked[entry.Name()] = true
	}
	for _, fixture := range suite.Fixtures(object) {
		if fixture.Auto || builtIn[fixture.Name] || asked[fixture.Name] {
			r.visit(fixture.Value)
		}
	}
	r.surroundings(test.Call, map[*syntax.Node]bool{})
}

// surroundings visits what runs around a test's declaration: hooks, test.use, loops and the callers of a function
// that declares it.
func (r *reach) surroundings(n *syntax.Node, climbed map[*syntax.Node]bool) {
	for ; n.Parent != nil && !climbed[n]; n = n.Parent {
		climbed[n] = true
		switch parent := n.Parent; {
		case parent.Is("program", "statement_block"):
			for statement := range parent.Children() {
				if statement.Is("expression_statement", "if_statement") && !r.project.declaresTests(statement) {
					r.visit(statement)
				}
			}
		case parent.Is("arguments") && parent.Parent.Receiver() != nil:
			r.visit(parent.Parent.Receiver())
		case parent.IsFunction() && parent.ArgumentOf() == nil:
			references, _ := r.project.suite.References(parent)
			for _, read := range references.Sure {
				r.visit(read.CalledBy().Get("arguments"))
				r.surroundings(read, climbed)
			}
		}
	}
}

func (p *Project) declaresTests(statement *syntax.Node) bool {
	return p.declaring.Get(statement, func() bool {
		for n := range statement.All() {
			if _, names := p.suite.Runner(n); slices.Contains(names, "describe") {
				return true
			}
			if _, isTest := p.suite.AsTest(n); isTest {
				return true
			}
		}
		return false
	})
}

func (r *reach) visit(unit *syntax.Node) {
	if unit == nil || r.seen[unit] {
		return
	}
	r.seen[unit] = true
	s := r.project.summarize(unit)
	for _, m := range s.members {
		r.waiting[m.Name] = append(r.waiting[m.Name], m)
		for _, owner := range slices.Concat(r.named[m.Name], r.named[anyMember]) {
			r.offer(m, owner)
		}
	}
	for _, m := range s.mentions {
		if slices.Contains(r.named[m.name], m.owner) {
			continue
		}
		r.named[m.name] = append(r.named[m.name], m.owner)
		candidates := r.waiting[m.name]
		if m.name == anyMember {
			for _, members := range r.waiting {
				candidates = slices.Concat(candidates, members)
			}
		}
		for _, candidate := range candidates {
			r.offer(candidate, m.owner)
		}
	}
	for _, use := range s.uses {
		r.visit(use)
	}
}

// offer visits a member if it can be the one that is read on an owner.
func (r *reach) offer(m member, owner *syntax.Node) {
	related := owner == nil || owner == m.owner || r.extends(m.owner, owner) || r.extends(owner, m.owner)
	if related || slices.ContainsFunc(slices.Collect(owner.Children()), func(n *syntax.Node) bool { return n.Is("spread_element") }) {
		r.visit(m.Value)
	}
}

func (r *reach) extends(class, ancestor *syntax.Node) bool {
	for range maxSteps {
		if class = r.project.suite.Base(class); class == nil || class == ancestor {
			break
		}
	}
	return class == ancestor
}

func (p *Project) summarize(unit *syntax.Node) *summary {
	return p.summaries.Get(unit, func() *summary {
		s := &summary{unit: unit}
		held := map[*syntax.Node]bool{}
		unit.Walk(func(n *syntax.Node) bool {
			if held[n] || n.Is("type_annotation", "type_arguments") {
				s.skipped = append(s.skipped, n)
				return false
			}
			if n.IsClass() || n.Is("enum_declaration", "program") || n.Is("object") && isNamespace(n) {
				for _, m := range n.Members() {
					if m.Name != "constructor" && m.Name != "" && (n.Is("program") || isInert(m.Value) && (!n.IsClass() || isLazy(m.Value))) {
						s.members, held[m.Value] = append(s.members, member{n, m}), true
					}
				}
			}
			if n.Is("program") {
				s.skipped = append(s.skipped, n)
				s.uses = append(s.uses, p.suite.Reexported(n.File)...)
				return false
			}
			p.note(s, n)
			return true
		})
		return s
	})
}

// isLazy reports whether a member of a class matters only once it is read. A value assigned in a method is part of it.
func isLazy(value *syntax.Node) bool {
	function := value.Function()
	return value.IsFunction() || function == nil || function.Name() == "constructor"
}

// isInert reports whether computing a value runs none of the suite's code, as { user: await login() } would.
func isInert(value *syntax.Node) bool {
	inert := true
	value.Walk(func(n *syntax.Node) bool {
		inert = inert && (n.Callee() == nil || IsLink(n) || isRegExp(n))
		return inert && !n.IsFunction()
	})
	return inert
}

// isNamespace reports whether an object's entries are read by name in the suite, and not by Playwright or a library.
func isNamespace(object *syntax.Node) bool {
	for object.Parent.Is("pair", "array") {
		if object = object.Parent; object.Is("pair") {
			object = object.Parent
		}
	}
	if call := object.ArgumentOf(); call != nil {
		return call.Called() == "extend"
	}
	return !slices.ContainsFunc(object.Members(), func(m syntax.Member) bool {
		return strings.HasPrefix(m.Name, "has") && linkOptions[locator.CSS][m.Name] || m.Name == "exact" || m.Name == "name"
	})
}

// note records what one node names.
func (p *Project) note(s *summary, n *syntax.Node) {
	switch {
	case n.IsVariable():
		if name := n.Binding(); name != nil {
			p.noteVariable(s, name)
		}
	case n.Required() != nil:
		s.uses = append(s.uses, p.suite.Step(n))
	case n.Is("member_expression", "subscript_expression"):
		object, name := n.Get("object"), n.Name()
		if n.Field == "left" && n.Parent.Is("assignment_expression") || p.isPlaywright(object) {
			return
		}
		owner := p.suite.Owner(object)
		if index := n.Get("index"); name == "" && (owner != nil || !index.Is("number") && len(index.Text()) > 1 && index.Text() != "index") {
			name = anyMember
		}
		s.mentions = append(s.mentions, mention{name, owner})
		s.uses = append(s.uses, p.suite.Step(n))
	case n.Is("pair_pattern"):
		s.mentions = append(s.mentions, mention{name: n.Name()})
	case n.Is("for_in_statement") && !strings.Contains(n.File.Text[n.Get("left").End:n.Get("right").Start], "of"):
		s.mentions = append(s.mentions, mention{name: anyMember})
	case n.Receiver().Text() == "Object" && (n.Called() == "values" || n.Called() == "entries"):
		s.mentions = append(s.mentions, mention{name: anyMember})
	}
}

func (p *Project) noteVariable(s *summary, name *syntax.Node) {
	origin := name.Origin()
	if fixture := p.suite.FixtureFor(name); fixture != nil {
		s.uses = append(s.uses, fixture.Value)
	}
	for _, key := range origin.Path {
		if p.suite.Step(name) == nil {
			s.mentions = append(s.mentions, mention{name: key})
		}
	}
	s.uses = append(append(s.uses, p.suite.Step(name), origin.Default), name.Assigned()...)
	if origin.Holder.Is("variable_declarator", "for_in_statement") {
		s.uses = append(s.uses, origin.Holder.Get("value"), origin.Holder.Get("right"))
	}
}

// isPlaywright reports whether an expression is a page or locator, whose methods are not the suite's.
func (p *Project) isPlaywright(n *syntax.Node) bool {
	value := p.suite.Value(n)
	return IsLink(value) && p.suite.Target(value) == nil || IsPage(n.Inner()) && p.suite.Owner(n) == nil
}
