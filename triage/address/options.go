package address

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// option is one way to address an element. The lowest rank that works is taken.
type option struct {
	links locator.Locator
	rank  float64
	own   bool // it holds the element's own wording or id, so it cannot stand for a list
}

var kinds = map[locator.Method]string{
	locator.Role: "role", locator.Label: "label", locator.Placeholder: "placeholder", locator.ByText: "text",
	locator.AltText: "alt", locator.Title: "title", locator.TestID: "testid", locator.CSS: "css",
}

// Ranks are ten apart for each step in the suite's order of preference.
const (
	step       = 10
	lastResort = 12 * step
)

// writer proposes replacements for one link.
type writer struct {
	Request
	old      locator.Link
	hints    []string
	rowTexts []string       // the texts by which earlier links pick the row
	around   bool           // the link is for a container of the step's element
	anew     []locator.Link // the old link with its condition written anew, best first
}

func (w writer) rank(method locator.Method) float64 {
	if w.KeepKind && method == w.old.Method && method != locator.CSS {
		return -step
	}
	if at := slices.Index(w.Prefer, kinds[method]); at >= 0 {
		return float64(at * step)
	}
	return float64(len(w.Prefer) * step)
}

// options returns the ways to address e, alone and within a container.
func (w writer) options(e *page.Element) []option {
	semantic := w.semantic(e)
	all := slices.Clone(semantic)
	css := w.rank(locator.CSS)
	addCSS := func(prefix string, from []selector, extra float64, own bool) {
		for _, s := range from {
			all = append(all, option{locator.Locator{locator.Select(prefix + s.text)}, css + 2 + s.cost + extra, s.own || own})
		}
	}
	own := selectors(w.Page, e, w.hints)
	if w.old.Name != nil && e.Role == "" {
		own = slices.DeleteFunc(own, func(s selector) bool { return strings.Contains(s.text, attribute("title", e.Text)) })
	}
	addCSS("", own, 0, false)
	if w.old.Method == locator.CSS {
		addCSS("", slices.Concat(retouched(w.Page, w.old.Arg.Value, e, w.hints), byOwnText(e, w.old.Arg.Value)), 0, false)
	}
	for _, path := range match.WithoutClasses(w.old) {
		addCSS("", []selector{{path, 4, true}}, 0, true)
	}
	addCSS("", byCaption(e), 0, true)
	slices.SortStableFunc(own, func(a, b selector) int { return cmp.Compare(a.cost, b.cost) })
	best := append(slices.Clip(own[:min(len(own), 5)]), selector{e.Tag, 4.2, false})
	for _, around := range containers(w.Page, e, w.hints) {
		addCSS(around.text+" ", best, 1.2+max(around.cost, 0)/2, around.own)
		for _, inner := range semantic {
			all = append(all, option{slices.Concat(locator.Locator{locator.Select(around.text)}, inner.links), max(inner.rank, css+5) + around.cost/2 + inner.rank/100, inner.own || around.own})
		}
	}
	// An element with no name of its own, such as a label around a radio button, is known by the control in it.
	if inner := w.Page.Below(e); len(semantic) == 0 && len(inner) < 12 {
		for _, control := range inner {
			if control.Control() && control.Role != "" && usable(control.Name) {
				has := locator.Link{Method: locator.Filter, Has: locator.Locator{locator.Named(control.Role, control.Name)}}
				all = append(all, option{locator.Locator{locator.Select(e.Tag), has}, css + 8, true})
			}
		}
	}
	for _, around := range w.scopes(e) {
		for _, inner := range semantic {
			all = append(all, option{slices.Concat(around.links, inner.links), max(inner.rank+1, min(css, w.rank(locator.TestID)+step)-4) + around.rank + inner.rank/100, inner.own || around.own})
		}
	}
	return all
}

