package fediff

import (
	"regexp"
	"slices"

	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/words"
)

var component = regexp.MustCompile(`^<((?:[A-Z]\w*\.?)+|[a-z]+(?:-[a-z]+)+)`)

// component returns the name of the component that a piece opens, or "".
func (p *piece) component() string {
	if found := component.FindStringSubmatch(p.text); found != nil {
		return found[1]
	}
	return ""
}

// Swap is a component that a change brings in where it takes out another.
type Swap struct {
	Old, New string
	Hunk     *store.Hunk
}

// Swaps returns the components added to the files that lose a component named by some of these words.
func (d *Diff) Swaps(names []string) (swaps []Swap) {
	if d == nil {
		return nil
	}
	for _, b := range d.blocks {
		old := ""
		for _, p := range b.removed {
			if name := p.component(); len(name) > len(old) && len(words.Without(words.SplitName(name), names)) == 0 {
				old = name
			}
		}
		for _, other := range d.blocks {
			if old != "" && other.file == b.file {
				swaps = other.swapsFor(old, swaps)
			}
		}
	}
	return swaps
}

// Swaps returns the components that come in at the very place where the change takes one out.
func (c Change) Swaps() []Swap {
	if c.old.component() == "" {
		return nil
	}
	return c.block.swapsFor(c.old.component(), nil)
}

func (b *block) swapsFor(old string, swaps []Swap) []Swap {
	const most = 200
	for _, p := range b.added {
		name := p.component()
		if name != "" && len(swaps) < most && !slices.ContainsFunc(swaps, func(s Swap) bool { return s.New == name }) {
			swaps = append(swaps, Swap{old, name, b.quote(p.line)})
		}
	}
	return swaps
}

// Shows reports whether a text is written in any line of the diff, changed or not.
func (d *Diff) Shows(text string) bool {
	if d == nil {
		return false
	}
	for i, b := range d.blocks {
		if i > 0 && b.hunk == d.blocks[i-1].hunk {
			continue
		}
		for _, line := range b.hunk.Lines {
			if slices.ContainsFunc(cut(line.Line, 0, 0), func(p *piece) bool { return p.spells(text) }) {
				return true
			}
		}
	}
	return false
}
