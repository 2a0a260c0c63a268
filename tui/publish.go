package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/themes"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
)

// publishView previews what will be posted, and posts it. Only the host can open it.
type publishView struct {
	*console
	stop   context.CancelFunc
	scroll layout.Scroll

	drafting bool
	seen     int    // the version of the state last compared with basis
	basis    string // the decisions that the texts describe
	texts    triage.Publication
	err      error

	preview    preview
	rendering  bool
	parts      []int // the lines at which the texts start, when they are one below the other
	part       int
	publishing bool
	links      *triage.Links // set once published
}

// preview is the Markdown as rendered for one size and theme.
type preview struct {
	of            previewKey
	body, comment []string
}

type previewKey struct {
	texts                   triage.Publication
	st                      *themes.Styles
	bodyWidth, commentWidth int
}

func (c *console) openPublish() {
	v := &publishView{console: c}
	v.redraft()
	c.open(v)
}

func (v *publishView) close() { v.stop() }

func (c *console) decisionsNow() string {
	var all strings.Builder
	for i := range c.state.Proposals {
		p := &c.state.Proposals[i]
		fmt.Fprintln(&all, p.ID, p.Status, p.Chosen)
	}
	return all.String()
}

func (v *publishView) redraft() {
	ctx, stop := context.WithCancel(v.ctx)
	v.drafting, v.stop, v.basis = true, stop, v.decisionsNow()
	v.background(func() step {
		defer stop()
		texts, err := v.Host.Draft(ctx)
		return func() { v.drafting, v.texts, v.err, v.seen = false, texts, err, 0 }
	})
}

// keepFresh drafts again if a guest has decided something since, so that what is posted is what was read.
func (v *publishView) keepFresh() (stale bool) {
	if v.drafting || v.publishing || v.links != nil || v.seen == v.version {
		return false
	}
	v.seen = v.version
	if stale = v.basis != v.decisionsNow(); stale {
		v.redraft()
	}
	return stale
}

func (v *publishView) actions() []action {
	if v.links != nil {
		address := cmp.Or(v.links.PullRequest, v.links.Comment)
		const noLink = "Nothing was posted."
		return []action{
			on("o", "open the link", func() { v.openOutside(address) }).as("open").unless(address == "", noLink),
			on("y", "copy the link", func() { v.copy("the link", address) }).as("copy link").unless(address == "", noLink),
		}
	}
	ready := func(a action) action {
		return a.unless(v.drafting, "The proofs are still running.").unless(v.publishing, "It is being published.").
			unless(v.err != nil, "There is no draft. Press ctrl+r to try again.")
	}
	edit := func(key, name, file, text string, set func(*triage.Publication, string)) action {
		return ready(on(key, "edit the "+name, func() {
			v.editText(file, text, func(edited string) func() error {
				set(&v.texts, edited)
				texts := v.texts
				return func() error { return v.Host.SaveDraft(texts) }
			})
		})).as(name).unless(strings.TrimSpace(text) == "", "There is no "+name+" to edit.")
	}
	return append([]action{
		ready(on("enter p", v.finishWord(), func() { v.confirm(v.plan(), v.publish) })).as(v.finishWord()),
		ready(on("tab", "go to the next text", v.nextPart)).as("next").unless(len(v.parts) < 2, "The texts are all in sight."),
		edit("e", "PR", "PULL_REQUEST.md", v.texts.Title+"\n\n"+v.texts.Body, func(p *triage.Publication, text string) {
			title, body, _ := strings.Cut(text, "\n")
			p.Title, p.Body = strings.TrimSpace(title), strings.TrimSpace(body)
		}).as("edit PR"),
		edit("c", "comment", "COMMENT.md", v.texts.Comment, func(p *triage.Publication, text string) { p.Comment = text }),
		edit("m", "commit", "COMMIT_EDITMSG", v.texts.Commit, func(p *triage.Publication, text string) { p.Commit = text }),
		on("ctrl+r", "draft again", v.redraft).unless(v.drafting || v.publishing, "Wait for it to finish."),
	}, moves(v.scroll.Move, v.scroll.Page())...)
}

func (v *publishView) nextPart() {
	v.part = (v.part + 1) % len(v.parts)
	v.scroll.Reset()
	v.scroll.Move(v.parts[v.part])
}

// plan says what confirming will do.
func (v *publishView) plan() string {
	if !v.state.CanPublish {
		return "Finish with the accepted, proved edits? Nothing is committed or posted."
	}
	var steps []string
	if v.texts.Commit != "" {
		steps = append(steps, "push the commit")
	}
	if v.texts.Title != "" {
		steps = append(steps, "post the draft PR")
	}
	if v.texts.Comment != "" {
		steps = append(steps, "comment on the frontend PR")
	}
	return "Publish now: " + cmp.Or(strings.Join(steps, ", "), "there is nothing to post") + "?"
}

func (v *publishView) publish() {
	if v.refresh(); v.drafting || v.keepFresh() {
		v.flash = v.st.Warn("A decision has changed, so nothing was published. Read the new text first.")
		return
	}
	v.publishing = true
	texts := v.texts
	v.background(func() step {
		links, err := v.Host.Publish(v.ctx, texts)
		return func() {
			v.publishing = false
			if err != nil {
				v.report("", fmt.Errorf("%w (nothing is lost; publishing again goes on from here)", err))
				return
			}
			v.links = &links
			v.refresh()
		}
	})
}