// scopes returns the named regions around an element.
func (w writer) scopes(e *page.Element) []option {
	var all []option
	for at := e.Up; at != nil && len(all) < 5; at = at.Up {
		rank := float64(len(all)) / 4
		switch id := w.Page.TestID(at); {
		case id != "" && !words.Generated(id):
			all = append(all, option{locator.Locator{locator.By(locator.TestID, id)}, rank, false})
		case at.Label != "" && at.Role != "" && usable(at.Label):
			all = append(all, option{locator.Locator{locator.Named(at.Role, at.Label)}, rank, false})
		case slices.Contains([]string{"dialog", "alertdialog", "navigation", "menu", "listbox", "banner", "contentinfo", "main", "tablist"}, at.Role):
			all = append(all, option{locator.Locator{locator.By(locator.Role, at.Role)}, rank, false})
		}
	}
	return all
}

// singular are the roles that say enough without a name.
var singular = []string{"alert", "status", "dialog", "alertdialog", "table", "grid", "main", "navigation", "menu", "listbox", "tooltip", "progressbar", "tabpanel", "banner", "contentinfo"}

func (w writer) semantic(e *page.Element) []option {
	var all []option
	around := cmp.Or(e.Up, e)
	// Content is an address where the old locator used it so. Elsewhere it is data, which the next run may not have.
	wording := match.ReadIntent(w.old, "").Wording
	worded := wording != ""
	addWorded := func(method locator.Method, text string, isData bool, link func(string) locator.Link) {
		// Where the old link named a control, unrelated text on a bare element is what that control holds.
		isValue := w.old.Name != nil && e.Role == "" && words.Likeness(words.Split(text), words.Split(wording)) == 0
		for i, variant := range w.variants(text, e.Text) {
			ofRow := slices.ContainsFunc(w.rowTexts, func(row string) bool { return strings.Contains(variant, row) })
			for j, exact := range []bool{w.old.Exact, true} {
				exact = exact && (j == 1 || variant == text || !words.HasNumber(text)) // a count comes and goes
				if l := link(variant); j == 0 && (!exact || variant == text) || !w.old.Exact && variant == text && j == 1 {
					l.Exact = exact
					rank := w.rank(method) + float64(i) + float64(j)/2 + 4*match.OneIf(words.HasNumber(variant) && !words.HasNumber(w.old.String()))
					if w.KeepKind && w.old.Method != locator.CSS && !words.Same(text, wording) && slices.ContainsFunc([]string{e.Name, e.Label, around.Attrs["title"]}, func(name string) bool { return words.Same(name, wording) }) {
						rank += 7 * step // the old words are still there, under another attribute
					}
					all = append(all, option{locator.Locator{l}, rank + lastResort*match.OneIf((isData || ofRow) && !worded || isValue), true})
				}
			}
		}
	}
	if e.Role != "" && !e.Is(page.Unspoken) {
		role := locator.By(locator.Role, e.Role)
		role.Options = w.roleOptions(e)
		name := e.Name
		if e.Role == "row" && !worded {
			name = rowName(e)
		}
		addWorded(locator.Role, name, e.Label == "" && !e.Control() && !slices.Contains([]string{"heading", "columnheader", "img"}, e.Role), func(name string) locator.Link {
			named := role
			named.Name = &locator.Text{Value: name}
			return named
		})
		switch {
		case w.old.Method == locator.Role && w.old.Name == nil:
			all = append(all, option{locator.Locator{role}, w.rank(locator.Role) - 1, false})
		case slices.Contains(singular, e.Role):
			all = append(all, option{locator.Locator{role}, w.rank(locator.Role) + 6, false})
		case e.Control() || slices.Contains([]string{"row", "listitem", "heading", "cell"}, e.Role):
			all = append(all, option{locator.Locator{role}, w.rank(locator.CSS) + 6, false})
		}
	}
	for method, text := range map[locator.Method]string{
		locator.Label: e.Label, locator.Placeholder: e.Attrs["placeholder"], locator.AltText: e.Attrs["alt"], locator.Title: e.Attrs["title"], locator.ByText: cmp.Or(e.Text, e.Full),
	} {
		isData := method == locator.ByText && !e.Control() && !e.Is(page.Pointer)
		// The text around a control, such as a dropdown's, is its value.
		if method == locator.ByText && !e.Control() && slices.ContainsFunc(w.Page.Below(e), (*page.Element).Control) && !words.Same(text, wording) {
			continue
		}
		if method != locator.ByText || !e.Is(page.Editable) || w.Call.Points() {
			addWorded(method, text, isData, func(value string) locator.Link { return locator.By(method, value) })
		}
	}
	if id := w.Page.TestID(e); id != "" && (!words.Generated(id) || len(w.parameters()) > 0) {
		all = append(all, option{locator.Locator{locator.By(locator.TestID, id)}, w.rank(locator.TestID), false})
	}
	slices.SortStableFunc(all, func(a, b option) int { return cmp.Compare(a.rank, b.rank) })
	return all
}

