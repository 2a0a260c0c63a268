// Package mutation changes recorded pages in ways whose truth is known: harmless ones, after which a careful person
// would repair the locator, and harmful ones, after which they would not. It shares no word list with darn.
package mutation

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/source"
)

// App holds the targets that a recording offers.
type App struct {
	Name                      string
	recorded, controls, texts []*subject
}

// sheet is a recorded page.
type sheet struct {
	*page.Snapshot
	place   string
	signals []signals
}

// subject is an element of a recorded page, and what a test does with it.
type subject struct {
	*sheet
	target *page.Element
	call   probe.Call
	chains func() []locator.Locator // each matches the target alone

	trail *baseline.Trail // nil unless a test really made the call
	step  int
}

// NewApp finds the targets of a recording: those of its steps, and the other controls and texts of their pages.
func NewApp(name string, recording *baseline.Baseline) (*App, error) {
	app, sheets, seen := &App{Name: name}, map[string]*sheet{}, map[string]int{}
	trails := recording.Trails()
	for _, test := range slices.Sorted(maps.Keys(trails)) {
		for i, step := range trails[test].Steps {
			if step.Page == "" {
				continue
			}
			if sheets[step.Page] == nil {
				snapshot, err := recording.Page(step.Page)
				if err != nil {
					return nil, err
				}
				sheets[step.Page] = &sheet{Snapshot: snapshot, place: step.Place, signals: estimateSignals(snapshot)}
				app.addBystanders(sheets[step.Page], seen)
			}
			s, key := recordedSubject(sheets[step.Page], trails[test], i), step.Call+step.Locator
			if s != nil && seen[key] < repeats {
				seen[key]++
				app.recorded = append(app.recorded, s)
			}
		}
	}
	if len(app.recorded) == 0 {
		return nil, fmt.Errorf("no step of %s addresses one element", name)
	}
	return app, nil
}

// repeats is how often an element that is on many pages is taken.
const repeats = 3

func recordedSubject(on *sheet, trail *baseline.Trail, index int) *subject {
	step := trail.Steps[index]
	chain, err := source.ParseLocator(step.Locator)
	if err != nil || len(step.Matches) == 0 || probe.InFrame(chain) > 0 {
		return nil
	}
	// Without a browser the snapshot has to say what a locator matches, so it must agree with Playwright here.
	found, _ := on.Find(chain)
	call := callOf(step)
	if len(found) != 1 || !slices.Equal(found, on.ByID(step.Matches[len(step.Matches)-1]...)) {
		return nil
	}
	if call.MayMiss() || call.TakesList() || !found[0].Is(page.Visible) || found[0].Depth < 2 {
		return nil
	}
	return &subject{sheet: on, target: found[0], call: call, trail: trail, step: index, chains: func() []locator.Locator { return []locator.Locator{chain} }}
}

var capital = regexp.MustCompile(`[A-Z]`)

// callOf undoes probe.Call.Name.
func callOf(step *baseline.Step) probe.Call {
	matcher, asserts := strings.CutPrefix(step.Call, "expect ")
	if !asserts {
		return probe.Call{Method: step.Call, Strict: true}
	}
	call := probe.Call{Method: "_expect", Strict: true}
	matcher, call.Not = strings.CutPrefix(matcher, "not.")
	call.Value = strings.ToLower(capital.ReplaceAllString(strings.Replace(matcher, "ContainText", "HaveText", 1), ".$0"))
	for _, text := range step.Expected {
		call.Texts = append(call.Texts, probe.ExpectedText{String: text, Substring: matcher == "toContainText"})
	}
	return call
}

func (a *App) addBystanders(on *sheet, seen map[string]int) {
	for _, e := range on.Elements {
		if !e.Is(page.Visible) || e.Is(page.Unspoken) || e.Is(page.Disabled) || e.Cover != 0 || e.Depth < 2 || e.Box[2] < 4 {
			continue
		}
		call, among := probe.Call{Method: "_expect", Value: "to.be.visible", Strict: true}, &a.texts
		switch {
		case e.Control():
			call, among = probe.Call{Method: actionOn(e), Strict: true}, &a.controls
		case enclosing(e, operable) != nil || !strings.ContainsFunc(e.Text, unicode.IsLetter) || len(e.Text) > 120:
			continue
		case e.Role != "heading" && (e.Own != e.Text || len(e.Text) < 6):
			continue
		}
		if key := e.Tag + e.Role + baseline.Mask(e.Wording()) + e.Attrs["class"]; seen[key] < repeats {
			seen[key]++
			*among = append(*among, &subject{sheet: on, target: e, call: call, chains: sync.OnceValue(func() []locator.Locator { return naturalChains(on.Snapshot, e) })})
		}
	}
}

func operable(e *page.Element) bool { return e.Control() || e.Tag == "label" }

