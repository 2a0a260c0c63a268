package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// retext is a change to one literal or template, wherever it is written.
type retext struct {
	node    *syntax.Node
	pattern pattern
	source  string
}

// textChange is one field of a link that is to read differently.
type textChange struct {
	call     *call
	key      string
	borrowed []hole
}

// retext finds the literal or template to edit so that an expression gives a new text.
func (p *Project) retext(change textChange, at spot, old, text locator.Text, steps int) (*retext, error) {
	n := at.node.Inner()
	if steps > maxSteps {
		return nil, fmt.Errorf("%s is defined in a circle", n.Text())
	}
	if !isText(n) {
		next, ok := p.follow(at, old)
		if !ok {
			return nil, fmt.Errorf("%s gets its value at run time or outside the suite, so it has to stay a parameter", n.Text())
		}
		if declared := declaredType(n); declared != nil && !strings.Contains(declared.Text(), "string") && declared.Child(0).Text() != "any" && !strings.Contains(declared.Text(), "RegExp") {
			return nil, fmt.Errorf("the type of %s may not allow another value", n.Text())
		}
		return p.retext(change, next, old, text, steps+1)
	}
	holes, ok := p.holesIn(at, old)
	if !ok {
		return nil, fmt.Errorf("it is not clear how %s gave %q", n.Text(), old.Value)
	}
	// A parameter that is all there is to a RegExp is better changed where it comes from.
	inside, err := p.retextHole(change, at, holes, text, steps)
	if inside != nil {
		return inside, nil
	}
	local := change.call.node.Holds(n)
	if local {
		holes = append(holes, change.borrowed...)
	}
	w := newWeaver(holes)
	link := change.call.link
	t, unclear := w.weave(text, false, ignoresCase(link, change.key))
	if problem := errors.Join(unclear, w.missing()); problem != nil {
		if err != nil {
			return nil, fmt.Errorf("%w, and %w", problem, err)
		}
		return nil, problem
	}
	if err := p.mayEdit(n.File); err != nil {
		return nil, err
	}
	if !local {
		if old.Regex != text.Regex {
			return nil, fmt.Errorf("%s would have to change between a string and a regular expression", n.Site())
		}
		if other := p.otherUse(n, isSelector(link, change.key)); other != nil {
			return nil, fmt.Errorf("the text at %s is also used at %s, where it is not a locator", n.Site(), other.Site())
		}
	}
	return &retext{n, t, p.writeOver(n, t, w)}, nil
}

// retextHole handles a template whose own text stays, and of which one hole has to give another value.
func (p *Project) retextHole(change textChange, at spot, holes []hole, text locator.Text, steps int) (*retext, error) {
	t := patternOf(at.node)
	for _, h := range holes {
		found := t.match(text, func(node *syntax.Node) (string, bool) {
			return holes[slices.IndexFunc(holes, func(other hole) bool { return other.node == node })].value.Value, node != h.node
		})
		if len(found) != 1 {
			continue
		}
		// Words added around a value belong to the template, unless it has none of its own.
		value := found[0][h.node]
		if findToken(value.Value, h.value.Value, ignoresCase(change.call.link, change.key)) >= 0 && t.hasWords() || h.value.Value == "" {
			return nil, nil
		}
		return p.retext(change, spot{h.node, at.callers}, h.value, value, steps+1)
	}
	return nil, nil
}

func (t pattern) hasWords() bool {
	return len(t.holes()) > 1 || slices.ContainsFunc(t.parts, func(part syntax.Part) bool {
		return strings.ContainsFunc(part.Text, inWord) || strings.ContainsAny(part.Text, " >")
	})
}

// flowing gives what an expression would come to after a retext, and false if its value does not come from there.
func (p *Project) flowing(change *retext, at spot, value locator.Text, steps int) (locator.Text, bool) {
	n := at.node.Inner()
	if steps > maxSteps {
		return value, false
	}
	if !isText(n) {
		next, ok := p.follow(at, value)
		if !ok {
			return value, false
		}
		return p.flowing(change, next, value, steps+1)
	}
	held, ok := p.bind(at, value)
	if !ok {
		return value, false
	}
	if n == change.node {
		return change.pattern.fill(held), true
	}
	changed := false
	for node, old := range held {
		if text, ok := p.flowing(change, spot{node, at.callers}, old, steps+maxSteps/6); ok {
			held[node], changed = text, true
		}
	}
	if !changed {
		return value, false
	}
	return patternOf(n).fill(held), true
}

// applyRetext passes every text of a chain, nested ones too, through flowing.
func (p *Project) applyRetext(change *retext, use locator.Locator) (locator.Locator, bool) {
	changed := false
	after := mapTexts(use, func(link locator.Link, key string, text locator.Text) locator.Text {
		c, err := p.locate(link)
		if err != nil {
			return text
		}
		s, ok := c.slot(key)
		if !ok {
			return text
		}
		text, ok = p.flowing(change, c.spot(s), text, 0)
		changed = changed || ok
		return text
	})
	return after, changed
}