func (v *publishView) draw(area rect) []string {
	v.keepFresh()
	width, _ := area.inner()
	pane := layout.Pane{Title: v.st.Title("Preview"), Focused: true, Lines: append(v.tally(width), "")}
	switch {
	case v.links != nil:
		pane.Title, pane.Lines = v.st.Title("Done"), append(pane.Lines, v.result(width)...)
	case v.drafting:
		pane.Lines = append(pane.Lines, v.busy("Waiting for the proofs. Esc goes back; they run on."))
	case v.err != nil:
		pane.Lines = append(pane.Lines, layout.Hang(v.st.Bad("✗ "), v.st.Bad, v.err.Error(), width)...)
	default:
		pane.Lines = append(pane.Lines, v.drafted(width, len(pane.Lines))...)
	}
	if v.publishing {
		pane.Note = v.busy("publishing")
	}
	return v.scrolled(area, pane, &v.scroll, "j/k")
}

// tally warns of what will be left out.
func (v *publishView) tally(width int) []string {
	var repairs, unproved, bugs, open int
	for i := range v.state.Proposals {
		switch p := &v.state.Proposals[i]; {
		case p.Status == store.Accepted && p.Proof == store.Proved:
			repairs++
		case p.Status == store.Accepted:
			unproved++
		case p.Status == store.MarkedRegression, undecided(p) && p.Verdict == store.Regression:
			bugs++
		case undecided(p):
			open++
		}
	}
	lines := []string{v.st.Good("✓ " + plain.Count(repairs, "repair") + " accepted and proved")}
	if bugs > 0 {
		lines[0] += "   " + v.st.Bad("✗ "+plain.Count(bugs, "regression"))
	}
	if open > 0 {
		lines = append(lines, layout.Hang(v.st.Warn("? "), v.st.Warn, plain.Count(open, "undecided break")+" will not be repaired", width)...)
	}
	if unproved > 0 && !v.drafting {
		lines = append(lines, layout.Hang(v.st.Warn("? "), v.st.Warn, plain.Count(unproved, "accepted repair")+" could not be proved, and will be left out", width)...)
	}
	return lines
}

// drafted shows the texts, from line top of the pane on.
func (v *publishView) drafted(width, top int) []string {
	v.parts = []int{0}
	if v.texts == (triage.Publication{}) {
		var edits []store.Edit
		for i := range v.state.Proposals {
			if p := &v.state.Proposals[i]; p.Status == store.Accepted && p.Proof == store.Proved && p.Choice() != nil {
				edits = append(edits, p.Choice().Edits...)
			}
		}
		return v.section("Edits", width, layout.Diff(v.st, cmp.Or(EditDiff(edits), "None."), width))
	}
	key := previewKey{v.texts, v.st, width, width}
	if width >= wideWidth-4 && v.texts.Comment != "" && v.texts.Title != "" {
		key.bodyWidth = (width - 3) / 2
		key.commentWidth = width - 3 - key.bodyWidth
	}
	v.render(key)
	var left, right []string
	if v.texts.Commit != "" {
		left = append(v.section("Commit", key.bodyWidth, layout.Wrap(v.st.Text, v.texts.Commit, key.bodyWidth)), "")
	}
	if v.texts.Title != "" {
		v.parts = append(v.parts, top+len(left))
		left = slices.Concat(left, v.section("Draft pull request", key.bodyWidth, layout.Wrap(v.st.Title, v.texts.Title, key.bodyWidth)),
			[]string{""}, v.preview.body, []string{""})
	}
	if v.texts.Comment != "" {
		right = v.section("Comment on the frontend PR", key.commentWidth, v.preview.comment)
	}
	if key.bodyWidth == width {
		v.parts = append(v.parts, top+len(left))
		return append(left, right...)
	}
	v.parts = nil
	return layout.Beside(left, key.bodyWidth, "   ", right)
}

func (v *publishView) render(key previewKey) {
	if v.preview.of == key || v.rendering {
		return
	}
	v.rendering = true
	markdown := func(text string, width int) []string {
		lines, err := key.st.Markdown(text, width)
		if err != nil {
			return layout.Wrap(key.st.Text, text, width)
		}
		return lines
	}
	v.background(func() step {
		rendered := preview{key, markdown(key.texts.Body, key.bodyWidth), markdown(key.texts.Comment, key.commentWidth)}
		return func() { v.preview, v.rendering = rendered, false }
	})
}

func (v *publishView) result(width int) (lines []string) {
	if v.links.PullRequest != "" {
		lines = append(lines, v.st.Bold("Draft pull request"), v.link(v.links.PullRequest), "")
	}
	if v.links.Comment != "" {
		lines = append(lines, v.st.Bold("Comment on the frontend PR"), v.link(v.links.Comment), "")
	}
	if len(lines) == 0 {
		return layout.Wrap(v.st.Text, "Finished. Nothing was committed or posted. Press q to quit.", width)
	}
	return lines
}