func actionOn(e *page.Element) string {
	switch {
	case e.Is(page.Editable):
		return "fill"
	case e.Tag == "select":
		return "selectOption"
	case e.Role == "checkbox" || e.Role == "radio":
		return "check"
	}
	return "click"
}

// enclosing returns the element or its nearest ancestor that passes the test, or nil.
func enclosing(e *page.Element, test func(*page.Element) bool) *page.Element {
	for at := range e.Upwards() {
		if test(at) {
			return at
		}
	}
	return nil
}

var plainName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

// naturalChains are the locators that people write for an element, scoped where it has twins.
func naturalChains(on *page.Snapshot, e *page.Element) []locator.Locator {
	var chains []locator.Locator
	scopes := scopesOf(e)
	for _, link := range naturalLinks(on, e) {
		for _, scope := range scopes {
			chain := append(slices.Clone(scope), link)
			if found, _ := on.Find(chain); len(found) == 1 && found[0] == e {
				chains = append(chains, chain)
				break
			}
		}
	}
	return chains
}

func naturalLinks(on *page.Snapshot, e *page.Element) []locator.Link {
	var links []locator.Link
	worded := func(link locator.Link, words string) {
		if words != "" && len(words) <= 120 {
			exact := link
			exact.Exact = true
			links = append(links, link, exact)
		}
	}
	if e.Role != "" {
		worded(locator.Named(e.Role, e.Name), e.Name)
	}
	worded(locator.By(locator.Label, e.Label), e.Label)
	worded(locator.By(locator.Placeholder, e.Attrs["placeholder"]), e.Attrs["placeholder"])
	worded(locator.By(locator.Title, e.Attrs["title"]), e.Attrs["title"])
	if !isField(e) {
		worded(locator.By(locator.ByText, e.Text), e.Text)
	}
	if id := on.TestID(e); id != "" {
		links = append(links, locator.By(locator.TestID, id))
	}
	if name := e.Attrs["name"]; plainName.MatchString(name) {
		links = append(links, locator.Select(fmt.Sprintf("%s[name=%q]", e.Tag, name)))
	}
	if own := selectorOf(e); own != "" {
		links = append(links, locator.Select(own))
	}
	if parent := selectorOf(e.Up); parent != "" {
		links = append(links, locator.Select(parent+" > "+e.Tag))
	}
	return links
}

// selectorOf is an element's id or its longest class, or "".
func selectorOf(e *page.Element) string {
	if id := e.Attrs["id"]; plainName.MatchString(id) {
		return "#" + id
	}
	classes := slices.DeleteFunc(e.Classes(), func(class string) bool { return !plainName.MatchString(class) })
	if len(classes) == 0 {
		return ""
	}
	return e.Tag + "." + slices.MaxFunc(classes, func(a, b string) int { return len(a) - len(b) })
}

// scopesOf lists the ways of narrowing a search to around an element, starting with none.
func scopesOf(e *page.Element) []locator.Locator {
	scopes := []locator.Locator{nil}
	if record := recordOf(e); record != nil {
		scope := locator.Select(selectorOf(record))
		if record.Role != "" {
			scope = locator.By(locator.Role, record.Role)
		}
		for _, part := range subtree(record) {
			if len(part.Own) > 2 && len(part.Own) < 60 && !e.Holds(part) && part.Is(page.Visible) && len(scopes) < 4 {
				scopes = append(scopes, locator.Locator{scope, {Method: locator.Filter, HasText: &locator.Text{Value: part.Own}}})
			}
		}
	}
	if region := e.Up.Closest(regions...); region != nil {
		scopes = append(scopes, locator.Locator{locator.By(locator.Role, region.Role)})
	}
	return scopes
}

var regions = []string{"dialog", "alertdialog", "navigation", "banner", "contentinfo", "form", "region", "main", "complementary", "tabpanel"}

// recordOf returns the row or card that holds an element, if the one beside it holds a twin of the element.
func recordOf(e *page.Element) *page.Element {
	return enclosing(e.Up, func(record *page.Element) bool {
		return record.Up != nil && record.Text != e.Text && slices.ContainsFunc(record.Up.Kids, func(other *page.Element) bool {
			return other.Tag == record.Tag && other.Text != record.Text &&
				slices.ContainsFunc(subtree(other), func(twin *page.Element) bool { return twins(e, twin) && twin.Depth == e.Depth })
		})
	})
}

func twins(a, b *page.Element) bool {
	return a.Tag == b.Tag && a.Role == b.Role && a.Wording() == b.Wording() && b.Is(page.Visible) &&
		(a.Wording() != "" || a.Attrs["class"] == b.Attrs["class"])
}

func isField(e *page.Element) bool {
	return e.Tag == "input" || e.Tag == "select" || e.Tag == "textarea" || e.Is(page.Editable)
}
