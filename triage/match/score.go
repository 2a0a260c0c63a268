package match

import (
	"math"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/words"
)

// Match is how alike an old and a new element are. Each measure runs from 0 to 1.
type Match struct {
	Old, New *page.Element
	Score    float64

	Words   float64
	Kind    float64
	Classes float64
	Near    float64 // the same neighbours
	Around  float64 // the same containers
	Icons   Agreement
	// Identifier is an id, test id, field name or link target that both have and few others do.
	Identifier string

	Margin  float64       // over the next best that is free
	Rival   *page.Element // that next best
	TakenBy *page.Element // another old element, which the new one plainly is
}

// mean is a weighted mean that leaves out what neither element has.
type mean struct{ sum, weight float64 }

func (m *mean) add(weight, value float64) { m.sum, m.weight = m.sum+weight*value, m.weight+weight }

// addShared counts a measure fully when both elements have the trait, and lightly against them when one has.
func (m *mean) addShared(weight, value float64, old, now bool) {
	if old && now {
		m.add(weight, value)
	} else if old || now {
		m.add(weight/4, 0)
	}
}

// Compare measures one pair.
func (p *Pairing) Compare(old, now *page.Element) Match { return p.compare(old, now, true) }

// compare leaves out the containers unless asked, as they cost the most and only settle close calls.
func (p *Pairing) compare(old, now *page.Element, containers bool) Match {
	a, b := &p.old.traits[old.Index], &p.now.traits[now.Index]
	m := Match{Old: old, New: now, Kind: Kinship(old, now), Classes: p.overlap(a.classes, b.classes), Near: p.nearness(old, now)}
	var total mean

	m.Words = wordingLikeness(a.wordings, b.wordings)
	if len(a.wordings) == 0 {
		m.Icons = p.icons(old, now)
	}
	switch {
	case len(a.wordings) > 0 && len(b.wordings) > 0:
		total.add(4, m.Words)
	case m.Icons != NoIcon:
		total.add(3, OneIf(m.Icons == SameIcon))
	case len(a.wordings) == 0 && now.Text == "" && len(b.wordings) > 0:
		total.add(0.5, 0) // an icon may well gain a label
	case len(a.wordings)+len(b.wordings) > 0:
		total.add(2, 0)
	}

	names := 0.7 * p.overlap(a.names, b.names)
	for _, value := range a.values {
		if slices.Contains(b.values, value) {
			holders := max(p.old.counts["="+value], p.now.counts["="+value])
			names = max(names, 0.5+0.5/float64(max(1, holders-1)))
			if holders <= 2 && len(value) > len(m.Identifier) && identifies(p.now.Page, now, value) {
				m.Identifier = value
			}
		}
	}
	if m.Identifier != "" {
		total.add(3.5, names)
	} else {
		total.addShared(1.5, names, len(a.values) > 0, len(b.values) > 0)
	}
	total.add(2, m.Kind)
	total.addShared(1.5, m.Classes, len(a.classes) > 0, len(b.classes) > 0)
	if m.Near >= 0 {
		total.add(3.5, m.Near)
	}
	if twins := p.old.counts[a.twin]; twins > 1 && a.twin == b.twin && twins == p.now.counts[b.twin] {
		total.add(0.8, OneIf(a.rank == b.rank))
	}
	total.add(0.4, OneIf(a.sibling == b.sibling))
	total.add(0.3, OneIf(old.Look == now.Look))
	total.add(0.7, boxLikeness(old.Box, now.Box))
	if containers {
		m.Around = p.containers(old, now)
		total.add(1.5, m.Around)
	}
	m.Score = total.sum / total.weight
	if containers && old == p.favoured && p.favours(now) {
		m.Score += 0.15
	}
	if old.Is(page.Visible) != now.Is(page.Visible) || old.Speck() != now.Speck() {
		m.Score *= 0.75
	}
	return m
}

