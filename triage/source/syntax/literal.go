package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/darn-dev/darn/probe/locator"
)

// StringValue is the value of a string literal, or of a template without substitutions.
func (n *Node) StringValue() (string, bool) {
	if !n.Is("string", "template_string") || n.End-n.Start < 2 {
		return "", false
	}
	for child := range n.Children() {
		if child.Is("template_substitution") {
			return "", false
		}
	}
	return Unescape(n.File.Text[n.Start+1 : n.End-1]), true
}

// Literal is the value of a string or regular expression literal.
func (n *Node) Literal() (locator.Text, bool) {
	if n.Is("regex") {
		return locator.Text{Value: n.Get("pattern").Text(), Regex: true, Flags: n.Get("flags").Text()}, true
	}
	value, ok := n.StringValue()
	return locator.Text{Value: value}, ok
}

// Part is a run of literal text or, where Hole is set, an expression whose value goes there.
type Part struct {
	Text string
	Hole *Node
}

// Parts takes a string, template or concatenation apart. Any other expression is one hole.
func (n *Node) Parts() []Part {
	n = n.Inner()
	if value, ok := n.StringValue(); ok {
		return []Part{{Text: value}}
	}
	switch {
	case n.Is("template_string") && n.End-n.Start >= 2:
		var parts []Part
		at := n.Start + 1
		for child := range n.Children() {
			if child.Is("template_substitution") && child.Child(0) != nil && child.End < n.End {
				parts = append(parts, Part{Text: Unescape(n.File.Text[at:child.Start])}, Part{Hole: child.Child(0)})
				at = child.End
			}
		}
		return append(parts, Part{Text: Unescape(n.File.Text[at : n.End-1])})
	case n.IsConcatenation():
		return append(n.Get("left").Parts(), n.Get("right").Parts()...)
	case n == nil:
		return nil
	}
	return []Part{{Hole: n.Outer()}}
}

// IsConcatenation reports whether the node is a + that is sure to join strings, rather than add numbers.
func (n *Node) IsConcatenation() bool {
	if !n.Is("binary_expression") || n.Word != "+" {
		return false
	}
	for side := range n.Children() {
		if side = side.Inner(); side.Is("string", "template_string") || side.IsConcatenation() {
			return true
		}
	}
	return false
}

// Unescape gives the value of what stands between a literal's quotes.
func Unescape(raw string) string {
	if !strings.ContainsAny(raw, "\\\r") {
		return raw
	}
	raw = strings.ReplaceAll(raw, "\r\n", "\n")
	var units []uint16
	for raw != "" {
		r, size := utf8.DecodeRuneInString(raw)
		raw = raw[size:]
		if r == '\\' && raw != "" {
			r, raw = escape(raw)
		}
		switch {
		case utf16.IsSurrogate(r):
			units = append(units, uint16(r))
		case r >= 0:
			units = utf16.AppendRune(units, r)
		}
	}
	return string(utf16.Decode(units))
}

// escape reads what follows a backslash. A line continuation gives -1.
func escape(raw string) (rune, string) {
	r, size := utf8.DecodeRuneInString(raw)
	rest := raw[size:]
	if i := strings.IndexRune("nrtbfv0", r); i >= 0 {
		return rune("\n\r\t\b\f\v\x00"[i]), rest
	}
	var digits, after string
	switch {
	case r == '\n' || r == '\u2028' || r == '\u2029':
		return -1, rest
	case r == 'u' && strings.HasPrefix(rest, "{"):
		digits, after, _ = strings.Cut(rest[1:], "}")
	case r == 'u' && len(rest) >= 4:
		digits, after = rest[:4], rest[4:]
	case r == 'x' && len(rest) >= 2:
		digits, after = rest[:2], rest[2:]
	}
	if code, err := strconv.ParseUint(digits, 16, 21); err == nil {
		return rune(code), after
	}
	return r, rest
}
