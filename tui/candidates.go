package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
)

// shownOrder lists a proposal's candidates by index. The choice that matters is between elements, so darn's other
// spellings for an element that is already listed come last.
func shownOrder(p *store.Proposal) []int {
	var first, spellings []int
	for i, c := range p.Candidates {
		sameElement := func(other store.Candidate) bool { return signalValues(other.Signals) == signalValues(c.Signals) }
		if c.Source == store.FromDarn && !c.Seconded && slices.ContainsFunc(p.Candidates[:i], sameElement) {
			spellings = append(spellings, i)
		} else {
			first = append(first, i)
		}
	}
	return append(first, spellings...)
}

// cycle highlights the next candidate, or the previous one.
func (v *breaksView) cycle(p *store.Proposal, by int) {
	order := shownOrder(p)
	at := slices.Index(order, v.candidate(p))
	v.highlight = p.Candidates[order[(at+by+len(order))%len(order)]].Locator
	v.scroll.Reset()
}

// candidates is the section of proposed selectors. It leaves out the first ones if the highlighted one would otherwise
// end below room lines, and so out of sight of its signals.
func (v *breaksView) candidates(p *store.Proposal, index, width, room int) []string {
	title, order := "Proposed selectors", shownOrder(p)
	at := slices.Index(order, index)
	if len(order) > 1 {
		title += fmt.Sprintf(" %d/%d ←→", at+1, len(order))
	}
	if len(order)+len(p.Unchecked) == 0 {
		return v.section(title, width, layout.Wrap(v.st.Dim, "None. Press i to look at the live page, or b to mark a regression.", width))
	}
	var entries [][]string
	for n, i := range order {
		c := p.Candidates[i]
		lead, ink := "  ", v.st.Text
		if i == index {
			lead, ink = v.st.Title("▸ "), v.st.Code
		}
		lines := append(layout.Hang(lead, ink, foldChain(changedPart(c.Locator, p.Locator), width-2), width), "  "+v.facts(c, i == p.Chosen && len(order) > 1))
		told := slices.IndexFunc(order[:n], func(earlier int) bool { return slices.Equal(p.Candidates[earlier].Objections, c.Objections) })
		if told >= 0 && i != index && len(c.Objections) > 0 {
			lines = append(lines, v.st.Warn(fmt.Sprintf("  ! as for selector %d", told+1)))
			c.Objections = nil
		}
		for _, objection := range c.Objections {
			lines = append(lines, layout.Hang(v.st.Warn("  ! "), v.st.Warn, objection, width)...)
		}
		entries = append(entries, lines)
	}
	for _, text := range p.Unchecked {
		entries = append(entries, append(layout.Hang("  ", v.st.Dim, foldChain(changedPart(text, p.Locator), width-2), width),
			"  "+v.st.Accent(string(store.FromModel))+v.st.Dim(" · ")+v.busy("to be tried on the live page")))
	}
	from := 0
	for from < at && len(slices.Concat(entries[from:at+1]...)) >= room {
		from++
	}
	return v.section(title, width, slices.Concat(entries[from:]...))
}

func (v *breaksView) facts(candidate store.Candidate, chosen bool) string {
	matches := v.st.Good
	if candidate.Matches != 1 {
		matches = v.st.Warn
	}
	source := string(candidate.Source)
	if candidate.Seconded {
		source += "+" + string(store.FromModel)
	}
	facts := []string{v.st.Accent(source), matches(plain.Count(candidate.Matches, "match")),
		v.st.Dim(fmt.Sprintf("%.0f%%", 100*candidate.Confidence))}
	if chosen {
		facts = append(facts, v.st.Dim("chosen"))
	}
	return strings.Join(facts, v.st.Dim(" · "))
}
