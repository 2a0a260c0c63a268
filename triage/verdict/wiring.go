package verdict

import (
	"slices"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// Action is a step of a test, with the element on which it was made.
type Action struct {
	Step    int
	Page    *page.Snapshot
	Element *page.Element
}

// rewired looks through the diff for a control of the test that now does something else. Without a baseline, nothing
// else would show it. It may be one that needed no repair, such as the button that sends what a repaired one chose.
func (run Run) rewired() []lapse {
	for _, action := range run.Actions {
		repaired := slices.ContainsFunc(run.Repairs, func(r Repair) bool { return r.Step == action.Step })
		if clause := action.rewiring(run.Diff, repaired); clause != "" {
			return []lapse{{Objection{Doubt, "uses the " + action.Element.String() + ", and the frontend diff " + clause}, -1, action.Element.Wording()}}
		}
	}
	return nil
}

func (a Action) rewiring(diff *fediff.Diff, repaired bool) string {
	const widestComponent = 10
	e, units := a.Element, match.NewUnits(a.Page)
	onPage := func(text string) bool {
		return text != "" && text != e.Text && slices.ContainsFunc(a.Page.Elements, func(other *page.Element) bool {
			return other.Own == text && other.Is(page.Visible) && !inFurniture(other)
		})
	}
	if hunk, _ := diff.Adds(e.Wording()); hunk != nil {
		// Many pages have a "Save". What the diff did to a repaired control has been through the guards.
		own := supportFor(diff.Changes(e.Wording()), units, e)
		if own.strength > 0 && !repaired && (len(words.Split(e.Wording())) > 1 || own.change.Shows(onPage)) {
			return own.change.Rewiring()
		}
		return ""
	}
	if !repaired {
		return ""
	}
	// The app's source does not spell this one out, so a library's component draws it.
	var names []string
	for at := range e.Upwards() {
		if e.Depth-at.Depth < widestComponent {
			names = append(names, match.ClassWords(at.Attrs["class"])...)
		}
	}
	return diff.RewiringOf(names, onPage)
}
