package source

import (
	"path"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// style is the quotes and brace spacing that a file mostly uses.
func (p *Project) style(file *syntax.File) locator.Printer {
	return p.styles.Get(file, func() locator.Printer {
		double, tight := 0, 0
		vote := func(yes bool) int {
			if yes {
				return 1
			}
			return -1
		}
		for n := range file.Root.All() {
			switch text := n.Text(); {
			case len(text) < 2:
			case n.Is("string") && !strings.ContainsAny(text[1:len(text)-1], `'"`):
				double += vote(text[0] == '"')
			case n.Is("object", "object_pattern", "named_imports") && len(text) > 2 && !strings.Contains(text, "\n"):
				tight += vote(text[1] != ' ')
			}
		}
		printer := locator.Printer{Quote: '\'', Tight: tight > 0}
		if double > 0 {
			printer.Quote = '"'
		}
		return printer
	})
}

// quoted picks the quotes for a text as Prettier does: the preferred ones, unless the others need fewer escapes.
func quoted(printer locator.Printer, text string) locator.Printer {
	other := '\'' + '"' - printer.Quote
	if printer.Quote != '`' && strings.Count(text, string(printer.Quote)) > strings.Count(text, string(other)) {
		printer.Quote = other
	}
	return printer
}

// writeOver gives a pattern as source in the manner of the text that it replaces.
func (p *Project) writeOver(old *syntax.Node, t pattern, w *weaver) string {
	printer, text := p.style(old.File), t.fill(nil).Value
	switch {
	case path.Ext(old.File.Path) == ".json":
		printer.Quote = '"'
	case old.IsConcatenation() && len(t.parts) > 1 && !t.regex:
		if source, ok := concatenation(t, printer); ok {
			return source
		}
	case old.Is("string", "template_string") && !strings.ContainsAny(old.Text()[1:len(old.Text())-1], `'"`) || strings.Contains(old.Text(), `\`+old.Text()[:1]):
		if quote := rune(old.Text()[0]); strings.ContainsRune("'\"`", quote) && len(patternOf(old).holes()) == 0 {
			printer.Quote = quote
		}
		if !strings.Contains(old.Text(), `\`+old.Text()[:1]) {
			printer = quoted(printer, text)
		}
	default:
		printer = quoted(printer, text)
	}
	return w.write(t, printer)
}

// concatenation joins a pattern with +, where no precedence and no addition of numbers can get in the way.
func concatenation(t pattern, printer locator.Printer) (string, bool) {
	if t.parts[0].Hole != nil && t.parts[1].Hole != nil || slices.ContainsFunc(t.holes(), func(hole *syntax.Node) bool {
		return !hole.Is("identifier", "member_expression", "subscript_expression", "call_expression", "parenthesized_expression")
	}) {
		return "", false
	}
	terms := make([]string, len(t.parts))
	for i, part := range t.parts {
		if terms[i] = part.Hole.Text(); part.Hole == nil {
			terms[i] = quoted(printer, part.Text).String(part.Text)
		}
	}
	return strings.Join(terms, " + "), true
}

// separator is what stands between the links of the chain that a call is in: a dot, or a line break and a dot.
func separator(call *syntax.Node) string {
	for _, n := range []*syntax.Node{call, call.Next()} {
		if n == nil {
			continue
		}
		gap := n.File.Text[n.Callee().Get("object").End:n.Anchor()]
		if strings.TrimSpace(gap) == "." && strings.Contains(gap, "\n") {
			return gap
		}
	}
	return "."
}