// rowName is the first cell that tells a row from the others. Its whole name would change with every column.
func rowName(row *page.Element) string {
	for _, cell := range row.Kids {
		shared := func(peer *page.Element) bool { return peer != row && strings.Contains(peer.Text, cell.Text) }
		if len(cell.Text) > 2 && strings.Contains(row.Name, cell.Text) && !slices.ContainsFunc(match.Peers(row), shared) {
			return cell.Text
		}
	}
	return row.Name
}

// roleOptions keeps the states that the old link asked for, and follows a heading to its new level.
func (w writer) roleOptions(e *page.Element) map[string]any {
	if w.old.Method != locator.Role || len(w.old.Options) == 0 {
		return nil
	}
	options := maps.Clone(w.old.Options)
	if _, had := options["level"]; had && e.Role == "heading" {
		options["level"] = float64(e.Level())
	} else {
		delete(options, "level")
	}
	return options
}

func (w writer) parameters() []string { return w.Source.Parameters(w.old) }

var aside = regexp.MustCompile(`\s*(?:[:(,*]|\s[-–—]\s|\s\d+$).*$`)

// variants returns a text and the parts of it that could stand for it, as names often carry a count or a state.
func (w writer) variants(text, shown string) []string {
	var all []string
	add := func(variant string) {
		split := words.Split(variant)
		// A name may be put together from a text and its label, or from those of a whole row.
		stutters := len(slices.Compact(slices.Clone(split))) < len(split) || 3*len(slices.Compact(slices.Sorted(slices.Values(split)))) < 2*len(split)
		if usable(variant) && !stutters && strings.Count(variant, "(") == strings.Count(variant, ")") && !slices.Contains(all, variant) && strings.Contains(strings.ToLower(text), strings.ToLower(variant)) {
			all = append(all, variant)
		}
	}
	if w.old.Name != nil && !w.old.Name.Regex && !w.old.Exact {
		add(w.old.Name.Value) // where only the role has changed, so does only the role
	}
	for _, row := range w.rowTexts {
		if rest := strings.Trim(strings.Replace(text, row, "", 1), " -:,"); rest != text && !words.HasNumber(rest) {
			add(rest) // "Remove" serves every row, and "Remove Ann" one
		}
	}
	add(strings.Join(slices.DeleteFunc(strings.Fields(strings.Trim(text, " *:")), isSign), " "))
	add(strings.Trim(text, " *:"))
	add(text)
	add(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	if wording := match.ReadIntent(w.old, "").Wording; len(wording) > 2 {
		add(wording)
	}
	if len(shown) > 2 {
		add(shown)
	}
	if short := aside.ReplaceAllString(text, ""); len(short) > 2 && !words.HasNumber(short) {
		add(short)
	}
	for _, value := range w.parameters() {
		add(value)
	}
	return all
}

// isSign reports an ornament in a label, such as the arrow in "‹ Back".
func isSign(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '&' })
}

// usable rules out what would not read as a name: long texts, and the glyphs of icon fonts.
func usable(text string) bool {
	return len(text) <= 90 && len(words.Split(text)) > 0 && !strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Co, r) || r == '\\' })
}
