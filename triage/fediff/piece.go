package fediff

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/darn-dev/darn/triage/words"
)

// piece is one tag of a changed line with the text after it, or the whole line if it has no tags.
type piece struct {
	text      string
	line      int // in the new file; for a removed piece, where it would have stood
	at        int // its line in the hunk
	tag       bool
	block     *block
	index     int // among the block's removed or added pieces
	literals  func() []literalText
	tokens    func() []string
	deeds     func() []string // the words of its handlers
	successor func() *piece   // of a removed piece; nil if there is none
	parts     func() map[string]string
}

// literalText is a string in source, which may have holes that are filled at run time.
type literalText struct {
	text   string
	parts  []string // lower case, around the holes
	weight int      // how much of it is fixed
}

var (
	openingTag = regexp.MustCompile(`<[a-zA-Z]`)
	hole       = regexp.MustCompile(`\$?\{\{?[^{}]*\}\}?|<%.*?%>|%[sd]`)
	quoted     = []*regexp.Regexp{
		regexp.MustCompile(`"((?:[^"\\]|\\.)*)"`), regexp.MustCompile(`'((?:[^'\\]|\\.)*)'`), regexp.MustCompile("`([^`]*)`"),
		tagText,
		regexp.MustCompile(`^\s*(?:[\w.-]+\s*[:=]\s+)?([^<>=;"'()]+)$`), // text alone on a line, or a value in YAML or properties
	}
	unescape = strings.NewReplacer(`\'`, `'`, `\"`, `"`)
)

func cut(line string, number, at int) []*piece {
	if len(line) > maxLine {
		return nil
	}
	var pieces []*piece
	starts := []int{0}
	for _, span := range openingTag.FindAllStringIndex(line, -1) {
		starts = append(starts, span[0])
	}
	for i, start := range starts {
		end := len(line)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		if text := strings.TrimSpace(line[start:end]); text != "" {
			p := &piece{
				text: text, line: number, at: at, tag: i > 0,
				literals: sync.OnceValue(func() []literalText { return literalsIn(text) }),
				tokens:   sync.OnceValue(func() []string { return words.Split(text) }),
				parts:    sync.OnceValue(func() map[string]string { return partsOf(text) }),
			}
			p.deeds = sync.OnceValue(func() []string { return meaning(p.handlers()) })
			p.successor = sync.OnceValue(func() *piece { return p.block.in.successor(p) })
			pieces = append(pieces, p)
		}
	}
	return pieces
}

func literalsIn(text string) []literalText {
	var all []literalText
	for _, pattern := range quoted {
		for _, found := range pattern.FindAllStringSubmatch(text, -1) {
			literal := literalText{text: strings.Join(strings.Fields(html.UnescapeString(unescape.Replace(found[1]))), " ")}
			literal.parts = hole.Split(strings.ToLower(literal.text), -1)
			literal.weight = len(strings.Join(words.Split(strings.Join(literal.parts, " ")), ""))
			sign := utf8.RuneCountInString(literal.text) == 1 && len(literal.text) > 1 // such as × on a button
			if (literal.weight >= 2 || sign) && !slices.ContainsFunc(all, func(l literalText) bool { return l.text == literal.text }) {
				all = append(all, literal)
			}
		}
	}
	return all
}

// matches reports whether the literal can come out as this text.
func (l literalText) matches(text string) bool {
	const ornaments = " :*" // a form library adds these to a label
	if len(l.parts) == 1 {
		return strings.EqualFold(strings.Trim(text, ornaments), strings.Trim(l.parts[0], ornaments))
	}
	rest, ok := strings.CutPrefix(strings.ToLower(text), l.parts[0])
	if !ok {
		return false
	}
	if rest, ok = strings.CutSuffix(rest, l.parts[len(l.parts)-1]); !ok {
		return false
	}
	for _, part := range l.parts[1 : len(l.parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return len(text) < 6*l.weight+10 // a hole holds a value, not a page
}

// spells reports whether the piece has a literal that can come out as this text.
func (p *piece) spells(text string) bool {
	return slices.ContainsFunc(p.literals(), func(l literalText) bool { return l.matches(text) })
}

// mentions also counts a literal that holds the text as whole words, as locators match by substring.
func (p *piece) mentions(text string) bool {
	if len(text) < 2 {
		return false
	}
	padded := " " + strings.ToLower(text) + " "
	return slices.ContainsFunc(p.literals(), func(l literalText) bool {
		return l.matches(text) || strings.Contains(" "+strings.TrimRight(strings.ToLower(l.text), ".:!?…")+" ", padded)
	})
}
