package verdict

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// guess is a candidate for a link, when there is no baseline to say what the link matched.
type guess struct {
	match.Fit
	scope   []*page.Element // the element, or it and its like for a list
	targets []*page.Element
	diff    support
	shows   bool // it has the text that the assertion expects
	bare    bool // the selector finds it once the icon that it asks for inside is left out
	loosely bool // the selector finds it once wrappers are allowed
	// strained means that a later link had to be changed as well.
	strained bool
	total    float64
}

// pool returns the elements among which the link could find its own.
func (q inquiry) pool() []*page.Element {
	link, scopes := q.Chain[q.at], q.Page.Elements[:1]
	if q.at > probe.InFrame(q.Chain) {
		scopes = q.Matches[q.at-1]
	}
	if link.Method == locator.Filter && q.at > probe.InFrame(q.Chain) {
		return scopes
	}
	// A container that the selector names by its id, and that is still there, holds the element.
	if id := leadingID.FindStringSubmatch(link.Arg.Value); link.Method == locator.CSS && id != nil {
		if named, _ := q.Page.FindIn(scopes, locator.Locator{locator.Select(id[1])}); len(named) == 1 && len(named[0].Kids) > 0 {
			scopes = named
		}
	}
	var pool []*page.Element
	for _, scope := range scopes {
		if len(pool) == 0 || scope.Index > pool[len(pool)-1].Index {
			pool = append(pool, q.Page.Below(scope)...)
		}
	}
	return pool
}

var leadingID = regexp.MustCompile(`^(#[\w-]+) +[^+~ ][^,]*$`)

// holders returns a test for the elements that could be the link's, going by what the chain asks for inside them.
func (q inquiry) holders() func(*page.Element) bool {
	var inner []*page.Element
	rest := q.Chain[q.at+1:]
	if !rest.Descends() {
		return func(*page.Element) bool { return true }
	}
	if condition := Condition(q.Chain[q.at]); condition != nil && q.Chain[q.at].Method == locator.CSS {
		inner, _ = q.Page.Find(condition)
	} else if condition := Condition(rest[0]); condition != nil && rest[0].Method == locator.Filter {
		inner, _ = q.Page.Find(condition)
	} else if !rest[0].Narrows() {
		inner, _ = q.Page.Find(rest[:1])
	}
	return func(e *page.Element) bool { return len(inner) == 0 || slices.ContainsFunc(inner, e.Holds) }
}

func (q inquiry) guesses() []guess {
	rest := q.Chain[q.at+1:]
	last := !rest.Descends()
	fits, loose := eligible(q.Call), q.loosened()
	modal, goesAhead := openDialog(q.Page), words.GoesAhead(slices.Concat(words.Split(q.intent.Wording), q.intent.Names))
	var all []guess
	holds, bare := q.holders(), q.withoutIcon()
	for _, e := range q.pool() {
		if e.Depth < 2 || last && !fits(e) || !holds(e) || q.intent.Role != "" && e.Role == "" && q.isLabel(e) {
			continue
		}
		if last && q.Call.Points() && e.Role != q.intent.Role && slices.Contains(landmarks, e.Role) {
			continue
		}
		g := guess{Fit: q.intent.Fit(q.units, e), diff: supportFor(q.changes, q.units, e), loosely: slices.Contains(loose, e), bare: slices.Contains(bare, e)}
		if g.diff.strength == 0 && g.Kind == 1 && (g.Kept || len(q.intent.Exact) == 0 && q.intent.Tag != "") {
			g.diff = q.containerSupport(e)
		}
		g.shows = last && q.shows(e) && !slices.ContainsFunc(q.Page.Below(e), func(inner *page.Element) bool { return inner.Text != e.Text && q.shows(inner) })
		g.total = g.Score + 0.5*match.OneIf(g.diff.strength > 0) + 0.002*float64(min(g.diff.strength, 100)) + 0.3*match.OneIf(g.loosely || g.bare) + 0.35*match.OneIf(g.shows)
		if last && q.Call.Points() {
			g.total += 0.1*match.OneIf(e.Control()) + 0.05*match.OneIf(e.Is(page.Pointer)) - 0.1 + 0.12*match.OneIf(goesAhead && g.Words < 1)*ahead(e)
		}
		if last && q.Call.ChecksText() && len(q.Call.Texts) > 0 && !q.Call.Not && !g.shows {
			g.total -= 0.15
		}
		if modal != nil && q.Call.Acts() && !modal.Holds(e) && e.Closest("listbox", "menu") == nil {
			g.total -= 0.25
		}
		if g.total > 0.25 {
			all = append(all, g)
		}
	}
	byTotal := func(a, b guess) int {
		return cmp.Or(cmp.Compare(b.total, a.total), len(a.Element.Text)-len(b.Element.Text), b.Element.Depth-a.Element.Depth)
	}
	slices.SortStableFunc(all, byTotal)
	var kept []guess
	for i, g := range all[:min(len(all), 80)] {
		if g = q.resolve(g, rest, last, i < 2*mostAlikes); len(g.targets) > 0 && !slices.ContainsFunc(kept, func(k guess) bool { return q.overlaps(k, g) }) {
			kept = append(kept, g)
		}
	}
	slices.SortStableFunc(kept, byTotal)
	return kept
}

