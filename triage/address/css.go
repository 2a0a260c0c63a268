package address

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// selector is a CSS selector with a cost: the lower, the more readily a test engineer would write it.
type selector struct {
	text string
	cost float64
	own  bool // it picks one element out of its like, so it cannot stand for a list
}

var (
	plainName = regexp.MustCompile(`^-?[A-Za-z_][\w-]*$`)
	utility   = regexp.MustCompile(`^-?([mp][trblxyse]?|[wh]|d|z|gap|col|row|text|bg|border|font|flex|grid|items|justify|align|rounded|shadow|space|overflow|float|position|min|max)(-|$)|^(block|inline|hidden|relative|absolute|clearfix|odd|even|fade|in)$|(^|-)(enter|leave|appear|hover|motion|ltr|rtl|wave)(-|$)`)
	fleeting  = []string{"blank", "empty", "dirty", "pristine", "touched", "untouched", "filled", "loading", "loaded", "ready", "visible"}
	// counted ids depend on how many widgets were made before.
	counted = regexp.MustCompile(`[-_]\d+($|[-_])`)
	simple  = regexp.MustCompile(`\[[^\]]*\]|:[\w-]+(?:\([^)]*\))?|[#.]?[A-Za-z_][\w-]*`)
)

func attribute(name, value string) string {
	return "[" + name + `="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"]`
}

// marks returns the simple selectors that an element can be relied on to keep. hints are the old selector's words.
func marks(snapshot *page.Snapshot, e *page.Element, hints []string) []selector {
	var all []selector
	add := func(text string, cost float64, own bool) {
		names := words.SplitName(text)
		// A state that the old locator did not ask for may pass.
		passing := slices.ContainsFunc(words.Without(names, hints), func(word string) bool { return slices.Contains(fleeting, word) })
		if words.LostState(names, hints) == "" && !passing || strings.HasPrefix(text, "#") || strings.HasPrefix(text, "[data-") {
			all = append(all, selector{text, cost - 1.5*words.Covers(names, hints) - words.Covers(hints, names) + float64(len(text))/200, own})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.Attrs)) {
		switch value := e.Attrs[name]; {
		case name == "class":
			for _, class := range e.Classes() {
				if stem := words.ModuleStem(class); stem != "" {
					add(`[class*="`+stem+`"]`, 3.4, false)
				} else if plainName.MatchString(class) && !words.Generated(class) && !utility.MatchString(class) {
					add("."+class, 3+2*match.OneIf(counted.MatchString(class) && words.Covers(hints, words.SplitName(class)) < 1), false) // a level or a position
				}
			}
		case value == "" || len(value) > 60 || !plainName.MatchString(name):
		case name == "aria-label" || name == "placeholder" || name == "title" || name == "alt":
			add(attribute(name, value), 2.8, true)
		case words.Generated(value) || words.Generated(name) || len(words.SplitName(value)) == 0:
		case name == snapshot.TestIDName():
			add(attribute(name, value), 0, false)
		case name == "id" && plainName.MatchString(value):
			add("#"+value, 1+4*match.OneIf(counted.MatchString(value)), true)
		case name == "id" || name == "name":
			add(attribute(name, value), 1.8+4*match.OneIf(counted.MatchString(value)), true)
		case strings.HasPrefix(name, "data-"):
			add(attribute(name, value), 2.9, false)
		case name == "href" || name == "value" || name == "for":
			add(attribute(name, value), 3.2, true)
		case name == "aria-sort" || name == "aria-current" || value == "true" && slices.Contains([]string{"aria-selected", "aria-checked", "aria-expanded", "aria-pressed"}, name):
			add(attribute(name, value), 2.6, false)
		case name == "type":
			add(attribute(name, value), 3.6, false)
		case name == "role":
			add(attribute(name, value), 4.8, false) // getByRole says it better
		}
	}
	slices.SortStableFunc(all, func(a, b selector) int { return cmp.Compare(a.cost, b.cost) })
	return all[:min(len(all), 8)]
}

// selectors returns CSS for an element alone.
func selectors(snapshot *page.Snapshot, e *page.Element, hints []string) []selector {
	own := marks(snapshot, e, hints)
	var all []selector
	for i, mark := range own {
		tagged := selector{e.Tag + mark.text, mark.cost + 0.3, mark.own}
		if strings.HasPrefix(mark.text, "[") && !strings.HasPrefix(mark.text, "["+snapshot.TestIDName()) {
			all = append(all, selector{tagged.text, mark.cost, mark.own})
		} else {
			// A class of one word, such as "next", is too common to stand alone.
			common := 1.8 * match.OneIf(mark.text[0] == '.' && len(words.SplitName(mark.text)) == 1)
			all = append(all, selector{mark.text, mark.cost + common, mark.own}, selector{tagged.text, tagged.cost + common/2, mark.own})
		}
		for _, other := range own[:i] {
			all = append(all, selector{other.text + mark.text, max(mark.cost, other.cost) + 1.2, mark.own || other.own})
		}
	}
	if e.Tag != "div" && e.Tag != "span" {
		all = append(all, selector{e.Tag, 9, false})
	}
	return all
}

