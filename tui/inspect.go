package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
)

const typingPause = 120 * time.Millisecond

// inspector holds a test at its break, for a person to type a locator or pick an element.
type inspector struct {
	*console
	proposal *store.Proposal
	held     context.Context
	release  context.CancelFunc

	live     triage.HeldPage // nil until the test has reached the break
	failure  error
	elements []triage.LiveElement
	cursor   layout.Cursor

	input     field
	edits     int // counts changes of the text, so that a late answer about an older one is dropped
	answered  int
	found     []triage.LiveElement
	problem   error
	proposing bool
}

func (c *console) inspect(p *store.Proposal) {
	v := &inspector{console: c, proposal: p, input: newField()}
	v.held, v.release = context.WithCancel(c.ctx)
	c.open(v)
	c.background(func() step {
		page, err := c.Engine.Hold(v.held, p.ID)
		if err != nil {
			return func() { v.failure = err }
		}
		context.AfterFunc(v.held, page.Close) // on Esc, quit or a dropped connection, even one that came first
		elements, err := page.Elements(v.held)
		return func() {
			v.live, v.elements, v.failure = page, elements, err
			if choice := p.Choice(); choice != nil {
				v.cursor.Index = max(slices.IndexFunc(elements, func(e triage.LiveElement) bool {
					return signalValues(e.Signals) == signalValues(choice.Signals)
				}), 0)
			}
			v.try()
		}
	})
}

func (v *inspector) close()       { v.release() }
func (v *inspector) typing() bool { return true }
func (v *inspector) text() string { return strings.TrimSpace(v.input.Value()) }

func (v *inspector) typed(key tea.KeyMsg) bool {
	switch key.Type {
	case tea.KeyEnter, tea.KeyEsc, tea.KeyTab, tea.KeyUp, tea.KeyDown, tea.KeyPgUp, tea.KeyPgDown:
		return false
	}
	if v.input.edit(key) {
		v.edits++
		edit := v.edits
		v.after(typingPause, func() {
			if edit == v.edits {
				v.try()
			}
		})
	}
	return true
}

func (v *inspector) try() {
	edit, text, page := v.edits, v.text(), v.live
	if text == "" {
		v.answered, v.found, v.problem = edit, nil, nil
	}
	if page == nil || text == "" || !v.Room.mayDecide(v.seat) {
		return
	}
	v.background(func() step {
		found, err := page.Try(v.held, text)
		return func() {
			if edit != v.edits {
				return
			}
			v.answered, v.found, v.problem = edit, found, err
			if i := slices.IndexFunc(v.elements, v.isMatch); i >= 0 {
				v.cursor.Index = i
			}
		}
	})
}

func (v *inspector) isMatch(element triage.LiveElement) bool {
	return slices.ContainsFunc(v.found, func(match triage.LiveElement) bool { return match.ID == element.ID })
}

func (v *inspector) move(by int) { v.cursor.Move(by, len(v.elements)) }

func (v *inspector) actions() []action {
	ready := func(a action) action {
		return v.deciding(a).unless(v.live == nil, "The page is not held.").unless(v.proposing, "Still checking the last one.")
	}
	pick := ready(on("tab", "write the element's best locator", v.pick)).as("use element").unless(len(v.elements) == 0, "The page has no elements.")
	enter := ready(on("enter", "add the locator as a candidate", v.propose)).as("propose")
	if v.text() == "" {
		pick.keys, enter = []string{"tab", "enter"}, enter.unless(true, "Type a locator first.")
	}
	return []action{
		pick, enter,
		on("↑↓ down", "next element", func() { v.move(1) }).as("elements"),
		on("up", "previous element", func() { v.move(-1) }),
		on("pgdown", "half a page down", func() { v.move(v.cursor.Page()) }),
		on("pgup", "half a page up", func() { v.move(-v.cursor.Page()) }),
	}
}

func (v *inspector) pick() {
	edit, element, page := v.edits, v.elements[v.cursor.Index].ID, v.live
	v.background(func() step {
		text, err := page.Best(v.held, element)
		return func() {
			if err != nil {
				v.report("", err)
			} else if edit == v.edits {
				v.input.SetValue(text)
				v.input.CursorEnd()
				v.edits++
				v.try()
			}
		}
	})
}

