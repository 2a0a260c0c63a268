package source

import (
	"errors"
	"fmt"
	"slices"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// call is a run-time link together with the source that made it.
type call struct {
	link    locator.Link
	node    *syntax.Node
	slots   []slot
	options *syntax.Node // the options argument, if any
	opaque  bool         // the options are not all spelt out there
}

// slot is the expression that gives one field of a link.
type slot struct {
	key   string
	value *syntax.Node
}

func (c *call) spot(s slot) spot {
	if len(c.link.Stack) == 0 {
		return spot{node: s.value}
	}
	return spot{s.value, c.link.Stack[1:]}
}

func (c *call) slot(key string) (slot, bool) {
	i := slices.IndexFunc(c.slots, func(s slot) bool { return s.key == key })
	if i < 0 {
		return slot{}, false
	}
	return c.slots[i], true
}

func readCall(node *syntax.Node, link locator.Link) *call {
	c := &call{link: link, node: node, options: node.Arg(0)}
	if takesArgument(link.Method) && node.Arg(0) != nil {
		c.slots, c.options = []slot{{argument, node.Arg(0)}}, node.Arg(1)
	}
	if link.Inline || c.options == nil {
		c.options = nil
		return c
	}
	if c.opaque = !c.options.Is("object"); c.opaque {
		return c
	}
	for entry := range c.options.Children() {
		if entry.Is("pair", "shorthand_property_identifier") && entry.Name() != "" {
			c.slots = append(c.slots, slot{entry.Name(), entry.EntryValue()})
		} else {
			c.opaque = true
		}
	}
	return c
}

// locate finds the call that made a link: the nearest one of its method that can have given its values.
func (p *Project) locate(link locator.Link) (*call, error) {
	if len(link.Stack) == 0 {
		return nil, errors.New("the locator was not made in the suite's own files")
	}
	nodes, err := p.callsAt(link.Stack[0])
	if err != nil {
		return nil, err
	}
	for _, node := range nodes {
		if name := node.Called(); node.Receiver() == nil || link.Inline && !inlineCalls[name] || !link.Inline && name != string(link.Method) {
			continue
		}
		c := readCall(node, link)
		if p.agrees(c) {
			return c, nil
		}
		if link.Inline && node.Called() == "dragAndDrop" && node.Arg(1) != nil {
			if c.slots = []slot{{argument, node.Arg(1)}}; p.agrees(c) {
				return c, nil
			}
		}
	}
	// One edit may have changed a helper's role, and another is for the name that a caller gives it.
	for _, node := range nodes {
		if role, literal := node.Arg(0).Inner().Literal(); literal && link.Method == locator.Role && node.Called() == string(locator.Role) && role != link.Arg {
			written := link
			written.Arg = role
			if c := readCall(node, written); link.Name != nil && p.agrees(c) {
				c.link = link
				return c, nil
			}
		}
	}
	return nil, fmt.Errorf("%s holds no call that gives %s", link.Stack[0], link)
}

func (p *Project) agrees(c *call) bool {
	for _, key := range textKeys {
		text := textOf(c.link, key)
		s, written := c.slot(key)
		switch {
		case text == nil && written && isText(s.value.Inner()), text != nil && !written && !c.opaque:
			return false
		case text != nil && written && !p.fits(s.value, *text):
			return false
		}
	}
	if s, ok := c.slot(argument); ok && c.link.Method == locator.Nth && s.value.Is("number") {
		return s.value.Text() == printed(c.link, argument)
	}
	return true
}

// spot is an expression, with the calls that led to it on one run.
type spot struct {
	node    *syntax.Node
	callers []locator.Site
}

// follow goes one step towards where a value came from: into a branch, a constant, a function that builds the text
// or a caller's argument. It fails at a literal or template, and where the trail ends.
func (p *Project) follow(at spot, value locator.Text) (spot, bool) {
	n := at.node.Inner()
	var choices []*syntax.Node
	switch {
	case n.Is("ternary_expression"):
		choices = []*syntax.Node{n.Get("consequence"), n.Get("alternative")}
	case n.Is("binary_expression") && (n.Word == "??" || n.Word == "||"):
		choices = []*syntax.Node{n.Get("left"), n.Get("right")}
	case p.suite.Step(n) != nil:
		return spot{p.suite.Step(n), at.callers}, true
	case n.Is("method_definition"):
		return spot{n.Result(), at.callers}, n.Result() != nil
	case n.Is("subscript_expression"):
		for _, member := range p.suite.Owner(n.Get("object")).Members() {
			choices = append(choices, member.Value)
		}
	case n.Is("call_expression") && p.suite.Target(n) != nil:
		choices, at.callers = p.suite.Target(n).Returns(), slices.Insert(slices.Clone(at.callers), 0, n.Site())
	default:
		return p.argumentFor(at)
	}
	choices = slices.DeleteFunc(choices, func(choice *syntax.Node) bool { return !p.fits(choice, value) })
	// Of templates that fit, the one that spells out most is the likeliest: a hole fits anything.
	slices.SortFunc(choices, func(a, b *syntax.Node) int { return p.spelt(b) - p.spelt(a) })
	if len(choices) == 0 || len(choices) > 1 && p.spelt(choices[0]) == p.spelt(choices[1]) {
		return spot{}, false
	}
	return spot{choices[0], at.callers}, true
}

// spelt is the length of the text that an expression fixes.
func (p *Project) spelt(n *syntax.Node) int { return len(patternOf(p.suite.Value(n)).fill(nil).Value) }

// maxSteps ends the trail through circular definitions.
const maxSteps = 24

// origin follows a value as far as it can.
func (p *Project) origin(at spot, value locator.Text) *syntax.Node {
	for range maxSteps {
		next, ok := p.follow(at, value)
		if !ok {
			break
		}
		at = next
	}
	return at.node.Inner()
}

// argumentFor finds what the caller on the stack passed for a parameter, or for a key of one.
func (p *Project) argumentFor(at spot) (spot, bool) {
	n := at.node.Inner()
	var keys []string
	for ; n.Is("member_expression"); n = n.Get("object").Inner() {
		keys = slices.Insert(keys, 0, n.Name())
	}
	name := n.Binding()
	if name == nil || len(name.Assigned()) > 0 {
		return spot{}, false
	}
	origin := name.Origin()
	function, position := origin.Parameter()
	if function == nil {
		return spot{}, false
	}
	for i, site := range at.callers {
		nodes, _ := p.callsAt(site)
		for _, node := range nodes {
			if target := p.suite.Target(node); target != function && (target != nil || node.Called() != function.Name() || function.Name() == "") {
				continue
			}
			value, known := p.passed(node, position, slices.Concat(origin.Path, keys))
			if value == nil && known && len(keys) == 0 {
				return spot{origin.Default, at.callers}, origin.Default != nil
			}
			return spot{value, at.callers[i+1:]}, value != nil
		}
	}
	return spot{}, false
}

// passed is a call's argument, or the part of it under some keys. It is nil and known if the caller left it out.
func (p *Project) passed(node *syntax.Node, position int, keys []string) (value *syntax.Node, known bool) {
	if slices.ContainsFunc(node.Args(), func(arg *syntax.Node) bool { return arg.Is("spread_element") }) {
		return nil, false
	}
	value = node.Arg(position)
	for _, key := range keys {
		if value == nil {
			break
		}
		owner := p.suite.Owner(value)
		values := p.suite.Member(owner, key)
		if len(values) != 1 {
			return nil, owner != nil && key != "" && len(values) == 0
		}
		value = values[0]
	}
	return value, true
}
