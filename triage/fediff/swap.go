package fediff

import (
	"regexp"
	"slices"
	"strings"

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

var dependency = regexp.MustCompile(`^"([^"]+)":\s*"[~^]?(\d+)\.`)

// Upgrade returns a hunk that shows a library's move to another major version: in package.json, or as one of the components
// with its prefix goes from the diff altogether while others come.
func (d *Diff) Upgrade(prefix string) *store.Hunk {
	if d == nil {
		return nil
	}
	own := func(p *piece) bool { return strings.HasPrefix(p.component(), prefix+"-") }
	added := map[string]bool{}
	for _, b := range d.blocks {
		for _, p := range b.added {
			added[p.component()] = true
		}
	}
	for _, b := range d.blocks {
		for _, old := range b.removed {
			was := dependency.FindStringSubmatch(old.text)
			bumped := was != nil && strings.HasSuffix(b.file, "package.json") && slices.ContainsFunc(b.added, func(p *piece) bool {
				is := dependency.FindStringSubmatch(p.text)
				return is != nil && is[1] == was[1] && is[2] != was[2] && abbreviates(prefix, was[1])
			})
			if bumped || own(old) && !added[old.component()] && slices.ContainsFunc(b.added, own) {
				return b.quote(0)
			}
		}
	}
	return nil
}

var imported = regexp.MustCompile(`^import\b.*['"]([^.'"][^'"]*)['"]`)

// Reimport returns a hunk that changes how a package is imported, if a prefix of classes is named after it.
func (d *Diff) Reimport(prefix string) *store.Hunk {
	names := words.SplitName(prefix)
	for _, b := range d.blocks {
		for _, old := range b.removed {
			if from := imported.FindStringSubmatch(old.text); from != nil && len(prefix) > 2 && len(words.Without(names, words.SplitName(from[1]))) == 0 {
				return b.quote(0)
			}
		}
	}
	return d.Upgrade(strings.ToLower(prefix))
}

// abbreviates reports whether a prefix could be short for a package, as vjs is for video.js.
func abbreviates(prefix, name string) bool {
	pattern, err := regexp.Compile(`(?i)\b` + strings.Join(strings.Split(prefix, ""), ".*"))
	return err == nil && pattern.MatchString(name)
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
