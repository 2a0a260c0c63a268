package health

import (
	"slices"
	"strings"
)

// withoutPreludes drops each wait for an element that the next step uses anyway.
func withoutPreludes(steps []Step) []Step {
	kept := steps[:0]
	for i, step := range steps {
		if step.Kind != Wait || len(step.Locator) == 0 || i+1 == len(steps) || step.Check.Subject != steps[i+1].Locator.String() {
			kept = append(kept, step)
		}
	}
	return kept
}

// onlyPoints reports whether a step does no more than move the mouse or the focus, given the steps after it.
func (s Step) onlyPoints(after []Step) bool {
	if s.Kind == Click && len(after) > 0 && after[0].Kind == Enter {
		byKeyboard := len(after[0].Locator) == 0 && after[0].Target == "the page" && !strings.Contains(s.Target, "button")
		return !s.Leaves && (byKeyboard || len(s.Locator) > 0 && s.Locator.String() == after[0].Locator.String())
	}
	return s.Hovers || s.Kind == Press && s.Value == "Tab"
}

// markEchoes finds the checks that only read back what the test has opened or typed, before the app had any part in it.
func markEchoes(steps []Step) []Step {
	var opened []string // the page, while nothing has been done on it
	var typed []Step    // what is in its fields, while nothing else has been done since
	onlyTyped, touched := true, false
	for i, step := range steps {
		switch check := step.Check; {
		case step.Kind == Visit, step.Kind == Reload:
			// Typing may have been saved on the way.
			opened, onlyTyped, typed = step.Paths, len(typed) == 0, nil
			touched = false
		case step.Kind == Enter, step.Kind == Choose:
			opened, typed, touched = nil, append(typed, step), true
		case step.onlyPoints(steps[i+1:]):
			opened, touched = nil, true
		case step.acts():
			opened, typed, onlyTyped = nil, nil, false
		case check == nil:
		case check.Matcher == "toHaveURL":
			check.Echo = opened != nil && slices.Equal(step.Paths, opened) && onlyTyped
		case check.Matcher == "toHaveValue":
			check.Echo = slices.ContainsFunc(typed, func(entry Step) bool { return entry.Value == step.Value && entry.Locator.String() == check.Subject })
		case step.readsHeading():
			check.Echo = onlyTyped && touched && !slices.ContainsFunc(typed, func(entry Step) bool {
				return entry.Value != "" && strings.Contains(check.Subject+check.Expected, entry.Value)
			})
		}
	}
	return steps
}
