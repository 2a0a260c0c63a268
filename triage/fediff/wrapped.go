package fediff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A formatter puts each attribute of a long tag, and its text, on a line of its own. A change to one of those lines says
// little until the tag is put together again, from the unchanged lines around it too.

var (
	tagStart      = regexp.MustCompile(`^<[a-zA-Z][^<]*$`)
	attributeLine = regexp.MustCompile(`^(?:[\w@:().\[\]-]+(?:=(?:"[^"]*"|'[^']*'|\{[^\[\]]*\}))?\s*)*(?:/?>[^<]*(?:</[\w.-]+>)?)?$`)
)

// longestTag is how many lines a tag may take.
const longestTag = 16

// side is the lines of a hunk before the change or after it.
type side struct {
	hunk    *gitdiff.TextFragment
	without gitdiff.LineOp
}

// tagFrom returns the tag that opens on a line, with its text, and its last line. It is nil if none does.
func (s side) tagFrom(first int) (tag *piece, last int) {
	text := strings.TrimSpace(s.hunk.Lines[first].Line)
	if s.hunk.Lines[first].Op == s.without || !tagStart.MatchString(text) {
		return nil, 0
	}
	last = first
	for at := first + 1; at < min(len(s.hunk.Lines), first+2*longestTag) && !strings.HasSuffix(text, "/>"); at++ {
		line := strings.TrimSpace(s.hunk.Lines[at].Line)
		open := !strings.Contains(strings.ReplaceAll(text, "=>", ""), ">")
		switch {
		case s.hunk.Lines[at].Op == s.without:
			continue
		case open && attributeLine.MatchString(line), strings.HasSuffix(text, ">") && !strings.Contains(text+line, "</") && !strings.Contains(line, "<"):
			text, last = text+" "+line, at
			continue
		}
		break
	}
	if pieces := cut(text, 0, first); len(pieces) == 1 {
		return pieces[0], last
	}
	return nil, 0
}

// tagAround returns the tag of several lines that a line belongs to, or nil.
func (s side) tagAround(line int) *piece {
	for first := line; first >= max(0, line-2*longestTag); first-- {
		if tag, last := s.tagFrom(first); tag != nil {
			if last < line || last == first {
				return nil
			}
			return tag
		}
	}
	return nil
}

// widen turns a change to one line of a wrapped tag into the change to that tag.
func (c Change) widen() Change {
	before, after := side{c.block.hunk, gitdiff.OpAdd}, side{c.block.hunk, gitdiff.OpDelete}
	old := before.tagAround(c.old.at)
	if old == nil {
		return c
	}
	if opening := slices.IndexFunc(c.block.removed, func(p *piece) bool { return p.at == old.at }); opening >= 0 && c.now == nil {
		c.now = c.block.removed[opening].successor()
	}
	// Where a whole tag goes, a diff may keep its first line and drop that of the next one, which is just like it.
	var now *piece
	if !slices.ContainsFunc(slices.Concat(c.block.removed, c.block.added), func(p *piece) bool { return p.tag }) {
		now, _ = after.tagFrom(old.at)
	}
	if now == nil && c.now != nil {
		now = side{c.now.block.hunk, gitdiff.OpDelete}.tagAround(c.now.at)
	}
	if now != nil || c.now != nil && c.now.tag {
		c.old = old
	}
	if now != nil {
		c.now = now
	}
	return c
}
