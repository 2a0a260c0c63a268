package tui

import (
	"context"
	"slices"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
)

// rerunView shows a test being run again for a person to look at. Leaving it stops the run, or the trace viewer.
type rerunView struct {
	*console
	title, doing string
	stop         context.CancelFunc

	address string // of the trace viewer
	outcome func(width int) []string
}

func (c *console) openRerun(title, doing string) (*rerunView, context.Context) {
	ctx, stop := context.WithCancel(c.ctx)
	v := &rerunView{console: c, title: title, doing: doing, stop: stop}
	c.open(v)
	return v, ctx
}

func (c *console) trace(p *store.Proposal) {
	v, ctx := c.openRerun("Trace of "+p.Site.String(), "Running the test with tracing on, and with the repairs so far…")
	served := make(chan string, 1)
	c.background(func() step {
		defer close(served)
		err := c.Host.Trace(ctx, p.ID, func(address string) { served <- address })
		return func() { v.fail(err) }
	})
	c.background(func() step {
		address := <-served
		return func() { v.address = address }
	})
}

func (c *console) rerunHeaded(p *store.Proposal) {
	v, ctx := c.openRerun("Headed run of "+p.Site.String(), "Running the test in a browser window, with the repairs so far…")
	c.background(func() step {
		why, err := c.Host.RerunHeaded(ctx, p.ID)
		return func() {
			v.outcome = func(width int) []string {
				if why == "" {
					return []string{v.st.Good("✓ The test passes.")}
				}
				return layout.Hang(v.st.Bad("✗ The test fails: "), v.st.Text, why, width)
			}
			v.fail(err)
		}
	})
}

func (v *rerunView) fail(err error) {
	if err != nil {
		v.outcome = func(width int) []string { return layout.Hang(v.st.Bad("✗ "), v.st.Bad, err.Error(), width) }
	}
}

func (v *rerunView) close() { v.stop() }

func (v *rerunView) actions() []action {
	const none = "No trace viewer is running."
	return []action{
		on("o", "open the trace viewer", func() { v.openOutside(v.address) }).as("open").unless(v.address == "", none),
		on("y", "copy its address", func() { v.copy("the address", v.address) }).as("copy address").unless(v.address == "", none),
	}
}

func (v *rerunView) draw(area rect) []string {
	width, _ := area.inner()
	pane := layout.Pane{Title: v.st.Title(v.title), Focused: true}
	switch {
	case v.outcome != nil:
		pane.Lines = v.outcome(width)
	case v.address != "":
		pane.Lines = append([]string{v.st.Text("Playwright's trace viewer is at"), v.link(v.address), ""},
			layout.Wrap(v.st.Dim, "A trace holds all that the test typed, so it is deleted when you leave this screen.", width)...)
	default:
		pane.Lines = v.inTurn(v.doing)
	}
	return pane.Draw(v.st, area.w, area.h)
}

// awaited names the run that has the suite in each phase.
var awaited = map[triage.Phase]string{
	triage.Preparing: "darn to start", triage.Recording: "the baseline's recording", triage.Probing: "the probe",
	triage.Proving: "the proof", triage.Checking: "the check of the model's locators",
}

// inTurn says what is being done, or which run has to end first.
func (c *console) inTurn(doing string) []string {
	if !c.running() {
		return []string{c.busy(doing), "", c.hint("esc", "cancels")}
	}
	what, left := awaited[c.state.Phase], 0
	for _, test := range c.state.Tests {
		if slices.Contains([]triage.Stage{triage.StageQueued, triage.StageBaseline, triage.StageProbing, triage.StageProving}, test.Stage) {
			left++
		}
	}
	if left > 0 {
		what += ", with " + plain.Count(left, "test") + " to go"
	}
	return []string{c.busy("Waiting for " + what + "…"), "", c.hint("esc", "cancels, and that run goes on")}
}
