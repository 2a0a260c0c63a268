package mend

import (
	"context"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/verdict"
)

// Lookout is what a watcher that mends nothing needs of the mender: its fence, and its ways of looking at a page.
type Lookout struct{ *fence }

// NewLookout returns a lookout for one deployment.
func NewLookout(bounds Bounds) Lookout { return Lookout{&fence{Bounds: bounds}} }

// Traffic implements probe.Watcher.
func (Lookout) Traffic(probe.Attempt, probe.Traffic) {}

// Trespass says why a step may not be made, or returns "".
func (l Lookout) Trespass(step *probe.Step) string {
	if step.Method != probe.Goto && step.Method != probe.Fetch {
		return ""
	}
	return l.trespass(step)
}

// Await looks at the page once the step's element is ready for it. The test has to be charged for the wait.
func (Lookout) Await(ctx context.Context, step *probe.Step) (verdict.Sighting, probe.Word) {
	sighting, waited := await(ctx, step)
	return sighting, probe.Word{Waited: waited}
}

// Look takes one snapshot, and says what each chain matches in it.
func (Lookout) Look(ctx context.Context, step *probe.Step, chains ...locator.Locator) ([]verdict.Sighting, error) {
	return look(ctx, step, chains...)
}

// Live returns a function that asks Playwright what chains match, as elements of a snapshot.
func (Lookout) Live(ctx context.Context, step *probe.Step, snapshot *page.Snapshot) func(...locator.Locator) [][]*page.Element {
	return (&watch{step: step}).live(ctx, snapshot)
}