// byOwnText returns selectors in Playwright's syntax that name a control or heading by its text, for source in which only
// a selector string can stand.
func byOwnText(e *page.Element, old string) []selector {
	cost := 7.5 // dearer than any attribute, unless the old selector did the same
	if texts := match.SelectorTexts(old); len(texts) > 0 && strings.Contains(old[match.LastCompound(old):], ":has-text") {
		cost = 2
	}
	var label *page.Element
	for at := range e.Upwards() {
		if at.Tag == "label" && at != e {
			label = at
		}
	}
	quoted := func(text string) string { return "(" + strconv.Quote(text) + ")" }
	switch {
	case label != nil && usable(label.Own):
		return []selector{{"label:has-text" + quoted(label.Own) + " " + e.Tag, cost, true}}
	case (e.Control() && !e.Is(page.Editable) && e.Tag != "select" || e.Role == "heading") && usable(e.Text):
		return []selector{{e.Tag + ":has-text" + quoted(e.Text), cost, true}, {e.Tag + ":text-is" + quoted(e.Text), cost + 0.1, true}}
	}
	return nil
}

// byCaption returns a selector for a value that has nothing of its own, and follows its caption.
func byCaption(e *page.Element) []selector {
	if e.Up == nil || e.Up.Kids[0] == e {
		return nil
	}
	caption := e.Up.Kids[slices.Index(e.Up.Kids, e)-1]
	if caption.Tag != "dt" && caption.Tag != "th" && !strings.HasSuffix(caption.Own, ":") || caption.Own != caption.Text || !usable(caption.Own) {
		return nil
	}
	return []selector{{caption.Tag + ":text-is(" + strconv.Quote(caption.Own) + ") + " + e.Tag, 8, true}}
}

// containers returns CSS for what lies around an element, the nearest cheapest.
func containers(snapshot *page.Snapshot, e *page.Element, hints []string) []selector {
	var all []selector
	for at, distance := e.Up, 0.0; at != nil && at.Depth > 1 && distance < 14; at, distance = at.Up, distance+1 {
		own := marks(snapshot, at, hints)
		for _, mark := range own[:min(len(own), 3)] {
			all = append(all, selector{mark.text, mark.cost + distance/8, mark.own && match.Record(at) == at})
		}
		if slices.Contains([]string{"tbody", "thead", "tfoot", "form", "dialog", "nav", "header", "footer", "main", "aside", "table"}, at.Tag) {
			all = append(all, selector{at.Tag, 3.2 + distance/8, false})
		}
	}
	slices.SortStableFunc(all, func(a, b selector) int { return cmp.Compare(a.cost, b.cost) })
	return all[:min(len(all), 14)]
}

// retouched returns the old selector with one part changed, which is the smallest repair and keeps its parameters.
func retouched(snapshot *page.Snapshot, old string, e *page.Element, hints []string) []selector {
	if strings.Contains(old, "//") || strings.Contains(old, "=") && !strings.Contains(old, "[") || strings.Contains(old, ">>") {
		return nil
	}
	last := match.LastCompound(old)
	var all []selector
	for _, at := range simple.FindAllStringIndex(old, -1) {
		part := old[at[0]:at[1]]
		swap := func(with selector, cost float64) {
			// An id needs no company, and no mark is worth saying twice.
			compound := strings.FieldsFunc(old[:at[0]]+"\x00"+old[at[1]:], func(r rune) bool { return strings.ContainsRune(" >+~", r) })
			rest := compound[slices.IndexFunc(compound, func(c string) bool { return strings.Contains(c, "\x00") })]
			redundant := with.text[0] == '#' && part[0] != '#' && strings.ContainsAny(rest, ".#") || slices.Contains(simple.FindAllString(rest, -1), with.text)
			if with.text != part && !redundant {
				all = append(all, selector{old[:at[0]] + with.text + old[at[1]:], cost, with.own})
			}
		}
		isTag, names := !strings.ContainsAny(part[:1], "#.[:"), words.SplitName(part)
		whole := (at[0] == 0 || strings.ContainsAny(old[at[0]-1:at[0]], " >+~")) && (at[1] == len(old) || strings.ContainsAny(old[at[1]:at[1]+1], " >+~"))
		switch {
		case part[0] == ':':
		case at[0] >= last && isTag && !whole:
			swap(selector{text: e.Tag}, -1)
		case at[0] >= last:
			for _, mark := range marks(snapshot, e, slices.Concat(names, hints)) {
				swap(mark, mark.cost-0.4-words.Covers(words.SplitName(mark.text), names))
			}
		case whole || !isTag:
			for _, mark := range containers(snapshot, e, names) {
				if whole || strings.ContainsAny(mark.text[:1], "#.[") {
					swap(mark, mark.cost+0.2-1.5*words.Covers(words.SplitName(mark.text), names))
				}
			}
		}
	}
	for _, mark := range marks(snapshot, e, hints) {
		all = append(all, selector{old + mark.text, mark.cost + 0.1, mark.own})
	}
	if strings.Contains(old, ">") {
		all = append(all, selector{page.Squash(strings.ReplaceAll(old, ">", " ")), 2.5, false})
	}
	// Both a container and the element itself may have changed, as in "ul li.done".
	if rest := old[last:]; last > 0 && strings.ContainsAny(rest, "#.[") {
		all = append(all, selector{rest, 3.8, false})
		if first, _, cut := strings.Cut(old, " "); cut && len(first)+1 < last {
			all = append(all, selector{first + " " + rest, 0, false})
		}
	}
	return all
}

// Selectors returns CSS for an element with this tag, best first, and none for any other.
func Selectors(snapshot *page.Snapshot, e *page.Element, tag string) []string {
	if e.Tag != tag {
		return nil
	}
	all := selectors(snapshot, e, nil)
	slices.SortStableFunc(all, func(a, b selector) int { return cmp.Compare(a.cost, b.cost) })
	texts := make([]string, len(all))
	for i, s := range all {
		texts[i] = s.text
	}
	return texts
}
