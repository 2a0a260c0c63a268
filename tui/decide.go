package tui

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
)

const nothingSelected = "No break is selected."

// focus is the selected proposal and its highlighted candidate. Without one they are empty, never nil.
func (v *breaksView) focus() (p *store.Proposal, index int, candidate store.Candidate) {
	if p = v.selected(); p == nil {
		p = &store.Proposal{}
	}
	if index = v.candidate(p); index >= 0 {
		candidate = p.Candidates[index]
	}
	return p, index, candidate
}

func (v *breaksView) decisions() []action {
	p, index, candidate := v.focus()
	onBreak := func(a action) action { return v.deciding(a).unless(p.ID == "", nothingSelected) }
	applying := func(a action) action {
		return onBreak(a).unless(index < 0, "There is no candidate. Type a locator with i, or edit the source with e.").
			unless(len(candidate.Edits) == 0, "darn cannot write this candidate into the source. Edit it with e.")
	}
	mark := func(key, help string, status store.Status, done string) action {
		return onBreak(on(key, help, func() { v.decide(triage.Decision{Proposals: []string{p.ID}, Status: status}, done) }))
	}
	cycle := func(keys, help string, by int) action {
		return on(keys, help, func() { v.cycle(p, by) }).unless(len(p.Candidates) < 2, "There is no other candidate.")
	}
	edit := onBreak(v.hostOnly(on("e", "edit the source", func() { v.editSource(p) })))
	inspect := onBreak(on("i", "type or pick a locator", func() { v.inspect(p) })).as("inspect")
	if p.Verdict != store.Rot {
		inspect = inspect.pinned()
	}
	if len(candidate.Edits) == 0 {
		edit = edit.as("edit")
	}
	proved, family := v.provedRot(), v.family(p)
	return []action{
		applying(on("a", "accept the candidate", func() { v.accept(p, candidate.Locator) })).as("accept"),
		edit,
		mark("r", "reject: leave the source", store.Rejected, "Rejected.").as("reject"),
		mark("b", "mark as a regression (bug)", store.MarkedRegression, "Marked as a regression.").as("bug"),
		v.deciding(on("A", "accept all proved rot", func() {
			v.decide(triage.Decision{Proposals: ids(proved), Status: store.Accepted}, "Accepted "+plain.Count(len(proved), "proved repair")+".")
		})).as(fmt.Sprintf("all %d proved", len(proved))).unless(len(proved) == 0, "No undecided repair is proved."),
		applying(on("F", "accept all like changes", func() { v.acceptFamily(p.Family, family) })).as(fmt.Sprintf("%d alike", len(family))).
			unless(len(family) < 2, "No other undecided break has a change like this one.").
			unless(index != p.Chosen, "The like changes follow the chosen candidate, not this one."),
		mark("s", "skip for now", store.Skipped, "Skipped."),
		v.deciding(on("u", "undo your last decision", v.undo)).as("undo").unless(!slices.Contains(v.state.CanUndo, v.Author), "You have no decision to undo."),
		cycle("l right", "next candidate", 1),
		cycle("h left", "previous candidate", -1),
		applying(on("c", "choose it, but decide later", func() {
			v.decide(triage.Decision{Proposals: []string{p.ID}, Status: store.Pending, Candidate: &index}, "Chose "+candidate.Locator+".")
		})),
		inspect,
	}
}

func ids(proposals []*store.Proposal) (all []string) {
	for _, p := range proposals {
		all = append(all, p.ID)
	}
	return all
}

func isProvedRot(p *store.Proposal) bool { return p.Verdict == store.Rot && p.Proof == store.Proved }

// provedRot leaves out doubtful breaks even when their test went green: that does not show that the element is the same.
// Like every key, it acts only on what the filter shows.
func (v *breaksView) provedRot() (found []*store.Proposal) {
	for _, p := range v.shown {
		if undecided(p) && isProvedRot(p) {
			found = append(found, p)
		}
	}
	return found
}

// family lists the undecided changes like p's. A likely bug or a failed proof is never swept along.
func (v *breaksView) family(p *store.Proposal) (found []*store.Proposal) {
	if p.Family == "" {
		return nil
	}
	for _, other := range v.shown {
		if other.Family == p.Family && undecided(other) && other.Verdict != store.Regression && other.Proof != store.Disproved &&
			other.Choice() != nil && len(other.Choice().Edits) > 0 {
			found = append(found, other)
		}
	}
	return found
}

func (v *breaksView) accept(p *store.Proposal, locator string) {
	accept := func() {
		// The state may have moved on while a question was open, so find again what the person saw.
		if now := v.byID[p.ID]; now != nil {
			for i, candidate := range now.Candidates {
				if candidate.Locator == locator {
					if p.Verdict != store.Rot {
						v.following = append(v.following, p.Tests...)
					}
					v.decide(triage.Decision{Proposals: []string{p.ID}, Status: store.Accepted, Candidate: &i}, "Accepted.")
					return
				}
			}
		}
		v.flash = v.st.Warn("That candidate is gone. Look again.")
	}
	if p.Verdict == store.Regression {
		v.confirm("This looks like a bug, and a repair would hide it. Accept anyway, as your override?", accept)
	} else {
		accept()
	}
}

