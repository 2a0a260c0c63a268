package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/store"
)

// Rewrite is a planned change to one definition.
type Rewrite struct {
	Key   string // the same for every rewrite of that definition, and from run to run
	Site  locator.Site
	Edits []store.Edit

	apply func(use locator.Locator) (locator.Locator, bool)
}

// Apply returns what a chain would be at run time once the edits are made, and false if they do not affect it.
// Give it the chain as the unedited source makes it, not one that it has already been applied to.
func (r *Rewrite) Apply(use locator.Locator) (locator.Locator, bool) {
	if after, ok := r.apply(use); ok {
		return after, true
	}
	return use, false
}

var errUnchanged = errors.New("the new locator is the same as the old one")

// Plan works out the edit that turns the links use[from:to] into with, or says why there is no safe one.
func (p *Project) Plan(use locator.Locator, from, to int, with locator.Locator) (*Rewrite, error) {
	span, err := p.span(use, from, to, with)
	if err != nil {
		return nil, err
	}
	if span.changesHas() {
		inner := span.calls[0].link.Has
		return p.Plan(inner, 0, len(inner), span.with[0].Has)
	}
	var refused error
	if key, ok := span.changedText(); ok {
		change, err := p.planText(span, key)
		if err == nil && span.calls[0].node.Holds(change.node) && span.borrows(change.pattern) {
			return p.planCalls(span)
		} else if err == nil {
			return p.textRewrite(span, change)
		}
		refused = err
	}
	rewrite, err := p.planCalls(span)
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	return rewrite, nil
}

// span is the links to replace, and their source.
type span struct {
	before   locator.Locator // the links of the chain that come first
	calls    []*call
	with     locator.Locator
	borrowed []hole // the parameters of those links that can be named at the calls
}

func (p *Project) span(use locator.Locator, from, to int, with locator.Locator) (*span, error) {
	if from < 0 || to > len(use) || from >= to || len(with) == 0 {
		return nil, errors.New("there is no link to replace, or none to put in its place")
	}
	if err := validate(with, from == 0); err != nil {
		return nil, err
	}
	if use[from:to].String() == with.String() {
		return nil, errUnchanged
	}
	for to-from > 1 && len(with) > 1 && use[from].String() == with[0].String() {
		from, with = from+1, with[1:]
	}
	for to-from > 1 && len(with) > 1 && use[to-1].String() == with[len(with)-1].String() {
		to, with = to-1, with[:len(with)-1]
	}
	s := &span{before: use[:from], with: with}
	for i, link := range use[from:to] {
		c, err := p.locate(link)
		switch {
		case err != nil:
			return nil, err
		case c.node.File.Broken && hasError(c.node):
			return nil, fmt.Errorf("darn cannot parse the code at %s", c.node.Site())
		case i > 0 && c.node.Callee().Get("object") != s.calls[i-1].node:
			return nil, fmt.Errorf("%s and %s are not written next to each other", use[from+i-1], link)
		case link.Inline && (len(with) > 1 || with[0].String() != locator.Select(with[0].Arg.Value).String()):
			return nil, fmt.Errorf("%s() at %s takes only a selector string", c.node.Called(), c.node.Site())
		}
		s.calls = append(s.calls, c)
	}
	return s, p.borrow(s)
}

func hasError(n *syntax.Node) bool {
	for inner := range n.All() {
		if inner.Is("ERROR") || inner.Start == inner.End {
			return true
		}
	}
	return false
}

// borrow finds the parameters of the chain's earlier links that the new links repeat, as in
// row(number).getByLabel("Pay INV-7"). Written out, such a value would break every other row.
func (p *Project) borrow(s *span) error {
	old, with := s.links().String(), s.with.String()
	for _, h := range p.parametersAt(s.before, s.calls[0].node) {
		value := locator.Printer{}.Escape(h.value.Value)
		switch {
		case len(value) < 3 || findToken(with, value, true) < 0 || findToken(old, value, true) >= 0:
		case h.node == nil:
			return fmt.Errorf("the new locator would spell out %q, which is a parameter of %s", h.value.Value, s.before)
		default:
			s.borrowed = append(s.borrowed, h)
		}
	}
	return nil
}

// parametersAt lists the parameters of some links, each as the expression that gives it at another place, or as nil.
func (p *Project) parametersAt(links locator.Locator, here *syntax.Node) []hole {
	var holes []hole
	for _, link := range links {
		c, err := p.locate(link)
		if err != nil {
			continue
		}
		for _, slot := range c.slots {
			for _, h := range p.holes(c, slot) {
				at, ok := spot{h.node, c.spot(slot).callers}, true
				for steps := 0; ok && !visible(at.node, here); steps++ {
					at, ok = p.argumentFor(at)
					ok = ok && steps < maxSteps
				}
				if h.node, h.required = at.node, false; !ok {
					h.node = nil
				}
				if _, literal := h.node.Inner().Literal(); !literal && !h.constant && !h.role {
					holes = append(holes, h)
				}
			}
		}
	}
	return holes
}

// visible reports whether an expression would mean the same if it were written at another place.
func visible(expression, at *syntax.Node) bool {
	if function := expression.Function(); expression.File != at.File || function != nil && !function.Holds(at) {
		return false
	}
	for n := range expression.All() {
		if n.IsVariable() && n.Binding() != at.Lookup(n.Text()) || n.Is("this") && n.Class() != at.Class() {
			return false
		}
	}
	return true
}

func (s *span) links() locator.Locator {
	links := make(locator.Locator, len(s.calls))
	for i, c := range s.calls {
		links[i] = c.link
	}
	return links
}

func (s *span) borrows(t pattern) bool {
	return slices.ContainsFunc(s.borrowed, func(h hole) bool { return slices.Contains(t.holes(), h.node) })
}

// changedText names the field if the change is to one text of one link, and to nothing else.
func (s *span) changedText() (string, bool) {
	if len(s.calls) != 1 || len(s.with) != 1 {
		return "", false
	}
	for _, slot := range s.calls[0].slots {
		link := s.calls[0].link
		if text := textOf(s.with[0], slot.key); text != nil && textOf(link, slot.key) != nil {
			if setText(&link, slot.key, *text); link.String() == s.with[0].String() {
				return slot.key, true
			}
		}
	}
	return "", false
}

// changesHas reports a change to nothing but the locator in a link's has option, which has a definition of its own.
func (s *span) changesHas() bool {
	link := s.calls[0].link
	had := len(link.Has) > 0
	link.Has = s.with[0].Has
	return len(s.calls) == 1 && had && len(link.Has) > 0 && link.String() == s.with.String()
}

func (p *Project) planText(s *span, key string) (*retext, error) {
	c := s.calls[0]
	slot, _ := c.slot(key)
	return p.retext(textChange{c, key, s.borrowed}, c.spot(slot), *textOf(c.link, key), *textOf(s.with[0], key), 0)
}

func (p *Project) textRewrite(s *span, change *retext) (*Rewrite, error) {
	if change.source == change.node.Text() {
		return nil, errUnchanged
	}
	definition := change.node
	if call := s.calls[0].node; call.Holds(definition) {
		definition = call
	}
	return &Rewrite{
		Key: p.key(definition), Site: definition.Site(),
		Edits: []store.Edit{replace(change.node.File, change.node.Start, change.node.End, change.source)},
		apply: func(use locator.Locator) (locator.Locator, bool) { return p.applyRetext(change, use) },
	}, nil
}
