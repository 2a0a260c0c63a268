package source

import (
	"slices"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// Optional reports whether the step at a call stack is allowed to miss: whether, at any frame, its failure is
// caught and not thrown again, or it runs in a race.
func (p *Project) Optional(stack []locator.Site) bool {
	return slices.ContainsFunc(stack, func(site locator.Site) bool {
		calls, _ := p.callsAt(site)
		return len(calls) > 0 && p.caught(calls[0], maxSteps)
	})
}

var races = map[string]bool{"Promise.race": true, "Promise.any": true, "Promise.allSettled": true}

func (p *Project) caught(n *syntax.Node, steps int) bool {
	for ; n.Parent != nil && steps > 0; n = n.Parent {
		switch next := n.Next(); {
		case next.Called() == "catch" && p.swallows(next.Arg(0)), next.Called() == "then" && p.swallows(next.Arg(1)):
			return true
		case n.Is("arguments") && races[n.Parent.Callee().Text()]:
			return true
		case n.Field == "body" && n.Parent.Is("try_statement") && p.swallows(n.Parent.Get("handler")):
			return true
		case n.IsFunction():
			// A callback fails the call that it is given to. For any other function, the next frame decides.
			if _, isTest := p.suite.AsTest(n.ArgumentOf()); isTest || n.ArgumentOf() == nil {
				return false
			}
		case n.Is("variable_declarator") && n.Get("name").IsVariable() && !n.Get("value").Is("await_expression") && !IsLink(n.Get("value")):
			reads := n.Get("name").Reads()
			return len(reads) > 0 && !slices.ContainsFunc(reads, func(read *syntax.Node) bool { return !p.caught(read, steps/4) })
		}
	}
	return false
}

// swallows reports whether a handler lets the test go on.
func (p *Project) swallows(handler *syntax.Node) bool {
	for n := range p.suite.Value(handler).All() {
		if n.Is("throw_statement") || n.Callee().Text() == "Promise.reject" || n.Called() == "fail" {
			return false
		}
	}
	return handler != nil
}

// Copies lists the other calls that give the same link and whose locator is only asked whether it is there. They
// stay green when it rots.
func (p *Project) Copies(link locator.Link) []locator.Site {
	var own *syntax.Node
	if c, err := p.locate(link); err == nil {
		own = c.node
	}
	word := string(link.Method)
	if link.Method == locator.CSS {
		word = "" // page.isVisible(selector) counts too
	}
	var sites []locator.Site
	wanted := link.String()
	for _, file := range p.suite.Mentioning(word) {
		for n := range file.Root.All() {
			if n == own || (n.Called() != string(link.Method) || !IsLink(n)) && (word != "" || !IsInline(n)) {
				continue
			}
			if other, err := p.StaticLink(n); err == nil && other.String() == wanted && p.checksAbsence(n, map[*syntax.Node]bool{}) {
				sites = append(sites, n.Site())
			}
		}
	}
	return sites
}

var probes = syntax.Set("isVisible isHidden count all allTextContents allInnerTexts $ $$")

// checksAbsence reports whether a locator reaches a check that passes when nothing matches.
func (p *Project) checksAbsence(n *syntax.Node, seen map[*syntax.Node]bool) bool {
	if seen[n] {
		return false
	}
	seen[n] = true
	for IsLink(n.Next()) {
		n = n.Next()
	}
	if step := n.Next(); step != nil || IsInline(n) {
		if IsInline(n) {
			step = n
		}
		args := step.Args()
		return probes[step.Called()] || len(args) > 0 && slices.Contains([]string{"hidden", "detached"}, args[len(args)-1].Entry("state").Name())
	}
	if check, ok := Assertion(n.ArgumentOf()); ok {
		return check.OfAbsence()
	}
	kept := n
	if outer := n.Outer(); outer.Parent.Is("return_statement") || outer.Field == "body" {
		kept = n.Function()
	}
	if kept == nil {
		return false
	}
	references, _ := p.suite.References(kept)
	return slices.ContainsFunc(slices.Concat(references.Sure, references.Maybe), func(read *syntax.Node) bool {
		if call := read.CalledBy(); call != nil {
			read = call
		}
		return p.checksAbsence(read, seen)
	})
}

// Check is expect(subject).matcher(...).
type Check struct {
	Subject, Call *syntax.Node
	Matcher       string
	Negated       bool
}

// Assertion reads the assertion that starts with a call of expect, expect.soft or expect.poll.
func Assertion(expect *syntax.Node) (Check, bool) {
	if name := expect.Called(); name != "expect" && (name != "soft" && name != "poll" || expect.Receiver().Name() != "expect") {
		return Check{}, false
	}
	check := Check{Subject: expect.Arg(0)}
	for access := expect.Accessed(); access != nil; access = access.Accessed() {
		if check.Call = access.CalledBy(); check.Call != nil {
			check.Matcher = access.Name()
			return check, check.Subject != nil
		}
		check.Negated = check.Negated != (access.Name() == "not")
	}
	return Check{}, false
}

// OfAbsence reports whether the check passes when its locator matches nothing.
func (c Check) OfAbsence() bool {
	first := c.Call.Arg(0)
	switch c.Matcher {
	case "toBeVisible", "toBeAttached":
		return c.Negated != (first.Entry("visible").Is("false") || first.Entry("attached").Is("false"))
	case "toBeInViewport":
		return c.Negated
	case "toBeHidden":
		return !c.Negated
	case "toHaveCount":
		return c.Negated != (first.Text() == "0")
	}
	return false
}
