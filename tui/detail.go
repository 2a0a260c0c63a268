package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/themes"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
)

// drawDetail shows the selected break: what broke and why, the candidates beside the live signals, then the evidence.
func (v *breaksView) drawDetail(area rect) []string {
	p, index, candidate := v.focus()
	if p.ID == "" {
		return layout.Pane{}.Draw(v.st, area.w, area.h)
	}
	width, height := area.inner()
	roomy := height >= 24 || index < 0
	var lines []string
	add := func(section []string) {
		if len(section) > 0 && len(lines) > 0 && (roomy || len(lines) >= height) {
			lines = append(lines, "")
		}
		lines = append(lines, section...)
	}
	add(v.verdict(p, width))
	// Beside a candidate, the live signals say the same and more.
	if p.Expected+p.Observed != "" && (index < 0 || p.Before == nil && p.Verdict != store.Rot) {
		add(v.pair(width, func(w int) []string { return v.section("Expected", w, layout.Wrap(v.st.Text, p.Expected, w)) },
			func(w int) []string { return v.section("Observed", w, layout.Wrap(v.st.Warn, p.Observed, w)) }))
	}
	if p.Kind != store.FailedStep || p.Before != nil {
		var from, to, all int
		pair := v.pair(width, func(w int) (list []string) {
			list, from, to = v.candidates(p, index, w)
			return list
		}, func(w int) []string { return v.liveSignals(p, index, w) })
		add(pair)
		if all = len(lines) - len(pair); v.reveal {
			v.scroll.Reveal(all+from-1, all+to)
		}
	}
	v.reveal = false
	room := max(height-len(lines)-2, 10)
	if width >= 90 && p.Evidence.Screenshot != "" {
		add(v.pair(width, func(w int) []string { return v.changes(p, candidate, w) },
			func(w int) []string {
				return v.section("Screenshot", w, v.screenshot(p.Evidence.Screenshot, w, min(room, w/2)))
			}))
	} else {
		add(v.changes(p, candidate, width))
		if p.Evidence.Screenshot != "" {
			add(v.section("Screenshot", width, v.screenshot(p.Evidence.Screenshot, width, height-1)))
		}
	}
	title := v.st.Bold(p.Site.String())
	if p.Step != "" {
		title += v.st.Dim(" · " + p.Step)
	}
	pane := layout.Pane{Title: title, Note: v.st.Dim("blocks " + plain.Count(len(p.Tests), "test")), Lines: lines, Focused: v.zoomed}
	return v.scrolled(area, pane, &v.scroll, "J/K scroll · enter zoom")
}

// pair puts two sections side by side, or one below the other where there is no room.
func (s *shell) pair(width int, left, right func(width int) []string) []string {
	if width < 70 {
		return slices.Concat(left(width), right(width))
	}
	leftWidth := (width - 2) * 55 / 100
	return layout.Beside(left(leftWidth), leftWidth, "  ", right(width-2-leftWidth))
}

func (s *shell) section(title string, width int, lines []string) []string {
	return append([]string{layout.Heading(s.st, title, width)}, lines...)
}

func (v *breaksView) verdict(p *store.Proposal, width int) []string {
	var lines []string
	// On a small screen the list, right above, already shows a locator that is short enough.
	if v.zoomed || v.width >= wideWidth || layout.Width(p.Locator) > width-28 {
		lines = layout.Wrap(v.st.Code, foldChain(p.Locator, width), width)
	}
	lead := v.st.Warn("Doubtful: ")
	switch p.Verdict {
	case store.Rot:
		lead = v.st.Good("Rot: ")
	case store.Regression:
		lead = v.st.Bad("Likely bug: ")
	}
	lines = append(lines, layout.Hang(lead, v.st.Text, p.Reason, width)...)
	if now := standingOf(p); now.decided {
		text := strings.ToUpper(now.word[:1]) + now.word[1:] + " · by " + cmp.Or(p.Author, "darn")
		if p.Override {
			text += ", overriding darn"
		}
		lines = append(lines, layout.Wrap(now.tone.ink(v.st), text, width)...)
	}
	lines = append(lines, layout.Hang(v.st.Dim("Proof: "), v.st.Text, p.ProofNote, width)...)
	lines = append(lines, layout.Hang(v.st.Dim("Model: "), v.st.Text, p.ModelNote, width)...)
	if p.Asking {
		lines = append(lines, v.st.Dim("Model: ")+v.busy("asking…"))
	}
	return append(lines, layout.Hang(v.st.Warn("Also in checks of absence: "), v.st.Text, strings.Join(p.Suspects, ", "), width)...)
}

// candidates returns the section, and the lines from..to that the highlighted one takes in it.
func (v *breaksView) candidates(p *store.Proposal, index, width int) (lines []string, from, to int) {
	title := "Proposed selectors"
	if len(p.Candidates) > 1 {
		title += fmt.Sprintf(" %d/%d ←→", index+1, len(p.Candidates))
	}
	lines = v.section(title, width, nil)
	if len(p.Candidates)+len(p.Unchecked) == 0 {
		return append(lines, layout.Wrap(v.st.Dim, "None. Press i to look at the live page, or b to mark a regression.", width)...), 0, 0
	}
	for i, candidate := range p.Candidates {
		lead, ink := "  ", v.st.Text
		if i == index {
			lead, ink, from = v.st.Title("▸ "), v.st.Code, len(lines)
		}
		lines = append(lines, layout.Hang(lead, ink, foldChain(changedPart(candidate.Locator, p.Locator), width-2), width)...)
		lines = append(lines, "  "+v.facts(candidate, i == p.Chosen && len(p.Candidates) > 1))
		for _, objection := range candidate.Objections {
			lines = append(lines, layout.Hang(v.st.Warn("  ! "), v.st.Warn, objection, width)...)
		}
		if i == index {
			to = len(lines)
		}
	}
	for _, text := range p.Unchecked {
		lines = append(lines, layout.Hang("  ", v.st.Dim, foldChain(changedPart(text, p.Locator), width-2), width)...)
		lines = append(lines, "  "+v.st.Accent(string(store.FromModel))+v.st.Dim(" · ")+v.busy("to be tried on the live page"))
	}
	return lines, from, to
}

