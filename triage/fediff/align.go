package fediff

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/darn-dev/darn/triage/words"
)

// file is all that the diff takes from one file and adds to it. A redesign moves markup from one block to another.
type file struct {
	removed, added []*piece
	weights        func() map[string]float64
}

func newFile() *file {
	f := &file{}
	f.weights = sync.OnceValue(f.weigh)
	return f
}

// weigh gives each token its worth: one that many pieces have, such as "div" or a utility class, tells none apart.
func (f *file) weigh() map[string]float64 {
	weights := map[string]float64{}
	for _, pieces := range [][]*piece{f.removed, f.added} {
		counts := map[string]int{}
		for _, p := range pieces {
			for _, token := range slices.Compact(slices.Sorted(slices.Values(p.tokens()))) {
				counts[token]++
			}
		}
		for token, count := range counts {
			if weight := math.Pow(float64(count), -0.8); weights[token] == 0 || weight < weights[token] {
				weights[token] = weight
			}
		}
	}
	return weights
}

// likeness is how far an added piece looks like a removed one's new version.
func (f *file) likeness(old, now *piece) float64 {
	weights := f.weights()
	var shared, total float64
	for _, pair := range [][2]*piece{{old, now}, {now, old}} {
		for _, token := range pair[0].tokens() {
			if total += weights[token]; slices.Contains(pair[1].tokens(), token) {
				shared += weights[token]
			}
		}
	}
	score := (words.Likeness(old.tokens(), now.tokens()) + shared/max(total, 1)) / 2
	for name, value := range old.attributes() {
		if len(value) > 3 && now.attributes()[name] == value && (name == "" || purpose.MatchString(name) && !handler.MatchString(name)) {
			score += 0.2 // its wording, or where it leads
		}
	}
	if len(old.deeds()) > 0 && says(now.deeds(), old.deeds()) {
		score += 0.25
	}
	if old.tag && now.tag && old.component() != "" && now.component() != "" {
		score += 0.05
	}
	// A label says little without the field in it.
	if was, is := old.inner(old.block.removed), now.inner(now.block.added); was != nil && is != nil {
		score += 0.15 * words.Likeness(was.tokens(), is.tokens())
	}
	switch b := old.block; {
	case b != now.block:
		return score - 0.2
	case len(b.removed) == len(b.added) && old.index == now.index:
		return score + 0.2
	}
	return score
}

// inner returns the tag that opens inside a piece on the same line, or nil.
func (p *piece) inner(among []*piece) *piece {
	if next := p.index + 1; p.tag && next < len(among) && among[next].at == p.at && !strings.Contains(p.text, "</") && !strings.Contains(p.text, "/>") {
		return among[next]
	}
	return nil
}

// successor returns the added piece that took the place of a removed one: the most like it, provided that no other
// removed piece is more like that one.
func (f *file) successor(old *piece) *piece {
	var best *piece
	most := 0.15
	for _, now := range near(f.added, old.line) {
		if score := f.likeness(old, now); score > most {
			best, most = now, score
		}
	}
	if best == nil || slices.ContainsFunc(near(f.removed, old.line), func(other *piece) bool { return f.likeness(other, best) > most }) {
		return nil
	}
	return best
}

// near returns the pieces around a line. In a long rewritten file, only those are compared.
func near(pieces []*piece, line int) []*piece {
	const reach = 120
	at, _ := slices.BinarySearchFunc(pieces, line, func(p *piece, line int) int { return p.line - line })
	return pieces[max(0, at-reach):min(len(pieces), at+reach)]
}
