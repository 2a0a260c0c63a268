// Package fediff reads the frontend's diff as evidence: which string was replaced by which, and which was deleted.
package fediff

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/words"
)

const (
	// MaxSize is the largest diff that is read.
	MaxSize = 64 << 20
	// maxLine leaves out minified and generated lines, which say nothing that a person wrote.
	maxLine = 2000
)

// Diff is a parsed frontend diff. A nil Diff has no changes.
type Diff struct{ blocks []*block }

// block is a run of removed and added lines.
type block struct {
	file           string
	in             *file
	hunk           *gitdiff.TextFragment
	from, to       int // its lines in the hunk
	line           int // where it starts in the new file
	removed, added []*piece
}

// Prose and lock files change no page, and tests only repeat what pages say.
var ignoredFile = regexp.MustCompile(`(?i)(^|/)(package-lock\.json|yarn\.lock|pnpm-lock\.yaml|changelog[^/]*|readme[^/]*)$|\.(snap|map|min\.js)$|\.(test|spec|stories)\.\w+$`)

// Parse reads a unified diff. Empty text gives nil.
func Parse(text []byte) (*Diff, error) {
	if len(text) > MaxSize {
		return nil, fault.Input("the frontend diff is larger than %d MiB\nLeave generated files out of it", MaxSize>>20)
	}
	text, _ = io.ReadAll(plain.Decode(bytes.NewReader(text))) // memory cannot fail to be read
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	text = bytes.ReplaceAll(colours.ReplaceAll(text, nil), []byte("\r\n"), []byte("\n"))
	files, _, err := gitdiff.Parse(bytes.NewReader(text))
	if err == nil && len(files) == 0 {
		err = errors.New("it names no changed file")
	}
	if err != nil {
		return nil, fault.Input("the frontend diff is not a unified diff: %w\nMake one with git diff main...HEAD", err)
	}
	d := &Diff{}
	for _, changed := range files {
		name := cmp.Or(changed.NewName, changed.OldName)
		pieces := newFile()
		for _, hunk := range changed.TextFragments {
			if !ignoredFile.MatchString(name) {
				d.addHunk(name, pieces, hunk)
			}
		}
	}
	return d, nil
}

var labelled = regexp.MustCompile(`(?i)</(a|[\w-]*(button|btn))>`)

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (d *Diff) addHunk(name string, in *file, hunk *gitdiff.TextFragment) {
	var current *block
	number := int(hunk.NewPosition)
	for i, line := range hunk.Lines {
		if line.Op == gitdiff.OpContext {
			current = nil
			number++
			continue
		}
		if current == nil {
			current = &block{file: name, in: in, hunk: hunk, from: i, line: max(1, number)}
			d.blocks = append(d.blocks, current)
		}
		current.to = i + 1
		if line.Op == gitdiff.OpAdd {
			current.take(cut(line.Line, number, i), &current.added, &in.added)
			number++
		} else {
			current.take(cut(line.Line, number+i-current.from, i), &current.removed, &in.removed)
		}
	}
}

func (b *block) take(pieces []*piece, own, all *[]*piece) {
	for _, p := range pieces {
		p.block, p.index = b, len(*own)
		*own, *all = append(*own, p), append(*all, p)
	}
}

func (b *block) quote(line int) *store.Hunk {
	const context, most = 2, 24
	var text strings.Builder
	lines := b.hunk.Lines[max(0, b.from-context):min(len(b.hunk.Lines), b.to+context)]
	for _, l := range lines[:min(len(lines), most)] {
		text.WriteString(l.Op.String() + strings.ToValidUTF8(strings.TrimRight(l.Line[:min(len(l.Line), 300)], "\n"), "") + "\n")
	}
	return &store.Hunk{File: b.file, Line: max(line, b.line), Text: text.String()}
}

// Change is what the diff did to one place that held a string.
type Change struct {
	Hunk     *store.Hunk
	block    *block
	index    int
	old, now *piece
}

// Deleted reports whether nothing took the string's place.
func (c Change) Deleted() bool { return c.now == nil }

// Rewritten reports a change in so large a block that what took the string's place may only not have been found.
func (c Change) Rewritten() bool { return len(c.block.added) > 5 }

// Spelt reports whether the changed tag had just this wording, and not one that only holds it.
func (c Change) Spelt(wording string) bool {
	return wording != "" && strings.EqualFold(c.old.attributes()[""], wording)
}

// Brings reports whether the change writes a string where the old text had none such.
func (c Change) Brings(text string) bool {
	text = strings.TrimSpace(text)
	return c.now != nil && c.now.mentions(text) && !c.old.mentions(text)
}

