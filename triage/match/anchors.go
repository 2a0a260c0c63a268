package match

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/darn-dev/darn/probe/page"
)

// An anchor is an element that is plainly the same on both pages, as it alone has some text or name on each.
// Every other element is placed by the anchors around it, which no wrapper or restyling disturbs.
type anchor struct {
	element *page.Element
	pair    int
}

type neighbour struct {
	pair   int
	after  bool
	weight float64
}

func anchorKeys(snapshot *page.Snapshot) map[string]*page.Element {
	keys := map[string]*page.Element{}
	for _, e := range snapshot.Elements {
		if !e.Is(page.Visible) {
			continue
		}
		for _, key := range keysOf(e) {
			if _, seen := keys[key]; seen {
				keys[key] = nil
			} else {
				keys[key] = e
			}
		}
	}
	return keys
}

func keysOf(e *page.Element) []string {
	var keys []string
	if e.Own != "" {
		keys = append(keys, "text:"+strings.ToLower(e.Own))
	}
	if e.Control() || e.Role == "img" {
		for kind, value := range map[string]string{"name:": e.Name, "id:": e.Attrs["id"], "field:": e.Attrs["name"]} {
			if value != "" {
				keys = append(keys, kind+value)
			}
		}
		slices.Sort(keys)
	}
	return keys
}

func (p *Pairing) findAnchors() {
	old, now := anchorKeys(p.old.Page), anchorKeys(p.now.Page)
	used := map[*page.Element]bool{}
	for _, e := range p.old.Page.Elements {
		for _, key := range keysOf(e) {
			if other := now[key]; old[key] == e && other != nil && !used[other] {
				used[other] = true
				pair := len(p.old.anchors)
				p.old.anchors = append(p.old.anchors, anchor{e, pair})
				p.now.anchors = append(p.now.anchors, anchor{other, pair})
				break
			}
		}
	}
	slices.SortFunc(p.now.anchors, func(a, b anchor) int { return a.element.Index - b.element.Index })
}

// firstAnchor returns the position of the first anchor at or after an element index.
func (s *side) firstAnchor(index int) int {
	return sort.Search(len(s.anchors), func(i int) bool { return s.anchors[i].element.Index >= index })
}

// neighbours returns the three anchors on each side of e. The smaller the container that e shares with one, the
// more it weighs: a name in the same row counts for far more than one in the next.
func (s *side) neighbours(e *page.Element) []neighbour {
	top := s.Top(e)
	t := &s.traits[top.Index]
	if t.nearSet {
		return t.near
	}
	t.nearSet = true
	total := 0.0
	for _, walk := range []struct{ from, step int }{{s.firstAnchor(top.Index) - 1, -1}, {s.firstAnchor(top.End), 1}} {
		for rank, at := 0, walk.from; rank < 3 && at >= 0 && at < len(s.anchors); rank, at = rank+1, at+walk.step {
			shared := top
			for !shared.Holds(s.anchors[at].element) {
				shared = shared.Up
			}
			crowd := s.firstAnchor(shared.End) - s.firstAnchor(shared.Index) - (s.firstAnchor(top.End) - s.firstAnchor(top.Index))
			weight := 1 / math.Pow(float64(max(1, crowd)), 0.7) / (1 + 0.7*float64(rank))
			t.near = append(t.near, neighbour{s.anchors[at].pair, walk.step > 0, weight})
			total += weight
		}
	}
	for i := range t.near {
		t.near[i].weight /= total
	}
	return t.near
}

// nearness is how far two elements lie among the same anchors, from 0 to 1, or -1 if there are none to go by.
func (p *Pairing) nearness(old, now *page.Element) float64 {
	before, after := p.old.neighbours(old), p.now.neighbours(now)
	if len(before) == 0 && len(after) == 0 {
		return -1
	}
	shared := 0.0
	for _, a := range before {
		for _, b := range after {
			if a.pair == b.pair && a.after == b.after {
				shared += min(a.weight, b.weight)
			} else if a.pair == b.pair {
				shared += 0.6 * min(a.weight, b.weight)
			}
		}
	}
	return shared
}
