// Package match finds an element again: from its old page where there is a baseline, and else from its locator.
// It measures and ranks. Whether a match is good enough is for package verdict to say.
package match

import (
	"cmp"
	"slices"

	"github.com/darn-dev/darn/probe/page"
)

const (
	shortlist = 24   // pairs that are measured in full
	floor     = 0.25 // below this an element is no candidate at all
)

// Pairing compares a page of the baseline with the live one.
type Pairing struct {
	old, now *side
	favoured *page.Element
	favours  func(*page.Element) bool
}

// Pair prepares two pages for comparison, in time linear in their size.
func Pair(old, now *page.Snapshot) *Pairing {
	p := &Pairing{old: newSide(old), now: newSide(now)}
	p.findAnchors()
	return p
}

// Favour raises the score of the matches for an old element that other evidence speaks for.
func (p *Pairing) Favour(old *page.Element, favours func(now *page.Element) bool) {
	p.favoured, p.favours = old, favours
}

// Old is the baseline's page.
func (p *Pairing) Old() *Units { return p.old.Units }

// New is the live page.
func (p *Pairing) New() *Units { return p.now.Units }

// Rank returns the new elements most like an old one, best first and one for each unit. Matching is one to one:
// a candidate that was already there as something else is marked as taken.
func (p *Pairing) Rank(old *page.Element, eligible func(*page.Element) bool) []Match {
	ranked := p.forwards(old, eligible)
	var free []int
	for i := 0; i < min(len(ranked), 6) && len(free) < 2; i++ {
		if ranked[i].TakenBy = p.owner(ranked[i]); ranked[i].TakenBy == nil {
			free = append(free, i)
		}
		ranked[i].Margin = ranked[i].Score - floor
		if len(free) == 2 || i == 5 {
			ranked = ranked[:i+1]
		}
	}
	if len(free) == 2 {
		first, second := &ranked[free[0]], &ranked[free[1]]
		first.Margin, first.Rival = first.Score-second.Score, second.New
		second.Margin, second.Rival = -first.Margin, first.New
	}
	return ranked
}

func (p *Pairing) forwards(old *page.Element, eligible func(*page.Element) bool) []Match {
	return p.best(p.now, eligible, func(now *page.Element, full bool) Match { return p.compare(old, now, full) })
}

// Origin returns the best match for a new element on the old page. Its Old is nil if there is none.
func (p *Pairing) Origin(now *page.Element) Match {
	if ranked := p.best(p.old, nil, func(old *page.Element, full bool) Match { return p.compare(old, now, full) }); len(ranked) > 0 {
		return ranked[0]
	}
	return Match{}
}

// owner returns the other old element that a candidate is, if there is one.
func (p *Pairing) owner(m Match) *page.Element {
	origin := p.Origin(m.New)
	if origin.Old == nil || p.old.Together(origin.Old, m.Old) || origin.Score <= m.Score || origin.Old.Holds(m.Old) && origin.Old.Text == m.Old.Text {
		return nil
	}
	// A dialog may repeat the words of the button that opens it.
	if origin.Words >= 0.99 && (m.New.Closest("dialog", "alertdialog") == nil || origin.Old.Closest("dialog", "alertdialog") != nil) {
		return origin.Old
	}
	// The other element has no claim if it has a better match of its own.
	own := p.forwards(origin.Old, nil)
	if len(own) > 0 && !p.now.Together(own[0].New, m.New) && own[0].Score > origin.Score+0.03 {
		return nil
	}
	return origin.Old
}

func (p *Pairing) best(among *side, eligible func(*page.Element) bool, compare func(*page.Element, bool) Match) []Match {
	type entry struct {
		element *page.Element
		score   float64
	}
	var entries []entry
	for _, e := range among.Page.Elements {
		if e.Depth > 1 && e.Tag != "slot" && (eligible == nil || eligible(e)) {
			if score := compare(e, false).Score; score > floor-0.05 {
				entries = append(entries, entry{e, score})
			}
		}
	}
	byScore := func(a, b entry) int { return cmp.Or(cmp.Compare(b.score, a.score), a.element.Index-b.element.Index) }
	slices.SortFunc(entries, byScore)
	entries = entries[:min(len(entries), shortlist)]
	full := make(map[*page.Element]Match, len(entries))
	for i, e := range entries {
		full[e.element] = compare(e.element, true)
		entries[i].score = full[e.element].Score
	}
	slices.SortFunc(entries, byScore)
	var ranked []Match
	seen := map[*page.Element]bool{}
	for _, e := range entries {
		if top := among.Top(e.element); !seen[top] && e.score > floor {
			seen[top] = true
			ranked = append(ranked, full[e.element])
		}
	}
	return ranked
}

// Follow maps a list of old elements one to one, given the match of its first. Those with no match are left out.
func (p *Pairing) Follow(list []*page.Element, first Match) []Match {
	var pool []*page.Element
	for _, e := range p.now.Page.Elements {
		if e != first.New && e.Tag == first.New.Tag && e.Depth == first.New.Depth || !p.now.Together(e, first.New) && e.Role != "" && e.Role == first.New.Role {
			pool = append(pool, e)
		}
	}
	// Long lists are searched around the last match, which keeps the whole linear.
	const window = 40
	matches, last := []Match{first}, first.New
	for _, old := range list[1:] {
		at, _ := slices.BinarySearchFunc(pool, last.Index, func(e *page.Element, index int) int { return e.Index - index })
		best := Match{Score: 0.45}
		for _, now := range pool[max(0, at-window):min(len(pool), at+window)] {
			if m := p.compare(old, now, false); m.Score > best.Score {
				best = m
			}
		}
		if best.New != nil {
			matches, last = append(matches, best), best.New
			pool = slices.DeleteFunc(pool, func(e *page.Element) bool { return e == last })
		}
	}
	return matches
}
