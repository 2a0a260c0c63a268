// Package similo is a plain weighted-similarity matcher to compare darn with. It follows the properties and weights of
// Nass, Alégroth, Feldt, Leotta and Ricca, "Similarity-based web element localization for robust test automation" (2023).
// Unlike theirs it compares paths step by step and classes as sets, and reads an accessible name where there is no text.
package similo

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/darn-dev/darn/probe/page"
)

const (
	stable, unstable = 1.5, 0.5 // the weights
	maxText          = 60
)

// Best returns the visible element that is most like old, and its score as a share of what old itself would get.
func Best(old *page.Element, on *page.Snapshot) (best *page.Element, score float64) {
	wanted := describe(old)
	for _, e := range on.Elements {
		if !e.Is(page.Visible) {
			continue
		}
		// The dear properties are left out where they could not make up the difference.
		if points := wanted.compareCheaply(e); points+dearPoints > score {
			if points += wanted.compareDearly(describe(e)); points > score {
				best, score = e, points
			}
		}
	}
	return best, score / (wanted.compareCheaply(old) + wanted.compareDearly(wanted))
}

type description struct {
	*page.Element
	path, idPath        []step
	classes, neighbours []string
}

type step struct {
	name  string
	index int
}

func describe(e *page.Element) description {
	d := description{Element: e, classes: e.Classes()}
	for at := e; at.Up != nil; at = at.Up {
		own := step{name: at.Tag}
		for _, sibling := range at.Up.Kids[:slices.Index(at.Up.Kids, at)] {
			if sibling.Tag == at.Tag {
				own.index++
			}
		}
		if id := at.Attrs["id"]; id != "" && d.idPath == nil {
			d.idPath = append(slices.Clone(d.path), step{name: "#" + id})
		}
		if d.path = append(d.path, own); d.neighbours == nil && at.Up.Text != e.Text {
			d.neighbours = strings.Fields(strings.ToLower(at.Up.Text))
		}
	}
	if d.idPath == nil {
		d.idPath = d.path
	}
	return d
}

func (d description) compareCheaply(e *page.Element) float64 {
	area := func(e *page.Element) float64 { return float64(e.Box[2] * e.Box[3]) }
	shape := func(e *page.Element) float64 { return float64(e.Box[2]) / float64(max(1, e.Box[3])) }
	text := func(e *page.Element) string { return strings.ToLower(cut(cmp.Or(e.Text, e.Wording()))) }
	near := max(0, 1-math.Hypot(float64(d.Box[0]-e.Box[0]), float64(d.Box[1]-e.Box[1]))/100)
	points := stable*(equal(d.Tag, e.Tag)+equal(d.Attrs["id"], e.Attrs["id"])+equal(d.Attrs["name"], e.Attrs["name"])+alike(text(d.Element), text(e))) +
		unstable*(alike(d.Attrs["href"], e.Attrs["href"])+alike(d.Attrs["alt"], e.Attrs["alt"])+near+ratio(area(d.Element), area(e))+ratio(shape(d.Element), shape(e)))
	if (d.Role == "button") == (e.Role == "button") {
		points += unstable
	}
	return points
}

const dearPoints = stable + 3*unstable

func (d description) compareDearly(o description) float64 {
	return stable*overlap(d.neighbours, o.neighbours) + unstable*(overlap(d.classes, o.classes)+overlap(d.path, o.path)+overlap(d.idPath, o.idPath))
}

func cut(text string) string { return text[:min(len(text), maxText)] }

func equal(a, b string) float64 {
	if a == "" || a != b {
		return 0
	}
	return 1
}

func alike(a, b string) float64 {
	if a, b = cut(a), cut(b); a == "" || b == "" {
		return 0
	}
	return 1 - float64(levenshtein.ComputeDistance(a, b))/float64(max(len(a), len(b)))
}

func ratio(a, b float64) float64 { return min(a, b) / max(a, b, math.SmallestNonzeroFloat64) }

// overlap is the share of the longer list that the other has too.
func overlap[T comparable](a, b []T) float64 {
	rest := slices.Clone(b)
	for _, member := range a {
		if i := slices.Index(rest, member); i >= 0 {
			rest[i] = rest[len(rest)-1]
			rest = rest[:len(rest)-1]
		}
	}
	return float64(len(b)-len(rest)) / float64(max(len(a), len(b), 1))
}
