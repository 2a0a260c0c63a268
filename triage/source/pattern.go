package source

import (
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// pattern is text as the source builds it: literal runs and holes, perhaps made into a regular expression.
type pattern struct {
	parts []syntax.Part
	regex bool
	flags string
}

// isText reports whether an expression spells out text, wholly or in part.
func isText(n *syntax.Node) bool {
	return n.Is("string", "template_string", "regex") || n.IsConcatenation() || isRegExp(n)
}

func isRegExp(n *syntax.Node) bool {
	if n.Callee().Text() != "RegExp" || n.Arg(0) == nil {
		return false
	}
	_, literal := n.Arg(1).StringValue()
	return literal || n.Arg(1) == nil
}

func patternOf(n *syntax.Node) pattern {
	if text, ok := n.Inner().Literal(); ok {
		return pattern{[]syntax.Part{{Text: text.Value}}, text.Regex, text.Flags}
	}
	if call := n.Inner(); isRegExp(call) {
		return pattern{call.Arg(0).Parts(), true, call.Arg(1).Name()}
	}
	return pattern{parts: slices.DeleteFunc(n.Parts(), func(part syntax.Part) bool { return part == syntax.Part{} })}
}

// bare is the pattern's one expression if there is nothing else to it, or nil.
func (t pattern) bare() *syntax.Node {
	if len(t.parts) == 1 && !t.regex {
		return t.parts[0].Hole
	}
	return nil
}

func (t pattern) holes() []*syntax.Node {
	var holes []*syntax.Node
	for _, part := range t.parts {
		if part.Hole != nil {
			holes = append(holes, part.Hole)
		}
	}
	return holes
}

// values are what the holes held on one run.
type values map[*syntax.Node]locator.Text

func (t pattern) fill(held values) locator.Text {
	if hole := t.bare(); hole != nil {
		return held[hole]
	}
	text := locator.Text{Regex: t.regex, Flags: t.flags}
	for _, part := range t.parts {
		text.Value += part.Text + held[part.Hole].Value
	}
	return text
}

// match lists up to two ways in which the pattern gives a text. Known pins the holes whose value is certain.
func (t pattern) match(text locator.Text, known func(hole *syntax.Node) (string, bool)) []values {
	if hole := t.bare(); hole != nil {
		return []values{{hole: text}}
	}
	if t.regex != text.Regex || sortedFlags(t.flags) != sortedFlags(text.Flags) {
		return nil
	}
	if plain := (locator.Printer{}); t.regex && len(t.holes()) == 0 && plain.Text(t.fill(nil)) == plain.Text(text) {
		return []values{{}}
	}
	parts, held := slices.Clone(t.parts), values{}
	for i, part := range parts {
		if part.Hole != nil {
			if value, ok := known(part.Hole); ok {
				parts[i], held[part.Hole] = syntax.Part{Text: value}, locator.Text{Value: value}
			}
		}
		if t.regex {
			parts[i].Text = plainSlashes(parts[i].Text)
		}
	}
	if t.regex {
		text.Value = plainSlashes(text.Value)
	}
	search := patternSearch{held: held, budget: 20000}
	search.run(parts, text.Value)
	return search.found
}

// plainSlashes undoes the escaping that a RegExp adds to its source.
func plainSlashes(source string) string { return strings.ReplaceAll(source, `\/`, "/") }

func sortedFlags(flags string) string { return string(slices.Sorted(slices.Values([]byte(flags)))) }

type patternSearch struct {
	held   values
	found  []values
	budget int
}

func (s *patternSearch) run(parts []syntax.Part, rest string) {
	switch s.budget--; {
	case len(parts) == 0:
		if rest == "" {
			found := values{}
			for hole, value := range s.held {
				found[hole] = value
			}
			s.found = append(s.found, found)
		}
	case parts[0].Hole == nil:
		if after, ok := strings.CutPrefix(rest, parts[0].Text); ok {
			s.run(parts[1:], after)
		}
	default:
		for end := 0; end <= len(rest) && len(s.found) < 2 && s.budget > 0; end++ {
			s.held[parts[0].Hole] = locator.Text{Value: rest[:end]}
			s.run(parts[1:], rest[end:])
		}
	}
}

// fits reports whether an expression can have a value.
func (p *Project) fits(n *syntax.Node, value locator.Text) bool {
	if defined := p.suite.Value(n); defined.Is("string", "regex") && n.Inner().Get("object").Text() != "this" {
		n = defined
	}
	return len(patternOf(n).match(value, p.suite.Constant)) > 0
}

// bind works out what a pattern's holes held. Where the text alone leaves that open, the callers' literals decide.
func (p *Project) bind(at spot, value locator.Text) (values, bool) {
	t := patternOf(at.node)
	found := t.match(value, p.suite.Constant)
	if len(found) > 1 {
		found = t.match(value, func(hole *syntax.Node) (string, bool) {
			from := spot{hole, at.callers}
			for range maxSteps {
				next, ok := p.argumentFor(spot{p.suite.Value(from.node), from.callers})
				if !ok {
					break
				}
				from = next
			}
			return p.suite.Constant(from.node)
		})
	}
	if len(found) != 1 {
		return nil, false
	}
	return found[0], true
}