func (v *inspector) propose() {
	text, page := v.text(), v.live
	v.proposing = true
	v.background(func() step {
		index, err := page.Propose(v.held, text, v.Author)
		return func() {
			v.proposing = false
			if v.held.Err() != nil {
				return
			}
			if err != nil {
				v.report("", err)
				return
			}
			v.dismiss(v)
			v.refresh()
			if p := v.breaks.selected(); p != nil && p.ID == v.proposal.ID && index < len(p.Candidates) {
				v.breaks.highlight = p.Candidates[index].Locator
				v.breaks.scroll.Reset()
			}
			v.report("Added as a candidate. Press a to accept it.", nil)
		}
	})
}

func (v *inspector) draw(area rect) []string {
	top, rest := area.splitTop(4)
	width, _ := top.inner()
	lines := layout.Pane{
		Title: v.st.Title("Locator") + v.st.Dim(" in place of ") + v.st.Text(brokenPart(v.proposal, width-24)), Focused: true,
		Lines: []string{v.st.Dim("page.") + v.input.draw(v.st, width-5), v.outcome()},
	}.Draw(v.st, top.w, top.h)

	if v.live == nil || v.failure != nil {
		wait := layout.Pane{Title: v.st.Bold("Live page"), Lines: v.inTurn("Running the test up to this break…")}
		if v.failure != nil {
			wait.Lines = layout.Hang(v.st.Bad("✗ "), v.st.Bad, v.failure.Error(), width)
		}
		return append(lines, wait.Draw(v.st, rest.w, rest.h)...)
	}
	left, right := rest.splitLeft(rest.w * 11 / 20)
	tree := v.listed(left, layout.Pane{Title: v.st.Bold("Live page")}, list{cursor: &v.cursor, count: len(v.elements), move: v.move, row: v.row})
	return append(lines, layout.Beside(tree, left.w, "", v.drawSide(right))...)
}

func (v *inspector) row(i, width int) string {
	element, mark := v.elements[i], "  "
	if v.isMatch(element) {
		mark = v.st.Good("● ")
	}
	if i+1 < len(v.elements) && v.elements[i+1].Depth > element.Depth {
		element.Signals.Text = "" // the rows below it hold that
	}
	return mark + layout.Gap(min(2*element.Depth, width/4)) + v.describe(element.Signals)
}

func (v *inspector) outcome() string {
	switch {
	case v.proposing:
		return v.busy("Checking it…")
	case v.text() == "":
		return v.st.Dim("Type one, such as getByRole('button'), or pick an element with ↑↓ and tab.")
	case v.answered != v.edits || v.live == nil:
		return v.st.Dim("…")
	case v.problem != nil:
		return v.st.Warn(v.problem.Error())
	case len(v.found) == 1:
		return v.st.Good("✓ 1 match")
	}
	return v.st.Warn("! " + plain.Count(len(v.found), "match"))
}

func (v *inspector) describe(s store.Signals) string {
	line := v.st.Accent(cmp.Or(s.Role, s.Tag)) + " " + v.st.Text(cmp.Or(s.Name, s.Label, s.Placeholder, s.Text))
	if s.TestID != "" {
		line += v.st.Dim(" [" + s.TestID + "]")
	}
	return line
}

func (v *inspector) drawSide(area rect) []string {
	width, height := area.inner()
	pane := layout.Pane{Title: v.st.Bold("Live signals")}
	if len(v.elements) > 0 {
		pane.Lines = signalLines(v.st, nil, v.elements[v.cursor.Index].Signals, width)
	}
	if len(v.found) > 0 {
		pane.Lines = append(pane.Lines, "", layout.Heading(v.st, "Matches", width))
		for _, match := range v.found[:min(len(v.found), height)] {
			pane.Lines = append(pane.Lines, v.st.Good("● ")+v.describe(match.Signals)+v.st.Dim("  "+strings.Join(match.Signals.Surroundings, " ‹ ")))
		}
	}
	if before := v.proposal.Before; before != nil {
		pane.Lines = append(append(pane.Lines, ""), v.section("On the baseline", width, signalLines(v.st, nil, *before, width))...)
	}
	return pane.Draw(v.st, area.w, area.h)
}