func (v *breaksView) facts(candidate store.Candidate, chosen bool) string {
	matches := v.st.Good
	if candidate.Matches != 1 {
		matches = v.st.Warn
	}
	source := string(candidate.Source)
	if candidate.Seconded {
		source += " and " + string(store.FromModel)
	}
	facts := []string{v.st.Accent(source), matches(plain.Count(candidate.Matches, "match")),
		v.st.Dim(fmt.Sprintf("%.0f%%", 100*candidate.Confidence))}
	if chosen {
		facts = append(facts, v.st.Dim("chosen"))
	}
	return strings.Join(facts, v.st.Dim(" · "))
}

func (v *breaksView) liveSignals(p *store.Proposal, index, width int) []string {
	switch {
	case index >= 0 && p.Before != nil:
		return v.section("Live signals: old → new", width, signalLines(v.st, p.Before, p.Candidates[index].Signals, width))
	case index >= 0:
		return v.section("Live signals", width, signalLines(v.st, nil, p.Candidates[index].Signals, width))
	case p.Before != nil:
		return v.section("On the baseline", width, signalLines(v.st, nil, *p.Before, width))
	}
	return nil
}

var signalNames = [...]string{"role", "name", "label", "placeholder", "text", "alt", "title", "test id", "tag", "state", "within"}

func signalValues(s store.Signals) [len(signalNames)]string {
	return [...]string{s.Role, s.Name, s.Label, s.Placeholder, s.Text, s.Alt, s.Title, s.TestID, s.Tag,
		strings.Join(s.State, ", "), strings.Join(s.Surroundings, " ‹ ")}
}

// signalLines show a signal once if it is as on the baseline, and old beside new if it is not.
func signalLines(st *themes.Styles, before *store.Signals, now store.Signals, width int) (lines []string) {
	values := signalValues(now)
	olds := values
	if before != nil {
		olds = signalValues(*before)
	}
	labelWidth := len("test id ")
	if now.Placeholder != "" || before != nil && before.Placeholder != "" {
		labelWidth = len("placeholder ")
	}
	for i, name := range signalNames {
		label, old, value := layout.Fit(st.Dim(name), labelWidth), olds[i], values[i]
		if old == value {
			lines = append(lines, layout.Hang(label, st.Text, value, width)...)
			continue
		}
		old, value = cmp.Or(old, "(none)"), cmp.Or(value, "(none)")
		if line := label + st.Dim(old+" → ") + st.Warn(value); layout.Width(line) <= width {
			lines = append(lines, line)
		} else {
			lines = append(lines, layout.Hang(label, st.Dim, old, width)...)
			lines = append(lines, layout.Hang(layout.Gap(labelWidth-2)+st.Dim("→ "), st.Warn, value, width)...)
		}
	}
	return lines
}

// EditDiff writes edits as the lines of a diff, each under its place.
func EditDiff(edits []store.Edit) string {
	var diff strings.Builder
	for _, edit := range edits {
		fmt.Fprintf(&diff, "%s:%d\n", edit.File, max(edit.Line, 1))
		for line := range strings.Lines(edit.Old) {
			diff.WriteString("-" + strings.TrimRight(line, "\r\n") + "\n")
		}
		for line := range strings.Lines(edit.New) {
			diff.WriteString("+" + strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	return diff.String()
}

// changes are the source diff, the frontend's hunk, the evidence and the blocked tests.
func (v *breaksView) changes(p *store.Proposal, candidate store.Candidate, width int) (lines []string) {
	add := func(title string, body []string) {
		if len(body) == 0 {
			return
		}
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, v.section(title, width, body)...)
	}
	add("Source diff", layout.Diff(v.st, EditDiff(candidate.Edits), width))
	if p.Hunk != nil {
		add("Frontend change", append(layout.Wrap(v.st.Dim, fmt.Sprintf("%s:%d", p.Hunk.File, p.Hunk.Line), width), layout.Diff(v.st, p.Hunk.Text, width)...))
	}
	var evidence, tests []string
	for _, fact := range evidenceFor(p, candidate) {
		evidence = append(evidence, layout.Hang(v.st.Dim("• "), v.st.Text, fact, width)...)
	}
	add("Evidence", evidence)
	const mostTests = 20
	for _, test := range p.Tests[:min(len(p.Tests), mostTests)] {
		tests = append(tests, v.st.Text(testTitle(test))+v.st.Dim("  "+testPlace(test)))
	}
	if more := len(p.Tests) - mostTests; more > 0 {
		tests = append(tests, v.st.Dim(fmt.Sprintf("and %d more", more)))
	}
	add("Blocked tests", append(tests, layout.Hang(v.st.Dim("on "), v.st.Dim, p.URL, width)...))
	return lines
}

func evidenceFor(p *store.Proposal, candidate store.Candidate) []string {
	facts := slices.Clone(candidate.Evidence)
	switch {
	case candidate.Bridged:
		facts = append(facts, "it is bridged, so it works before and after the frontend change")
	case candidate.OnBaseline != nil && *candidate.OnBaseline:
		facts = append(facts, "the locator also works on the baseline")
	case candidate.OnBaseline != nil:
		facts = append(facts, "the locator does not work on the baseline")
	}
	if p.Family != "" {
		facts = append(facts, "kind of change: "+p.Family)
	}
	return facts
}
