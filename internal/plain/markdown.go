package plain

import (
	"regexp"
	"strings"
	"unicode"
)

// Code returns s as an inline code span, or "" for blank text.
func Code(s string) string {
	s = strings.TrimSpace(strings.ReplaceAll(Text(s), "\n", " "))
	if s == "" {
		return ""
	}
	s = strings.ReplaceAll(s, "##[", "## [")
	ticks := ticksAround(s, 1)
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// Fence returns s as a fenced block that ends in a newline. The language is trusted.
func Fence(language, s string) string {
	s = strings.TrimRight(Log(s), "\n")
	ticks := ticksAround(s, 3)
	return ticks + language + "\n" + s + "\n" + ticks + "\n"
}

// ticksAround returns a run of backticks that is longer than any in s.
func ticksAround(s string, least int) string {
	run := 0
	for _, r := range s {
		if r != '`' {
			run = 0
			continue
		}
		run++
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// Cell fits the result of Prose or Code into a table cell.
func Cell(markdown string) string {
	return strings.NewReplacer("|", `\|`, "\n", " ").Replace(markdown)
}

var (
	// GitHub finds mentions, references, addresses, emoji and maths after it has undone backslash escapes,
	// so only a code span stops them.
	active = regexp.MustCompile(`(?i)@|#\d|##\[|\bgh-\d|://|www\.|mailto:|xmpp:|::|:[\w+-]+:|\$.*\$`)
	quoted = regexp.MustCompile(`^(“?)(.*?)(”[.,;]?)?$`)
	// A block can start only at the start of the text.
	blockStart = regexp.MustCompile(`^(\d*)([-+=#.):])`)
	inline     = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;", "|", "&#124;", "$", `\$`)
)

// Prose returns s as one line of Markdown that shows just s: it mentions nobody, links nowhere and formats nothing.
func Prose(s string) string {
	words := strings.Fields(Text(s))
	for i, word := range words {
		switch {
		case !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }):
			// Most words are letters alone, and need no pattern.
		case active.MatchString(word):
			parts := quoted.FindStringSubmatch(word)
			words[i] = parts[1] + Code(parts[2]) + parts[3]
		case i == 0:
			words[i] = blockStart.ReplaceAllString(inline.Replace(word), `$1\$2`)
		default:
			words[i] = inline.Replace(word)
		}
	}
	return strings.Join(words, " ")
}
