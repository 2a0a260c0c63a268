package source

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// hole is an expression in a locator's text, with the value that it had.
type hole struct {
	node     *syntax.Node
	value    locator.Text
	constant bool // fixed in the source, and so no parameter
	required bool // the new locator has to use it
	whole    bool // it was a field by itself, so it is a string or a RegExp
	inRegex  bool
	role     bool
}

// holes lists the expressions in one field of a call.
func (p *Project) holes(c *call, s slot) []hole {
	text := textOf(c.link, s.key)
	if text == nil {
		return nil
	}
	at := c.spot(s)
	if branch := p.branch(at, *text); c.node.Holds(branch.node) {
		at = branch
	}
	holes, ok := p.holesIn(at, *text)
	if !ok {
		holes = []hole{{node: s.value, value: *text, required: true, whole: true}}
	}
	for i := range holes {
		holes[i].role = s.key == argument && c.link.Method == locator.Role
	}
	return holes
}

// branch goes into the arm of a conditional that gave a value.
func (p *Project) branch(at spot, value locator.Text) spot {
	for at.node.Inner().Is("ternary_expression") {
		next, ok := p.follow(at, value)
		if !ok {
			break
		}
		at = next
	}
	return at
}

func (p *Project) holesIn(at spot, value locator.Text) ([]hole, bool) {
	held, ok := p.bind(at, value)
	if !ok {
		return nil, false
	}
	t := patternOf(at.node)
	var holes []hole
	for _, node := range t.holes() {
		_, constant := p.suite.Constant(node)
		constant = constant || p.suite.Value(node).Is("regex")
		whole := t.bare() != nil
		holes = append(holes, hole{node: node, value: held[node], constant: constant, required: !constant || whole, whole: whole, inRegex: t.regex})
	}
	return holes, true
}

// weaver writes new texts around the holes of old ones.
type weaver struct {
	holes []hole
	used  map[string]bool // by the hole's source
}

func newWeaver(holes []hole) *weaver {
	// The longest value goes first, so that "Acme Freight" is not taken for "Acme".
	holes = slices.Clone(holes)
	slices.SortStableFunc(holes, func(a, b hole) int { return len(b.value.Value) - len(a.value.Value) })
	return &weaver{holes, map[string]bool{}}
}

// weave finds the holes' values in a text, and gives the pattern that has the holes in their place.
func (w *weaver) weave(text locator.Text, role, fold bool) (pattern, error) {
	t := pattern{[]syntax.Part{{Text: text.Value}}, text.Regex, text.Flags}
	if text.Regex {
		fold = strings.Contains(text.Flags, "i")
	}
	done := map[string]bool{}
	for _, h := range w.holes {
		if h.value.Regex && h.value == text {
			w.used[h.node.Text()] = true
			return pattern{parts: []syntax.Part{{Hole: h.node}}}, nil
		}
		// Text with a meaning of its own in a regular expression cannot move into or out of one.
		special := h.inRegex != text.Regex && (text.Regex && !h.constant || regexp.QuoteMeta(h.value.Value) != h.value.Value)
		if h.role != role || h.value.Regex || h.value.Value == "" || special || done[h.value.Value] {
			continue
		}
		done[h.value.Value] = true
		if err := w.place(&t, h, fold); err != nil {
			return t, err
		}
	}
	return t, nil
}