// OneIf turns a condition into a term of a score.
func OneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// wordingLikeness goes by the best pair of wordings, as text often moves between name, title and placeholder.
func wordingLikeness(a, b [][]string) float64 {
	best, sum := 0.0, 0.0
	for _, one := range a {
		own := 0.0
		for _, other := range b {
			own = max(own, words.Likeness(one, other))
		}
		best, sum = max(best, own), sum+own
	}
	return 0.75*best + 0.25*sum/float64(max(1, len(a)))
}

func boxLikeness(a, b [4]int) float64 {
	ratio := func(x, y int) float64 { return float64(min(x, y)+8) / float64(max(x, y)+8) }
	distance := math.Hypot(float64(a[0]-b[0]), float64(a[1]-b[1]))
	return 0.6/(1+distance/60) + 0.2*ratio(a[2], b[2]) + 0.2*ratio(a[3], b[3])
}

// containers compares what lies around two elements, the nearest counting most.
func (p *Pairing) containers(old, now *page.Element) float64 {
	before, after := p.surroundings(p.old, old), p.surroundings(p.now, now)
	shared, total := 0.0, 0.0
	for _, a := range before {
		total += a.weight
		if i := slices.IndexFunc(after, func(b weighted) bool { return b.token == a.token }); i >= 0 {
			shared += min(a.weight, after[i].weight) + (a.weight+after[i].weight)/2
		}
	}
	for _, b := range after {
		total += b.weight
	}
	if total == 0 {
		return 1
	}
	return shared / total
}

type weighted struct {
	token  string
	weight float64
}

func (p *Pairing) surroundings(s *side, e *page.Element) []weighted {
	var all []weighted
	closeness := 1.0
	add := func(token string, weight float64) {
		if token != "" && !slices.ContainsFunc(all, func(w weighted) bool { return w.token == token }) {
			all = append(all, weighted{token, closeness * weight})
		}
	}
	for at := e.Up; at != nil; at, closeness = at.Up, closeness*0.88 {
		t := &s.traits[at.Index]
		add(at.Role, 0.4)
		add(at.Label, 0.7)
		for _, token := range t.names {
			add(token, p.weight(token))
		}
		for _, token := range t.classes {
			add(token, p.weight(token)/2)
		}
	}
	return all
}

var families = [][]string{
	{"button", "link", "tab", "menuitem", "option", "treeitem", "columnheader", "combobox"},
	{"textbox", "searchbox", "spinbutton", "combobox"},
	{"checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"},
	{"cell", "gridcell", "rowheader"}, {"table", "grid", "treegrid"}, {"alert", "status", "log"}, {"dialog", "alertdialog"},
	{"listbox", "combobox", "menu", "list"}, {"listitem", "option", "menuitem", "treeitem", "row"},
}

// RoleKinship is how readily one role stands in for another.
func RoleKinship(a, b string) float64 {
	if a == b {
		return 1
	}
	for _, family := range families {
		if slices.Contains(family, a) && slices.Contains(family, b) {
			return 0.7
		}
	}
	return 0
}

// Kinship is how far two elements are the same kind of thing.
func Kinship(a, b *page.Element) float64 {
	tags := OneIf(a.Tag == b.Tag)
	if a.Tag == "input" && a.Attrs["type"] != b.Attrs["type"] {
		tags *= 0.6
	}
	switch roles := RoleKinship(a.Role, b.Role); {
	case a.Is(page.Editable) != b.Is(page.Editable) && a.Role != "combobox" && b.Role != "combobox":
		return 0.3 * tags
	case a.Role == "" && b.Role == "":
		return 0.65 + 0.35*tags
	case roles > 0:
		return 0.8*roles + 0.2*tags
	case a.Role != "" && b.Role != "":
		return 0.1 + 0.4*tags
	case a.Role == "" && strings.Contains(a.Attrs["class"], b.Role):
		return 0.7 // a widget has gained the role after which it was named
	case a.Control() == b.Control() || a.Is(page.Pointer) && b.Is(page.Pointer):
		return 0.6 + 0.2*tags
	default:
		return 0.3 + 0.3*tags
	}
}