func (v *breaksView) acceptFamily(name string, family []*store.Proposal) {
	doubtful := 0
	for _, p := range family {
		if p.Verdict != store.Rot {
			doubtful++
		}
	}
	text := fmt.Sprintf("Accept %s in %s", name, plain.Count(len(family), "place"))
	if doubtful > 0 {
		text += fmt.Sprintf(", %d of them doubtful", doubtful)
	}
	v.confirm(text+"?", func() {
		v.decide(triage.Decision{Proposals: ids(family), Status: store.Accepted}, "Accepted "+plain.Count(len(family), "like change")+".")
	})
}

// decide runs on the UI's goroutine, so that decisions keep their order and a quit cannot overtake one.
func (v *breaksView) decide(decision triage.Decision, done string) {
	if !v.Room.mayDecide(v.seat) { // the host may have changed their mind while a question was open
		return
	}
	decision.Author = v.Author
	if err := v.Engine.Decide(decision); err != nil {
		v.report("", err)
		return
	}
	v.refresh()
	hint := " Press u to undo."
	if p := v.selected(); (p == nil || !undecided(p)) && !v.next(undecided) && !v.filter.active() && v.Host != nil {
		hint = " All is decided: u to undo, p to " + v.finishWord() + "."
	}
	v.report(done+hint, nil)
}

// undo takes the cursor to what changed, so that the person sees what was undone.
func (v *breaksView) undo() {
	before := v.byID
	err := v.Engine.Undo(v.Author)
	v.refresh()
	v.next(func(p *store.Proposal) bool {
		was := before[p.ID]
		return was != nil && (was.Status != p.Status || was.Chosen != p.Chosen)
	})
	v.report("Undone.", err)
}

// editSource waits for the tree on a screen of its own, so that the editor never opens under keys meant for the list.
func (v *breaksView) editSource(p *store.Proposal) {
	site := p.Site
	if p.Kind == store.FailedStep && p.StepAt.File != "" {
		site = p.StepAt // where the expected value is
	}
	waiting := &reader{shell: v.shell, title: "Edit " + site.String(), lines: func(int, int) []string {
		return v.inTurn("The editor opens once nothing else uses the suite…")
	}}
	v.open(waiting)
	v.background(func() step {
		done, err := v.Host.Editing(site.File)
		if err != nil {
			return func() {
				v.dismiss(waiting)
				v.report("", err)
			}
		}
		done = sync.OnceValues(done)
		context.AfterFunc(v.ctx, func() { _, _ = done() }) // after a quit no step runs, and the session could not close
		finish := func(failed error) {
			v.background(func() step {
				changed, err := done()
				text := "Nothing has changed."
				if changed {
					text = "Saved. The tests that your changes reach run again."
				}
				return func() { v.report(text, errors.Join(failed, err)) }
			})
		}
		return func() {
			wanted := v.top() == waiting
			if v.dismiss(waiting); wanted {
				v.editFile(filepath.Join(v.state.Dir, filepath.FromSlash(site.File)), site.Line, finish)
			} else {
				finish(nil)
			}
		}
	})
}

func (v *breaksView) evidenceActions() []action {
	p, index, candidate := v.focus()
	onHost := func(a action) action { return v.hostOnly(a).unless(p.ID == "", nothingSelected) }
	shot, text := p.Evidence.Screenshot, p.Locator
	if index >= 0 {
		text = candidate.Locator
	}
	const noShot = "This break has no screenshot."
	open := onHost(on("o", "open the screenshot in full", func() { v.openOutside(shot) })).unless(shot == "", noShot)
	return []action{
		on("enter", "zoom the detail", func() { v.zoomed = !v.zoomed }).unless(p.ID == "", nothingSelected),
		on("v", "view the screenshot", func() {
			v.open(&reader{shell: v.shell, title: "Screenshot of " + p.URL, extra: []action{open.as("open in full")},
				lines: func(width, height int) (lines []string) {
					for _, line := range v.screenshot(shot, width, height) {
						lines = append(lines, layout.Gap((width-layout.Width(line))/2)+line)
					}
					return lines
				}})
		}).unless(shot == "", noShot),
		open,
		v.deciding(onHost(on("t", "open Playwright's trace", func() { v.trace(p) }))).as("trace"),
		v.deciding(onHost(on("R", "rerun the test headed", func() { v.rerunHeaded(p) }))),
		on("y", "copy the locator", func() { v.copy(text, text) }).unless(p.ID == "", nothingSelected),
	}
}