func (w *weaver) place(t *pattern, h hole, fold bool) error {
	var parts, gaps = []syntax.Part{}, []int{}
	for _, part := range t.parts {
		for part.Hole == nil {
			start := findToken(part.Text, h.value.Value, fold)
			if start < 0 {
				break
			}
			parts = append(parts, syntax.Part{Text: part.Text[:start]}, syntax.Part{Hole: h.node})
			gaps = append(gaps, len(parts)-1)
			part.Text = part.Text[start+len(h.value.Value):]
		}
		parts = append(parts, part)
	}
	twins := w.twins(h)
	distinct := slices.ContainsFunc(twins, func(twin hole) bool { return twin.node.Text() != h.node.Text() })
	_, err := strconv.ParseFloat(h.value.Value, 64)
	if short := err == nil || len(h.value.Value) < 3; len(gaps) > 0 && (distinct && len(gaps) != len(twins) || short && len(gaps) > len(twins)) {
		return fmt.Errorf("it is not clear which %q in the new locator stands for %s", h.value.Value, h.node.Text())
	}
	for i, gap := range gaps {
		parts[gap].Hole = twins[min(i, len(twins)-1)].node
		w.used[parts[gap].Hole.Text()] = true
	}
	t.parts = slices.DeleteFunc(parts, func(part syntax.Part) bool { return part == syntax.Part{} })
	return nil
}

// twins lists the holes that compete for the same value.
func (w *weaver) twins(h hole) []hole {
	return slices.DeleteFunc(slices.Clone(w.holes), func(other hole) bool {
		return other.value != h.value || other.role != h.role || other.node != h.node && !other.required
	})
}

// missing reports a required hole that no new text holds.
func (w *weaver) missing() error {
	for _, h := range w.holes {
		switch {
		case !h.required || w.used[h.node.Text()]:
		case h.constant:
			return fmt.Errorf("the text is kept in the constant %s, which only another text for the same call can replace", h.node.Text())
		default:
			return fmt.Errorf("the new locator does not hold %q, the value of %s, which has to stay a parameter", h.value.Value, h.node.Text())
		}
	}
	return nil
}

// findToken is the offset of a value in a text, where it is not part of a longer word or number, or -1.
func findToken(text, value string, fold bool) int {
	first, _ := utf8.DecodeRuneInString(value)
	last, _ := utf8.DecodeLastRuneInString(value)
	for start := 0; start+len(value) <= len(text); start++ {
		end := start + len(value)
		if found := text[start:end]; found != value && (!fold || !strings.EqualFold(found, value)) {
			continue
		}
		if strings.HasPrefix(text[end:], `="`) {
			continue // the name of an attribute, as in [data-name="name"]
		}
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[end:])
		if !joins(before, first) && !joins(last, after) {
			return start
		}
	}
	return -1
}

func joins(a, b rune) bool { return inWord(a) && inWord(b) }

// inWord leaves out the scripts that are written without spaces.
func inWord(r rune) bool {
	return unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// write gives a pattern as source.
func (w *weaver) write(t pattern, printer locator.Printer) string {
	if len(t.holes()) == 0 {
		return printer.Text(t.fill(nil))
	}
	text := "`"
	for _, part := range t.parts {
		if part.Hole != nil {
			text += "${" + part.Hole.Text() + "}"
		} else {
			text += locator.Printer{Quote: '`'}.Escape(part.Text)
		}
	}
	text += "`"
	if node := t.parts[0].Hole; len(t.parts) == 1 {
		if text = node.Text(); !w.isString(node) {
			text = "String(" + text + ")"
		}
	}
	switch {
	case t.regex && t.flags != "":
		return "new RegExp(" + text + ", " + printer.String(t.flags) + ")"
	case t.regex:
		return "new RegExp(" + text + ")"
	}
	return text
}

// isString reports whether a hole can stand outside a template, which would have turned a number into text.
func (w *weaver) isString(node *syntax.Node) bool {
	h := w.holes[slices.IndexFunc(w.holes, func(h hole) bool { return h.node == node })]
	if declared := declaredType(node); h.whole || declared != nil {
		return h.whole || !strings.Contains(declared.Text(), "number") && !strings.Contains(declared.Text(), "boolean")
	}
	_, err := strconv.ParseFloat(h.value.Value, 64)
	return err != nil && h.value.Value != "true" && h.value.Value != "false"
}

func declaredType(variable *syntax.Node) *syntax.Node {
	if name := variable.Inner().Binding(); name != nil {
		return name.Parent.Get("type")
	}
	return nil
}
