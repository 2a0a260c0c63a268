// Package address writes the locator for an element: the first, in the suite's order of preference, that finds exactly
// that element, changes only the broken link and can be written into the source.
package address

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/verdict"
	"github.com/darn-dev/darn/triage/words"
)

const (
	alternatives = 3  // kept for a person to choose from
	askedLive    = 48 // options that only Playwright can judge, for one link
	mostLinks    = 3  // broken in one chain
)

// Source plans edits.
type Source interface {
	Plan(use locator.Locator, from, to int, with locator.Locator) (*source.Rewrite, error)
	Parameters(link locator.Link) []string
}

// Request asks for a chain that finds a finding's targets.
type Request struct {
	verdict.Scene
	Finding verdict.Finding
	Source  Source
	Prefer  []string
	// KeepKind puts the old link's own kind of call first, as the smallest change.
	KeepKind bool
	// Live returns what Playwright says that chains match.
	Live func(chains ...locator.Locator) [][]*page.Element
	// Admit can refuse a choice, such as one that would break another use of the same definition.
	Admit func(Choice) bool
}

// Choice replaces the links From..To of Use.
type Choice struct {
	Use        locator.Locator
	From, To   int
	With       locator.Locator
	Rewrite    *source.Rewrite
	OnBaseline *bool
	rank       float64
}

// Chain is the whole chain after the change.
func (c Choice) Chain() locator.Locator {
	with := slices.Clone(c.With)
	for i := range with {
		with[i].Stack, with[i].Inline = c.Use[c.From].Stack, c.Use[c.From].Inline
	}
	return c.Use.Splice(c.From, c.To, with)
}

// Solve returns, for each broken link, its choices, best first. When there are locators for the element but none can be
// written safely, it returns them without a Rewrite, and the reason.
func Solve(r Request) ([][]Choice, error) {
	var solved [][]Choice
	for range mostLinks {
		s := search{Request: r, units: match.NewUnits(r.Page)}
		choices, whole, err := s.run()
		if n := len(solved); n > 0 && len(choices) > 0 && choices[0].From < solved[n-1][0].From+len(solved[n-1][0].With) {
			return nil, errNoLocator // it would mend what it has just written
		}
		if len(choices) == 0 {
			return s.unwritten(), cmp.Or(err, errNoLocator)
		}
		if solved = append(solved, choices); whole {
			return solved, nil
		}
		r.Chain = choices[0].Chain()
		r.Matches = r.Live(Prefixes(r.Chain)...)
		r.Finding.Scope = nil
	}
	return nil, errNoLocator
}

var errNoLocator = errors.New("no stable locator finds exactly that element")

// Prefixes returns a chain up to each of its links. Those that end outside its last frame stand for nothing.
func Prefixes(chain locator.Locator) []locator.Locator {
	all := make([]locator.Locator, len(chain))
	for i := range chain {
		all[i] = chain[:i+1]
		if i < probe.InFrame(chain) {
			all[i] = locator.Locator{locator.Select(":not(*)")}
		}
	}
	return all
}

type search struct {
	Request
	units   *match.Units
	refused []Choice
	why     error
}

func (s *search) unwritten() [][]Choice {
	if len(s.refused) == 0 {
		return nil
	}
	return [][]Choice{s.refused[:1]}
}

// covers reports whether each target lies in one of the elements, or is one.
func (s *search) covers(elements []*page.Element) bool {
	return !slices.ContainsFunc(s.Finding.Targets, func(t *page.Element) bool {
		return !slices.ContainsFunc(elements, func(e *page.Element) bool { return e.Holds(t) || s.units.Together(e, t) })
	})
}

// exactly reports whether the elements are the targets. A wrapper serves as well where only text or a click is at stake.
func (s *search) exactly(elements []*page.Element) bool {
	return slices.EqualFunc(elements, s.Finding.Targets, func(e, t *page.Element) bool { return slices.Contains(s.standIns(t), e) })
}

