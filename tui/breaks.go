package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
)

// breaksView is the main screen: the broken locators, and the evidence for the selected one.
type breaksView struct {
	*console
	*filter
	shown  []*store.Proposal
	cursor layout.Cursor
	scroll layout.Scroll
	zoomed bool
	// highlight is this viewer's candidate in the selected proposal. It is kept as text, as the model's answer
	// may reorder the candidates while the person reads.
	highlight string
	// following are the tests that this viewer has let go on, by accepting a candidate that darn would not.
	following []store.TestRef
}

func newBreaksView(c *console) *breaksView {
	v := &breaksView{console: c}
	v.filter = newFilter(v.narrow)
	return v
}

// standing is how a proposal is doing, in a word and a glyph.
type standing struct {
	word    string
	tone    Tone
	decided bool
}

func standingOf(p *store.Proposal) standing {
	switch {
	case p.Status == store.Accepted && p.Proof == store.Disproved:
		return standing{"accepted, proof failed", Bad, true}
	case p.Status == store.Accepted && p.Proof != store.Proved && p.ProofNote == "":
		return standing{"accepted, proving", Good, true}
	case p.Status == store.Accepted && p.Proof != store.Proved:
		return standing{"accepted, unproved", Warn, true}
	case p.Status == store.Accepted:
		return standing{"accepted", Good, true}
	case p.Status == store.MarkedRegression:
		return standing{"marked regression", Bad, true}
	case p.Status == store.Rejected, p.Status == store.Skipped:
		return standing{string(p.Status), Neutral, true}
	case p.Verdict == store.Regression:
		return standing{"likely bug", Bad, false}
	case p.Proof == store.Disproved:
		return standing{"proof failed", Warn, false}
	case p.Verdict != store.Rot:
		return standing{"doubtful", Warn, false}
	case p.Proof != store.Unproved:
		return standing{"rot, " + string(p.Proof), Good, false}
	}
	return standing{"rot", Good, false}
}

// legend explains the marks of the list, below the keys.
func (v *breaksView) legend(width int) (lines []string) {
	for _, mark := range [][2]string{
		{v.st.Good("○ rot         "), "The same element under another address. It is proved once its test passes with the edit in plain Playwright."},
		{v.st.Warn("? doubtful    "), "There is too little evidence. Accepting lets the test go on."},
		{v.st.Bad("! likely bug  "), "The element is gone, or its page is wrong. A repair would hide that."},
		{v.st.Good("✓ accepted    "), "Only what you accept, and darn proves, is published."},
	} {
		lines = append(lines, layout.Hang(mark[0], v.st.Text, mark[1], width)...)
	}
	return v.section("Marks", width, lines)
}

// advice says what there is to do, for someone who has read no manual.
func (v *breaksView) advice() string {
	if len(v.shown) == 0 || v.filter.active() || v.deciding(action{}).off != "" {
		return ""
	}
	proved, open := len(v.provedRot()), 0
	for _, p := range v.shown {
		if undecided(p) {
			open++
		}
	}
	var parts []string
	if proved > 0 {
		parts = append(parts, v.hint("A", "accepts "+plain.Count(proved, "proved repair")+"."))
	}
	switch {
	case v.running():
	case open > proved:
		parts = append(parts, v.st.Dim(plain.Count(open-proved, "break")+" for you to judge:")+" "+v.hint("n", "goes to the next."))
	case open == 0 && v.Host != nil:
		parts = append(parts, v.st.Dim("All is decided:")+" "+v.hint("p", "shows what there is to "+v.finishWord()+"."))
	}
	return strings.Join(parts, "  ")
}

func (v *breaksView) selected() *store.Proposal {
	if len(v.shown) == 0 {
		return nil
	}
	return v.shown[v.cursor.Index]
}

