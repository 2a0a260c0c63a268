package verdict

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// Action is a step of a test, with the element on which it was made.
type Action struct {
	Step    int
	Call    probe.Call
	Page    *page.Snapshot
	Element *page.Element
}

// unproved stands in for the baseline of a test that has none. It goes through all the test's actions, as the one at fault
// may have needed no repair: what the diff rewires, and what is entered and then not sent.
func (run Run) unproved() (lapses []lapse) {
	doubt := func(clue, format string, args ...any) {
		lapses = append(lapses, lapse{Objection{Doubt, fmt.Sprintf(format, args...)}, -1, clue})
	}
	for i, action := range run.Actions {
		repaired := slices.ContainsFunc(run.Repairs, func(r Repair) bool { return r.Step == action.Step })
		if clause := action.rewiring(run.Diff, repaired); clause != "" {
			doubt(action.Element.Wording(), "uses the %s, and the frontend diff %s", action.Element, clause)
		}
		at := slices.IndexFunc(run.Now.Requests, func(r *baseline.Request) bool { return r.Write && r.After >= action.Step })
		if at < 0 {
			continue
		}
		sent := run.Now.Requests[at]
		if field := run.misfilled(i, sent); field != "" {
			doubt(action.Element.Wording(), "sets the %s, and then sends %s with %s as %s", action.Element, sent, page.Quote(field), page.Quote(sent.Fields[field]))
		}
		changed := slices.ContainsFunc(run.Repairs, func(r Repair) bool { return r.Step == action.Step && !r.Misspelt })
		if changed && run.Diff == nil && run.carriesOwnData(sent) {
			doubt(action.Element.Wording(), "uses the %s and sends %s, and no baseline or diff shows that its data is right", action.Element, sent)
		}
		if sent.After == action.Step {
			if clause := run.Diff.RequestChange(sent.Place); clause != "" {
				doubt(action.Element.Wording(), "sends %s, and the frontend diff %s", sent, clause)
			}
		}
	}
	return lapses
}

// carriesOwnData reports a write with an id or a value that the page has supplied, and the test has not entered.
func (run Run) carriesOwnData(sent *baseline.Request) bool {
	for _, value := range sent.Fields {
		if value != "" && value != baseline.Withheld && !slices.Contains(run.Entered, value) {
			return true
		}
	}
	return slices.ContainsFunc(strings.Split(sent.Place, "/"), func(segment string) bool { return words.Numeric(segment) && !apiVersion.MatchString(segment) })
}

var apiVersion = regexp.MustCompile(`^v\d+$`)

// misfilled returns the field of a write that is named after an action's control and lacks what the action gave it, or one
// that holds a missing value.
func (run Run) misfilled(index int, sent *baseline.Request) string {
	a := run.Actions[index]
	control, call := match.NewUnits(a.Page).Control(a.Element), a.Call
	owner, holds := control, func(value string) bool { return value != "" }
	switch typed, err := strconv.ParseFloat(call.Typed(), 64); {
	case slices.ContainsFunc(run.Actions[index+1:], func(later Action) bool { return later.Step <= sent.After && later.Element.ID == a.Element.ID }):
		return "" // the test sets it again
	case call.Points() && a.Element.Closest("option") != nil && index > 0:
		owner = run.Actions[index-1].Element // the dropdown
	case call.Points() && (control.Role == "checkbox" || control.Role == "switch") && call.Method != "setChecked":
		on := call.Method == "check" || call.Method == "click" && !control.Is(page.Checked)
		holds = func(value string) bool { return value != strconv.FormatBool(!on) }
	case err == nil:
		// A form may send cents for euros, but not another number of the same size.
		holds = func(value string) bool {
			number, err := strconv.ParseFloat(value, 64)
			return value != "" && (err != nil || number == typed || number > 9*typed || 9*number < typed)
		}
	case call.Typed() == "" && (call.Method != "selectOption" || call.Value == ""):
		holds = func(string) bool { return true }
	}
	own := words.SplitName(strings.Join([]string{owner.Attrs["name"], owner.Attrs["id"], owner.Label, a.Element.Attrs["id"]}, " "))
	names := slices.Sorted(maps.Keys(sent.Fields))
	itsOwn := func(name string) bool {
		last := words.Without(words.SplitName(name[strings.LastIndexByte(name, '.')+1:]), keyNames)
		return len(last) > 0 && words.Covers(own, last) >= 0.8
	}
	filled := slices.ContainsFunc(names, func(name string) bool {
		return itsOwn(name) && holds(sent.Fields[name]) || call.Typed() != "" && sent.Fields[name] == call.Typed()
	})
	for _, name := range names {
		if slices.Contains([]string{"undefined", "NaN", "[object Object]"}, sent.Fields[name]) || !filled && itsOwn(name) {
			return name
		}
	}
	return ""
}

func (a Action) rewiring(diff *fediff.Diff, repaired bool) string {
	const widestComponent = 10
	e, units := a.Element, match.NewUnits(a.Page)
	onPage := func(text string) bool {
		return text != "" && text != e.Text && slices.ContainsFunc(a.Page.Elements, func(other *page.Element) bool {
			return other.Own == text && other.Is(page.Visible) && !inFurniture(other)
		})
	}
	signals := append(match.Identifiers(a.Page, e), e.Wording())
	if hunk, _ := diff.Adds(signals...); hunk != nil {
		// Many pages have a "Save". What the diff did to a repaired control has been through the guards.
		own := supportFor(diff.Changes(signals...), units, e)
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
