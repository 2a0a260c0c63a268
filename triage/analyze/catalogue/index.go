package catalogue

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Index finds the scenarios that a test names.
type Index struct {
	byID    map[string]int // keyed by the id's tokens, joined by spaces
	byTitle map[string][]int
	longest int // tokens in an id
}

// A token runs through hyphens and dots, so that CART-1 is not found in CART-10 or CART-1.2.
var token = regexp.MustCompile(`[\pL\pN]+(?:[-_.][\pL\pN]+)*`)

// NewIndex indexes scenarios by id, and those without one by title.
func NewIndex(scenarios []Scenario) *Index {
	index := &Index{byID: map[string]int{}, byTitle: map[string][]int{}}
	for i, scenario := range scenarios {
		if tokens := token.FindAllString(fold(scenario.ID), 10); len(tokens) > 0 {
			index.byID[strings.Join(tokens, " ")] = i
			index.longest = max(index.longest, len(tokens))
		} else {
			title := fold(scenario.Title)
			index.byTitle[title] = append(index.byTitle[title], i)
		}
	}
	return index
}

// Named returns the positions of the scenarios whose ids are in a test's titles or labels (tags and annotations).
func (x *Index) Named(titles, labels []string) []int {
	var found []int
	for n, text := range slices.Concat(titles, labels) {
		text = fold(text)
		spans := token.FindAllStringIndex(text, -1)
		for i, span := range spans {
			// In a title, a bare number or word is just that: as an id it is marked, as in [12], #12 or @login.
			marked := n >= len(titles) || span[0] > 0 && strings.ContainsRune("[#@", rune(text[span[0]-1]))
			id := ""
			for _, next := range spans[i:min(i+x.longest, len(spans))] {
				id = strings.TrimPrefix(id+" "+text[next[0]:next[1]], " ")
				if at, known := x.byID[id]; known && (marked || !ordinary.MatchString(id)) {
					found = append(found, at)
				}
			}
		}
	}
	if len(titles) > 0 {
		found = append(found, x.byTitle[fold(titles[len(titles)-1])]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func fold(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

var ordinary = regexp.MustCompile(`^(?:[\d.]+|[\pL ]+)$`)