// narrow applies the filter to the latest state, and keeps the cursor on its proposal.
func (v *breaksView) narrow() {
	was := v.selected()
	v.shown = make([]*store.Proposal, 0, len(v.state.Proposals))
	for i := range v.state.Proposals {
		if p := &v.state.Proposals[i]; !v.filter.active() || v.matches(searchable(p)...) {
			v.shown = append(v.shown, p)
		}
	}
	if i := slices.IndexFunc(v.shown, func(p *store.Proposal) bool { return was != nil && p.ID == was.ID }); i >= 0 {
		v.cursor.Index = i
		return
	}
	v.cursor.Move(0, len(v.shown))
	v.arrive()
}

// followChain shows the next break of a test that has been let go on. It never takes the cursor off an undecided break, as
// the next key may be meant for that one.
func (v *breaksView) followChain(known map[string]*store.Proposal) {
	for _, test := range v.following {
		at := slices.IndexFunc(v.shown, func(p *store.Proposal) bool {
			return known[p.ID] == nil && slices.ContainsFunc(p.Tests, func(other store.TestRef) bool { return other.Key() == test.Key() })
		})
		if at < 0 {
			continue
		}
		v.following = nil
		v.flash = v.st.Accent(fmt.Sprintf("“%s” goes on, to a break at %s.", test.Title, v.shown[at].Site))
		if !undecided(v.selected()) {
			v.move(at - v.cursor.Index)
		}
		return
	}
}

func searchable(p *store.Proposal) []string {
	texts := []string{p.Locator, p.Site.File, standingOf(p).word, p.Family, p.Author}
	for _, test := range p.Tests {
		texts = append(texts, test.Title, test.File)
	}
	return texts
}

func (v *breaksView) arrive() {
	v.highlight = ""
	v.scroll.Reset()
}

func (v *breaksView) move(by int) {
	was := v.cursor.Index
	if v.cursor.Move(by, len(v.shown)); v.cursor.Index != was {
		v.arrive()
	}
}

// next moves to the next proposal that is wanted, going round, and reports whether there is one.
func (v *breaksView) next(wanted func(*store.Proposal) bool) bool {
	for by := 1; by <= len(v.shown); by++ {
		if i := (v.cursor.Index + by) % len(v.shown); wanted(v.shown[i]) {
			v.move(i - v.cursor.Index)
			return true
		}
	}
	return false
}

func undecided(p *store.Proposal) bool { return !standingOf(p).decided }

// goTo selects the first undecided of some proposals, or else the first.
func (v *breaksView) goTo(ids []string) {
	v.field.Reset()
	v.narrow()
	open := slices.IndexFunc(ids, func(id string) bool { return v.byID[id] != nil && undecided(v.byID[id]) })
	v.next(func(p *store.Proposal) bool { return p.ID == ids[max(open, 0)] })
}

// candidate is the index of the highlighted candidate, or -1.
func (v *breaksView) candidate(p *store.Proposal) int {
	if i := slices.IndexFunc(p.Candidates, func(c store.Candidate) bool { return c.Locator == v.highlight }); i >= 0 {
		return i
	}
	if p.Choice() == nil {
		return min(len(p.Candidates), 1) - 1
	}
	return p.Chosen
}

func (v *breaksView) actions() []action {
	all := v.decisions()
	all = append(all, v.evidenceActions()...)
	all = append(all, on("n", "next break to judge", func() {
		// What A would accept can wait until the rest has been seen.
		if !v.next(func(p *store.Proposal) bool { return undecided(p) && !isProvedRot(p) }) && !v.next(undecided) {
			v.flash = v.st.Dim("Nothing here is undecided.")
		}
	}))
	all = append(append(all, moves(v.move, v.cursor.Page())...), detailKeys(&v.scroll)...)
	if v.zoomed {
		all = append(all, on("esc", "show the list again", func() { v.zoomed = false }).as("list"))
	}
	return v.around(all, v.move)
}

