// Package plain keeps untrusted text as text: in a terminal, in a CI log and in GitHub's Markdown.
package plain

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n")

// Text removes escape sequences, control codes and bidirectional overrides. Newlines and tabs stay.
func Text(s string) string {
	lines := strings.Split(lineEnds.Replace(strings.ToValidUTF8(s, "\uFFFD")), "\n")
	for i, line := range lines {
		// Line by line, so that a sequence without an end cannot swallow the rest of the text.
		if strings.Contains(line, "\x1b") {
			line = strings.ToValidUTF8(ansi.Strip(line), "")
		}
		lines[i] = strings.Map(printable, line)
	}
	return strings.Join(lines, "\n")
}

func printable(r rune) rune {
	if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
		return -1
	}
	return r
}

// Line is Text on one line, with each run of white space made one space.
func Line(s string) string { return strings.Join(strings.Fields(Text(s)), " ") }

// Clip shortens s to at most limit bytes, ending in an ellipsis if it cut anything. Clip before escaping.
func Clip(s string, limit int) string {
	const ellipsis = "…"
	if len(s) <= limit {
		return s
	}
	end := limit - len(ellipsis)
	if end < 0 {
		return ""
	}
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + ellipsis
}

// The Actions runner obeys "::command" at the start of a line, and "##[command]" anywhere.
var leadingColons = regexp.MustCompile(`(?m)^([\s\p{Z}]*):(:)`)

// Log is Text that cannot issue a workflow command when it is printed in CI.
func Log(s string) string { return defuse(Text(s)) }

func defuse(s string) string {
	return strings.ReplaceAll(leadingColons.ReplaceAllString(s, "$1: $2"), "##[", "## [")
}
