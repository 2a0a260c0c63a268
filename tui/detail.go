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
		add(v.pair(width, func(w int) []string { return v.candidates(p, index, w, height-len(lines)) },
			func(w int) []string { return v.liveSignals(p, index, w) }))
	}
	room := max(height-len(lines)-2, 10)
	if width >= 90 && p.Evidence.Screenshot != "" {
		add(v.pair(width, func(w int) []string { return v.changes(p, candidate, w) },
			func(w int) []string {
				picture := v.section("Screenshot", w, v.screenshot(p.Evidence.Screenshot, w, min(room, w/2)))
				return slices.Concat(picture, []string{""}, v.blockedTests(p, w))
			}))
	} else {
		add(v.changes(p, candidate, width))
		add(v.blockedTests(p, width))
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
	if text := slices.Index(signalNames[:], "text"); values[text] == now.Name && (before == nil || olds[text] == before.Name) {
		values[text], olds[text] = "", "" // the name has said it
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

// changes are the source diff, the frontend's hunk and the evidence.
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
	var evidence []string
	for _, fact := range evidenceFor(p, candidate) {
		evidence = append(evidence, layout.Hang(v.st.Dim("• "), v.st.Text, fact, width)...)
	}
	add("Evidence", evidence)
	return lines
}

func (v *breaksView) blockedTests(p *store.Proposal, width int) []string {
	var tests []string
	const mostTests = 20
	for _, test := range p.Tests[:min(len(p.Tests), mostTests)] {
		tests = append(tests, layout.Clip(v.st.Text(testTitle(test))+v.st.Dim("  "+testPlace(test)), width))
	}
	if more := len(p.Tests) - mostTests; more > 0 {
		tests = append(tests, v.st.Dim(fmt.Sprintf("and %d more", more)))
	}
	return v.section("Blocked tests", width, append(tests, layout.Hang(v.st.Dim("on "), v.st.Dim, p.URL, width)...))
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