func (v *breaksView) draw(area rect) []string {
	switch {
	case len(v.state.Proposals) == 0:
		return v.drawWaiting(area)
	case v.zoomed && !v.editing:
		return v.drawDetail(area)
	case area.w >= wideWidth:
		left, right := area.splitLeft(min(max(area.w*8/25, 44), 64))
		top, bottom := left.splitTop(left.h - min(len(v.state.Tests)+2, left.h*2/5))
		tests := layout.Pane{Title: v.st.Bold("Tests"), Note: v.testTally(), Lines: v.testLines(bottom.inner())}
		side := append(v.drawList(top, ""), tests.Draw(v.st, bottom.w, bottom.h)...)
		return layout.Beside(side, left.w, "", v.drawDetail(right))
	}
	top, bottom := area.splitTop(min(max(len(v.shown), 1)+2, max(area.h*3/10, 3)))
	return append(v.drawList(top, v.st.Dim(" · ")+v.testTally()), v.drawDetail(bottom)...)
}

// drawWaiting fills the screen until the first break is found.
func (v *breaksView) drawWaiting(area rect) []string {
	width, height := area.inner()
	var lines []string
	switch {
	case v.running():
		lines = []string{v.busy("Broken locators appear here, to be reviewed while other tests run."), ""}
	case v.state.Phase != triage.Stopped:
		lines = []string{v.st.Text("No broken locator was found."), ""}
	}
	if v.state.Err == nil && len(v.state.Tests) > 0 {
		for i, line := range v.testLines(min(width, 100), height/2) {
			lines = append(append(lines, line), layout.Hang("  ", v.st.Dim, v.state.Tests[i].Reason, width)...)
		}
		lines = append(lines, "")
	}
	lines = append(lines, v.messages(width, 6)...)
	return v.scrolled(area, layout.Pane{Title: v.st.Title("Breaks"), Note: v.testTally(), Lines: lines, Focused: true}, &v.scroll, "J/K")
}

func (v *breaksView) drawList(area rect, note string) []string {
	decided := 0
	for i := range v.state.Proposals {
		if !undecided(&v.state.Proposals[i]) {
			decided++
		}
	}
	pane := layout.Pane{Title: v.title(v.st, "Breaks", area.w-8), Focused: true}
	if !v.editing {
		pane.Note = v.st.Dim(fmt.Sprintf("%d of %d decided", decided, len(v.state.Proposals))) + note
	}
	if len(v.shown) == 0 {
		pane.Lines = []string{v.st.Dim("Nothing matches. Esc clears the filter.")}
	}
	rows := list{cursor: &v.cursor, count: len(v.shown), move: v.move, row: func(i, width int) string {
		stand := v.stand(v.shown[i], width)
		return layout.Spread(v.name(v.shown[i], width-layout.Width(stand)-1), stand, width)
	}}
	if v.width >= wideWidth { // the list is a narrow column there
		rows.row = func(i, width int) string { return v.name(v.shown[i], width) }
		rows.second = func(i, width int) string {
			return layout.Spread("  "+v.st.Dim(v.shown[i].Site.String()), v.stand(v.shown[i], width), width)
		}
	}
	return v.listed(area, pane, rows)
}

func (v *breaksView) name(p *store.Proposal, width int) string {
	now, text := standingOf(p), brokenPart(p, width-2)
	if now.decided {
		return now.tone.glyph(v.st) + " " + v.st.Dim(text)
	}
	// A tick or a cross is a person's word, so darn's own opinion looks different.
	return now.tone.ink(v.st)([...]string{Good: "○", Warn: "?", Bad: "!"}[now.tone]) + " " + v.st.Text(text)
}

func (v *breaksView) stand(p *store.Proposal, width int) string {
	now := standingOf(p)
	word := now.tone.ink(v.st)(now.word)
	if names := v.lookingAt(p.ID); names != "" {
		return layout.Clip(v.st.Accent(names), width/3) + " " + word
	}
	return word
}