// ahead is positive for a button that takes a form or dialog forward, and negative for one that backs out of it.
func ahead(e *page.Element) float64 {
	wording := words.Split(e.Wording())
	inForm := false
	for at := range e.Upwards() {
		inForm = inForm || at.Tag == "form"
	}
	switch {
	case words.BacksOut(wording):
		return -1
	case e.Attrs["type"] == "submit" || inForm && e.Tag == "button" && e.Attrs["type"] == "":
		return 1 + match.OneIf(words.GoesAhead(wording))
	}
	return match.OneIf(words.GoesAhead(slices.Concat(wording, match.ClassWords(e.Attrs["class"]))))
}

// containerSupport is the diff's word on a container of e, for a selector that broke further out than its last part.
func (q inquiry) containerSupport(e *page.Element) (best support) {
	for _, change := range q.around {
		if inner, ok := change.Unwrapped(); ok && best.strength == 0 {
			best = supportFor([]fediff.Change{inner}, q.units, e)
		}
	}
	for at := e.Up; at != nil && e.Depth-at.Depth <= 4 && best.strength == 0; at = at.Up {
		best = supportFor(q.around, q.units, at)
	}
	return best
}

func (q inquiry) isLabel(e *page.Element) bool {
	return len(e.Text) < 100 && slices.ContainsFunc(q.units.Members(e), func(member *page.Element) bool { return member.Tag == "label" })
}

func (q inquiry) overlaps(a, b guess) bool {
	one, other := a.targets[0], b.targets[0]
	return q.units.Together(one, other) || (a.shows && b.shows || a.Element.Holds(b.Element) && a.total > b.total+0.02) && (one.Holds(other) || other.Holds(one))
}

// resolve follows the rest of the chain from a guess, which stands for all its like where the chain wants a list.
func (q inquiry) resolve(g guess, rest locator.Locator, last, leading bool) guess {
	g.scope = []*page.Element{g.Element}
	if last && (q.Call.TakesList() || len(rest) > 0) || len(rest) > 0 && rest[0].Narrows() {
		g.scope = slices.DeleteFunc(slices.Clone(q.pool()), func(e *page.Element) bool { return e != g.Element && !q.alike(g, e) })
	}
	if len(rest) > 0 && rest[0].Method == locator.Or {
		rest = nil
	}
	if g.targets, _ = q.Page.FindIn(g.scope, rest); len(g.targets) == 0 && !last && leading {
		g.targets, g.strained = q.followLoosely(g.scope, rest)
	}
	switch {
	case !q.Call.TakesList() && len(g.targets) > 1:
		g.targets = nil
	case q.Call.TakesList() && !q.Call.Not && q.Call.Number != nil:
		g.total += 0.25*match.OneIf(len(g.targets) == int(*q.Call.Number)) - 0.15
	case q.Call.TakesList() && len(q.Call.Texts) > 0:
		g.total += 0.15*match.OneIf(len(g.targets) == len(q.Call.Texts)) - 0.1
	}
	switch {
	case len(g.targets) == 0:
	case !last:
		g.total += 0.15*match.OneIf(!g.strained) + 0.2*match.OneIf(q.shows(g.targets[0]))
	case !g.shows && g.Kind == 1 && q.intent.Tag != "" && q.shows(g.targets[0]):
		g.total += 0.35 // a row is as good as the cell in it that has the text
	}
	return g
}

