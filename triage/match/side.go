package match

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/words"
)

// traits are what matching reads from one element.
type traits struct {
	wordings [][]string // name, text, placeholder and so on, as words
	values   []string   // whole ids, test ids, field names, link targets
	names    []string   // the words in those values
	classes  []string   // the words in its classes
	twin     string     // equal for elements that a user cannot tell apart
	rank     int        // among its twins
	sibling  int        // among the siblings with its tag
	near     []neighbour
	nearSet  bool
	icon     icon
	iconSet  bool
}

// side is one of the two pages.
type side struct {
	*Units
	traits  []traits
	counts  map[string]int // elements per token, value and twin
	anchors []anchor
}

func newSide(snapshot *page.Snapshot) *side {
	s := &side{Units: NewUnits(snapshot), traits: make([]traits, len(snapshot.Elements)), counts: map[string]int{}}
	split := map[string][]string{}
	cached := func(text string, splitter func(string) []string, kind string) []string {
		found, ok := split[kind+text]
		if !ok {
			found = splitter(text)
			split[kind+text] = found
		}
		return found
	}
	for i, e := range snapshot.Elements {
		t := &s.traits[i]
		for _, text := range s.Wordings(e) {
			if all := cached(text, words.Split, "w"); len(all) > 0 {
				t.wordings = append(t.wordings, all[:min(len(all), 24)])
			}
		}
		t.values = Identifiers(snapshot, e)
		t.names = cached(strings.Join(t.values, " "), uniqueNames, "n")
		t.classes = cached(e.Attrs["class"], ClassWords, "c")
		for _, token := range slices.Concat(t.names, t.classes) {
			s.counts[token]++
		}
		for _, value := range t.values {
			s.counts["="+value]++
		}
		if e.Is(page.Visible) {
			t.twin = "~" + e.Role + "~" + e.Tag + "~" + e.Wording()
			t.rank = s.counts[t.twin]
			s.counts[t.twin]++
		}
		seen := map[string]int{}
		for _, kid := range e.Kids {
			s.traits[kid.Index].sibling = seen[kid.Tag]
			seen[kid.Tag]++
		}
	}
	return s
}

func uniqueNames(text string) []string {
	all := words.SplitName(text)
	slices.Sort(all)
	return slices.Compact(all)
}

// ClassWords returns the words in class names, less generated parts.
func ClassWords(classes string) []string {
	var kept []string
	for class := range strings.FieldsSeq(classes) {
		if !words.Generated(class) {
			kept = append(kept, class)
		}
		kept = append(kept, words.ModuleStem(class))
	}
	return uniqueNames(strings.Join(kept, " "))
}

// Identifiers returns the values by which developers tell an element from others: its id, test id, field name,
// value, link target and data attributes, where no tool generated them.
func Identifiers(snapshot *page.Snapshot, e *page.Element) []string {
	var values []string
	for name, value := range e.Attrs {
		switch name {
		case "id", "name", "value", "for", "aria-controls", snapshot.TestIDName():
		case "href", "src", "action":
			if strings.HasPrefix(value, "data:") || strings.HasPrefix(value, "javascript:") {
				continue
			}
		default:
			if !strings.HasPrefix(name, "data-") {
				continue
			}
		}
		if (len(value) > 1 || name == "name" && value != "") && len(value) < 100 && value != "true" && value != "false" && !words.Generated(value) {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

var namingData = regexp.MustCompile(`(?i)^data-.*(id|key|name|action|value|test|cy|qa|field|status|tag|code)$`)

// identifies reports whether a value names its element. Other data attributes, such as data-toggle, only set up a widget.
func identifies(snapshot *page.Snapshot, e *page.Element, value string) bool {
	for name, own := range e.Attrs {
		if own == value && (!strings.HasPrefix(name, "data-") || name == snapshot.TestIDName() || namingData.MatchString(name)) {
			return true
		}
	}
	return false
}

// weight is how much a token says about which element is which. A rare token says much, and one that only one of
// the pages has says little, as it went or came with the change as a whole.
func (p *Pairing) weight(token string) float64 {
	old, now := p.old.counts[token], p.now.counts[token]
	weight := 1 / math.Log2(float64(2+max(old, now)))
	if old == 0 || now == 0 {
		return weight / 4
	}
	return weight
}

// overlap of two sorted sets of tokens, by weight, from 0 to 1.
func (p *Pairing) overlap(a, b []string) float64 {
	shared := 0.0
	for _, token := range a {
		if _, found := slices.BinarySearch(b, token); found {
			shared += 2 * p.weight(token)
		}
	}
	if shared == 0 {
		return 0
	}
	total := 0.0
	for _, tokens := range [][]string{a, b} {
		for _, token := range tokens {
			total += p.weight(token)
		}
	}
	return shared / total
}