// Changes returns the removed places that held any of the strings.
func (d *Diff) Changes(wanted ...string) []Change {
	if d == nil {
		return nil
	}
	const most = 200
	var changes []Change
	for _, b := range d.blocks {
		for i, old := range b.removed {
			if len(changes) < most && slices.ContainsFunc(wanted, old.mentions) {
				changes = append(changes, b.change(i))
			}
		}
	}
	return changes
}

func (b *block) change(index int) Change {
	c := Change{block: b, index: index, old: b.removed[index], now: b.removed[index].successor(), Hunk: b.quote(0)}
	if c.now != nil {
		c.Hunk = c.now.block.quote(c.now.line)
	}
	return c.widen()
}

// Unwrapped returns the change to the first tag inside a deleted one.
func (c Change) Unwrapped() (Change, bool) {
	next := c.index + 1
	if !c.Deleted() || !c.old.tag || strings.Contains(c.old.text, "</") || next == len(c.block.removed) || !c.block.removed[next].tag {
		return Change{}, false
	}
	return c.block.change(next), true
}

// Support says how strongly the change leads to an element with these signals: 0 for not at all. It also returns
// the longest signal that the change brought in, if any.
func (c Change) Support(signals []string) (strength int, renamedTo string) {
	// A control that spells out another label is another element, whatever classes the two share.
	if text := c.now.attributes()[""]; c.now == nil || len(words.Split(text)) > 0 && labelled.MatchString(c.now.text) && !strings.ContainsAny(text, "{}%") &&
		!slices.ContainsFunc(signals, func(signal string) bool { return strings.Contains(strings.ToLower(signal), strings.ToLower(text)) }) {
		return 0, ""
	}
	kept := 0
	for _, literal := range c.now.literals() {
		at := slices.IndexFunc(signals, literal.matches)
		if at < 0 {
			continue
		}
		if slices.ContainsFunc(c.old.literals(), func(old literalText) bool { return old.text == literal.text }) {
			kept += literal.weight
			continue
		}
		strength += 2 * literal.weight
		if len(signals[at]) > len(renamedTo) {
			renamedTo = signals[at]
		}
	}
	// What stayed on a line names the same element only if the line is one tag. In code it may be the next in a list.
	if strength > 0 || c.now.tag {
		strength += kept
	}
	return strength, renamedTo
}

// Adds returns a hunk that brings in one of the signals, and whether the diff removes that signal nowhere.
func (d *Diff) Adds(signals ...string) (hunk *store.Hunk, fresh bool) {
	if d == nil {
		return nil, false
	}
	for _, signal := range signals {
		holds := func(p *piece) bool { return p.spells(signal) }
		for _, b := range d.blocks {
			if at := slices.IndexFunc(b.added, holds); at >= 0 {
				hunk = b.quote(b.added[at].line)
				if !slices.ContainsFunc(d.blocks, func(other *block) bool { return slices.ContainsFunc(other.removed, holds) }) {
					return hunk, true
				}
				break
			}
		}
	}
	return hunk, false
}

// AddsAmong is Adds for a wording that comes together with one of some marks: a string, or a tag written as "<footer".
func (d *Diff) AddsAmong(wording string, marks []string) (*store.Hunk, bool) {
	if _, fresh := d.Adds(wording); !fresh {
		return nil, false
	}
	marked := func(p *piece) bool {
		return slices.ContainsFunc(marks, func(mark string) bool {
			return p.mentions(mark) || strings.HasPrefix(p.text, mark+">") || strings.HasPrefix(mark, "<") && strings.HasPrefix(p.text, mark+" ")
		})
	}
	for _, b := range d.blocks {
		if at := slices.IndexFunc(b.added, func(p *piece) bool { return p.spells(wording) }); at >= 0 && slices.ContainsFunc(b.added[:at+1], marked) {
			return b.quote(b.added[at].line), true
		}
	}
	return nil, false
}

// Suspect returns the change whose hunk shares the most with a page's signals and a failure's words, or nil.
func (d *Diff) Suspect(place string, clues []string) *store.Hunk {
	if d == nil {
		return nil
	}
	var best *block
	most := 0
	for _, b := range d.blocks {
		if score := b.relevance(place, clues); score > most {
			best, most = b, score
		}
	}
	if best == nil {
		return nil
	}
	return best.quote(0)
}

func (b *block) relevance(place string, clues []string) int {
	score := 0
	for _, clue := range clues {
		holds := func(p *piece) bool { return p.mentions(clue) }
		if slices.ContainsFunc(b.removed, holds) || slices.ContainsFunc(b.added, holds) {
			score += 3
		} else if len(clue) > 3 && slices.ContainsFunc(b.hunk.Lines, func(l gitdiff.Line) bool { return strings.Contains(l.Line, clue) }) {
			score++
		}
	}
	if name := place[strings.LastIndexByte(place, '/')+1:]; len(name) > 2 && strings.Contains(strings.ToLower(b.file), strings.ToLower(name)) {
		score += 4
	}
	return score
}