func (s *search) standIns(target *page.Element) []*page.Element {
	all := []*page.Element{target}
	clicks := s.Call.Points() && !s.Call.Toggles()
	if !clicks && !s.Call.ChecksText() && !s.Call.NeedsVisible() || s.Call.Enters() || s.Call.Toggles() || s.Call.Method == "selectOption" {
		return all
	}
	for _, e := range s.units.Members(target) {
		// A click lands in the middle, which in a much wider wrapper may miss the control.
		hits := !clicks || target.Holds(e) || e.Control() || e.Is(page.Pointer) || e.Box[2] < 2*target.Box[2] && e.Box[3] < 2*target.Box[3]
		hits = hits && (!clicks || e.Cover == 0) && !slices.Contains([]string{"banner", "navigation", "main", "contentinfo"}, e.Role)
		if e != target && e.Is(page.Visible) == target.Is(page.Visible) && hits && len(all) < 8 {
			all = append(all, e)
		}
	}
	return all
}

// run mends the first broken link. It reports whether that makes the chain whole.
func (s *search) run() (choices []Choice, whole bool, err error) {
	start, broken := probe.InFrame(s.Chain), len(s.Chain)-1
	for i := start; i < len(s.Chain); i++ {
		if !s.covers(s.Matches[i]) {
			broken = i
			break
		}
	}
	if s.Chain[broken].Method == locator.Filter && s.witness(s.Chain[broken]) != nil {
		if choices = s.try(broken, broken+1, true); len(choices) > 0 {
			return choices, true, nil
		}
		return s.try(broken, broken+1, false), false, s.why
	}
	from := broken
	for from > start && s.Chain[from].Narrows() {
		from--
	}
	end := from + 1
	for end < len(s.Chain) && s.Chain[end].Narrows() {
		end++
	}
	shown := slices.ContainsFunc(s.Matches[from], func(e *page.Element) bool { return e.Is(page.Visible) && len(s.Page.Below(e)) > 0 })
	if end < len(s.Chain) && shown && !s.covers(s.Matches[from]) {
		return nil, false, errors.New("it lies outside " + s.Chain[:end].String() + ", which is still on the page")
	}
	spans := [][2]int{{from, from + 1}}
	if s.Chain[end-1].Positional() || broken > from {
		spans = append(spans, [2]int{from, end})
	}
	if end < len(s.Chain) && len(s.Matches[from]) > 0 && !shown {
		spans = append(spans, [2]int{from, len(s.Chain)})
	}
	for _, span := range spans {
		choices = append(choices, s.try(span[0], span[1], true)...)
	}
	if len(choices) == 0 && slices.ContainsFunc(s.Chain[from+1:end], func(l locator.Link) bool { return s.witness(l) != nil }) {
		return s.try(from, from+1, false), false, s.why
	}
	if len(choices) == 0 && end < len(s.Chain) {
		// A scope that has lost its role or name may take the links after it along.
		if choices = s.try(from, len(s.Chain), true); len(choices) == 0 || s.keepsScope(from) {
			if partial := s.try(from, from+1, false); len(partial) > 0 || len(choices) == 0 {
				return partial, false, s.why
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(a.rank, b.rank) })
	return choices[:min(len(choices), alternatives)], true, s.why
}

// keepsScope reports whether a link still has a counterpart of its own kind, so that it is worth mending by itself.
func (s *search) keepsScope(link int) bool {
	l := s.Chain[link]
	return l.Method != locator.Role || l.Name == nil || s.Finding.Targets[0].Closest(l.Arg.Value) != nil && link+2 == len(s.Chain)
}

// try returns the choices for one span. Unless whole, they only have to lead towards the targets.
func (s *search) try(from, to int, whole bool) []Choice {
	scope := s.Page.Elements[:1]
	if from > probe.InFrame(s.Chain) {
		scope = s.Matches[from-1]
	}
	works := func(found []*page.Element) bool {
		return whole && s.exactly(found) || !whole && s.covers(found) && len(found) <= s.expectedCount(from)
	}
	var found []Choice
	asked, seen := 0, map[string]bool{}
	for _, o := range s.options(from, to) {
		c := Choice{Use: s.Chain, From: from, To: to, With: o.links, rank: o.rank}
		if len(found) >= alternatives || asked >= askedLive {
			break
		}
		key, rest := o.links.String(), s.Chain[to:]
		if !whole {
			rest = nil
		}
		if seen[key] || key == s.Chain[from:to].String() {
			continue
		}
		seen[key] = true
		own, known := s.Page.FindIn(scope, o.links)
		if known && (!s.covers(own) || len(rest) > 0 && !rest[0].Narrows() && len(own) > s.expectedCount(from)) {
			continue
		}
		if estimate, sure := s.Page.FindIn(own, rest); known && sure && !works(estimate) {
			continue
		}
		var err error
		if c.Rewrite, err = s.Source.Plan(s.Chain, from, to, o.links); err != nil && s.why != nil || err == nil && s.Admit != nil && !s.Admit(c) {
			continue
		}
		asked++
		if !works(s.Live(c.Chain()[:from+len(o.links)+len(rest)])[0]) {
			continue
		}
		if err != nil {
			s.why, s.refused = err, []Choice{c}
			continue
		}
		if c.OnBaseline = s.onBaseline(c); c.OnBaseline != nil && *c.OnBaseline {
			c.rank -= 0.6
		}
		found = append(found, c)
	}
	return found
}

// expectedCount is how many elements a link may match: as many as it did, with room for a list to differ a little.
func (s *search) expectedCount(link int) int {
	switch {
	case s.Before != nil && link < len(s.Before.Matches) && len(s.Before.Matches[link]) > 1:
		return 2 * len(s.Before.Matches[link])
	case link+1 < len(s.Chain) && s.Chain[link+1].Narrows():
		return len(s.Page.Elements)
	}
	return max(1, len(s.Finding.Scope))
}

func (s *search) onBaseline(c Choice) *bool {
	if s.Before == nil {
		return nil
	}
	found, known := s.Before.Page.Find(c.Chain())
	if !known {
		return nil
	}
	old := match.NewUnits(s.Before.Page)
	return new(slices.EqualFunc(found, s.Before.Found(), old.Together))
}

// options lists the replacements for a span, best first.
func (s *search) options(from, to int) []option {
	old := s.Chain[from]
	w := writer{Request: s.Request, old: old, hints: words.SplitName(old.Arg.Value)}
	for key := range old.Options {
		w.hints = append(w.hints, key)
	}
	w.anew = w.reconditioned()
	for _, link := range s.Chain[:from] {
		if condition := verdict.Condition(link); len(condition) == 1 && condition[0].Method == locator.ByText && len(condition[0].Arg.Value) > 2 {
			w.rowTexts = append(w.rowTexts, condition[0].Arg.Value)
		}
	}
	rest := s.Chain[to:]
	last := !rest.Descends()
	w.around = !last
	list := last && s.Call.TakesList() || len(rest) > 0 && rest[0].Narrows()
	var all []option
	if to == from+1 {
		for i, link := range w.anew {
			all = append(all, option{links: locator.Locator{link}, rank: -2*step + float64(i)/100})
		}
	}
	if old.Method == locator.Filter {
		return all
	}
	subjects := s.subjects(from, last)
	for i, e := range subjects {
		// Another container will do for the one that the link meant, but hardly for a row.
		detour := match.OneIf(!last && i > 0 && len(s.Finding.Scope) > 0) * (2 + 8*match.OneIf(match.Record(subjects[0]) == subjects[0]))
		detour += 12 * match.OneIf(!last && s.units.Together(e, s.Finding.Targets[0]) && s.wasWider(from))
		for _, o := range w.options(e) {
			o.rank += float64(i)*0.15 + detour*step + 2*match.OneIf(last && subjects[0].Control() && !e.Control())
			// A link for all the days of a month may not come to name one of them.
			if !last && match.ReadIntent(old, "").Wording == "" && s.units.Together(e, s.Finding.Targets[0]) && match.ReadIntent(o.links[len(o.links)-1], "").Wording != "" {
				o.rank += lastResort
			}
			// An index is worth losing, except where the test checks what comes first.
			if slices.ContainsFunc(s.Chain[from:to], locator.Link.Positional) {
				o.rank += 8*step*match.OneIf(!s.Call.Acts() && len(match.Series(cmp.Or(match.Record(e), e))) > 1) - 1
			}
			if (!list || !o.own || w.worded() && o.links[0].Method == old.Method) && s.keepsMeaning(w, o.links) {
				all = append(all, w.withFilters(o)...)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b option) int { return cmp.Compare(a.rank, b.rank) })
	return all
}

// wasWider reports whether on the baseline a link matched more than a wrapper of the step's element.
func (s *search) wasWider(link int) bool {
	if s.Finding.Pairing == nil || link >= len(s.Before.Matches) {
		return false
	}
	return !slices.ContainsFunc(s.Before.Matches[link], func(e *page.Element) bool { return s.Finding.Pairing.Old().Together(e, s.Finding.Was) })
}

func (w writer) worded() bool {
	return w.old.Name != nil || w.old.Method != locator.Role && w.old.Method != locator.CSS
}

// subjects returns the elements that the link could address, likeliest first.
func (s *search) subjects(link int, last bool) []*page.Element {
	target := s.Finding.Targets[0]
	if last {
		all := s.standIns(target)
		if s.Call.Points() {
			slices.SortStableFunc(all, func(a, b *page.Element) int { return cmp.Compare(match.OneIf(b.Control()), match.OneIf(a.Control())) })
		}
		return all
	}
	var all []*page.Element
	for at := target.Up; at != nil && at.Depth > 1; at = at.Up {
		all = append(all, at)
	}
	if s.Chain[link+1].Method == locator.ByText {
		all = append(all, target)
	}
	likeness := func(e *page.Element) float64 { return match.OneIf(slices.Contains(s.Finding.Scope, e)) }
	if pairing := s.Finding.Pairing; pairing != nil && link < len(s.Before.Matches) {
		was := slices.IndexFunc(s.Before.Matches[link], func(e *page.Element) bool { return e.Holds(s.Finding.Was) })
		if was >= 0 {
			likeness = func(e *page.Element) float64 { return pairing.Compare(s.Before.Matches[link][was], e).Score }
		}
	}
	slices.SortStableFunc(all, func(a, b *page.Element) int { return cmp.Compare(likeness(b), likeness(a)) })
	if len(all) > 0 && len(s.Finding.Scope) == 0 {
		s.Finding.Scope = all[:1]
	}
	return all[:min(len(all), 4)]
}

// keepsMeaning rules out a locator that would make the step's check hollow.
func (s *search) keepsMeaning(w writer, links locator.Locator) bool {
	text, old := strings.ToLower(links.String()), strings.ToLower(w.old.String())
	if lost := words.LostState(w.hints, words.SplitName(links.String())); lost != "" && !s.Call.Acts() && len(s.Finding.States) == 0 {
		// That a container is shown goes without saying where only what is on view will do.
		inside := !strings.Contains(strings.ToLower(w.old.Arg.Value[match.LastCompound(w.old.Arg.Value):]), lost) && w.old.Method == locator.CSS
		if !inside || !words.TellsOfShowing([]string{lost}) || !s.Call.NeedsVisible() && links[len(links)-1].Method != locator.Role {
			return false
		}
	}
	for _, state := range s.Finding.States {
		if !s.Call.Acts() && slices.Contains(match.Marks(w.old), state.Mark) && !words.KeepsState(words.SplitNumbered(links.String()), state.Words) {
			return false
		}
	}
	for _, link := range links {
		wording := strings.ToLower(match.ReadIntent(link, "").Wording)
		for _, expected := range s.Call.Texts {
			value := strings.ToLower(match.Wanted(locator.Text{Value: cmp.Or(expected.Pattern, expected.String), Regex: expected.Pattern != ""}))
			holds := wording != "" && (strings.Contains(wording, value) || strings.Contains(value, wording)) || strings.Contains(text, `="`+value+`"`)
			if value != "" && holds && (wording == "" || !strings.Contains(old, wording)) {
				return false
			}
		}
		if wording != "" && link.Method == locator.ByText && s.Call.ChecksText() && w.old.Method != locator.ByText {
			return false
		}
	}
	return true
}

// Best returns the best locator for an element on its own, or nil.
func Best(r Request, e *page.Element) locator.Locator {
	options := writer{Request: r, old: locator.By(locator.ByText, "element")}.options(e)
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.rank, b.rank) })
	frame := r.Chain[:probe.InFrame(r.Chain)]
	for _, o := range options {
		if found, _ := r.Page.Find(o.links); slices.Equal(found, []*page.Element{e}) {
			if chain := slices.Concat(frame, o.links); slices.Equal(r.Live(chain)[0], found) {
				return chain
			}
		}
	}
	return nil
}