// alike reports whether an element belongs in one list with a guess.
func (q inquiry) alike(g guess, e *page.Element) bool {
	like := g.Element
	if e.Tag != like.Tag || e.Depth != like.Depth || e.Look != like.Look || !e.Is(page.Visible) || e.Up.Tag != like.Up.Tag || firstClass(e) != firstClass(like) {
		return false
	}
	if g.diff.strength > 0 && len(q.changes) == 0 && q.containerSupport(e).strength == 0 {
		return false
	}
	return q.intent.Wording != "" || q.intent.Fit(q.units, e).Score > g.Score-0.1
}

// followLoosely follows links of which some are broken too, as a grid's cells lose their role along with the grid. It
// reports whether it had to guess at one that the diff says nothing about.
func (q inquiry) followLoosely(scope []*page.Element, links locator.Locator) (found []*page.Element, guessed bool) {
	const enough = 0.55
	for i, link := range links {
		if found, _ = q.Page.FindIn(scope, locator.Locator{link}); len(found) == 0 && !link.Narrows() {
			intent, best := match.ReadIntent(link, ""), enough
			changes := q.Diff.Changes(append([]string{intent.Wording}, intent.Exact...)...)
			below, _ := q.Page.FindIn(scope, locator.Locator{locator.Select("*")})
			for _, e := range below {
				if i == len(links)-1 && !eligible(q.Call)(e) {
					continue
				}
				fit := intent.Fit(q.units, e)
				if score := fit.Score + match.OneIf(fit.Kept || supportFor(changes, q.units, e).strength > 0); intent.Wording != "" && fit.Words < 1 {
					continue
				} else if score > best {
					best, found = score, []*page.Element{e}
				} else if score == best && !slices.ContainsFunc(found, func(other *page.Element) bool { return other.Holds(e) }) {
					found = append(found, e)
				}
			}
			guessed = guessed || best <= 1
		}
		scope = found
	}
	return found, guessed
}

func firstClass(e *page.Element) string {
	class, _, _ := strings.Cut(strings.TrimSpace(e.Attrs["class"]), " ")
	return class
}

var innerIcon = regexp.MustCompile(`[ >]+(i|svg|span|img)$`)

// withoutIcon returns what a selector for a click matches short of the icon at its end, if that is one control.
func (q inquiry) withoutIcon() []*page.Element {
	chain := slices.Clone(q.Chain)
	link := &chain[len(chain)-1]
	if q.at != len(chain)-1 || link.Method != locator.CSS || !q.Call.Points() || !innerIcon.MatchString(link.Arg.Value) {
		return nil
	}
	link.Arg.Value = innerIcon.ReplaceAllString(link.Arg.Value, "")
	if found, _ := q.Page.Find(chain); len(found) == 1 && found[0].Control() {
		return found
	}
	return nil
}

// loosened returns what the link matches once any wrapper may lie between its parts, or a container may have any class.
func (q inquiry) loosened() []*page.Element {
	link := q.Chain[q.at]
	if link.Method != locator.CSS || q.Find == nil {
		return nil
	}
	selector := link.Arg.Value
	for _, path := range match.WithoutClasses(link) {
		if found := q.Find(append(slices.Clone(q.Chain[:q.at]), locator.Select(path))); len(found) > 0 {
			return found
		}
	}
	if strings.HasPrefix(strings.TrimPrefix(selector, "xpath="), "//") {
		link.Arg.Value = strings.ReplaceAll(strings.ReplaceAll(selector, "//", "/"), "/", "//")
	} else if !strings.Contains(selector, ">>") {
		link.Arg.Value = strings.ReplaceAll(selector, ">", " ")
	}
	if link.Arg.Value == selector {
		return nil
	}
	return q.Find(append(slices.Clone(q.Chain[:q.at]), link))
}
