package health

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
)

// Suggestion is one concrete way to improve a spec.
type Suggestion struct {
	Line int    `json:"line"`
	Test string `json:"test"`
	Rule string `json:"rule"`
	Text string `json:"text"`
}

// advice looks for one weakness of a test. It gives the line and what to do, or no text.
type advice struct {
	rule string
	find func(p profile) (line int, text string)
}

// advices are in order of importance.
var advices = []advice{
	{"focused", ofTest(func(p profile) bool { return p.Focused }, "%s has .only, which stops every other test from running. Remove it.")},
	{"skipped", ofTest(func(p profile) bool { return p.Skipped }, "%s is skipped, so it protects nothing. Mend it or delete it.")},
	{"not-awaited", ofStep(func(_ profile, s Step) bool { return s.Check != nil && s.Check.Dangling }, "The check of %s is not awaited, so the test can end before it fails. Add await.")},
	{"constant", ofStep(func(_ profile, s Step) bool { return s.Check != nil && s.Check.Trivial }, "The check of %s compares constants, so it cannot fail. Check what the page shows.")},
	{"conditional", ofStep(func(p profile, s Step) bool { return s.Check != nil && s.Conditional && len(p.checks) == 0 },
		"The check of %s is under a condition or its failure is caught, so the test can pass without it. Make it unconditional.")},
	{"no-assertion", ofTest(func(p profile) bool { return len(p.checks) == 0 }, "%s checks nothing. Assert what the user should see at its end.")},
	{"only-loads", ofTest(func(p profile) bool { return p.best == onlyLoads }, "%s only checks a heading, title or address, and would pass on a broken page. Use the page's main feature and check the result.")},
	{"unchecked-action", ofStep(func(p profile, s Step) bool { return p.unchecked != nil && s.Site == p.unchecked.Site }, "Nothing is checked after using %s. Assert what should change.")},
	{"echo", ofStep(func(p profile, s Step) bool {
		return s.verifies() && s.Check.Echo && s.Check.Matcher == "toHaveValue" && p.best < meaningful
	},
		"The check of %s only reads back what the test typed. Submit it, and check what the app does with it.")},
	{"only-exists", ofStep(func(p profile, s Step) bool { return s.verifies() && p.best == onlyExists },
		"Only the presence or absence of %s is checked. Check what the page holds, with toHaveText, toHaveValue or toHaveCount.")},
	{"sleep", ofStep(func(_ profile, s Step) bool { return s.Kind == Sleep }, "A fixed pause is slow and flaky. Replace waitForTimeout with an assertion on what it waits for.")},
	{"invalid-input", ofStep(func(p profile, s Step) bool {
		return s.Submits && slices.ContainsFunc(p.actions, func(a Step) bool { return a.fillsForm() })
	}, "No test gives this form bad input. Add one that uses %s with an empty or invalid field, and checks the message.")},
	{"snapshot", ofStep(func(_ profile, s Step) bool { return s.Check != nil && s.Check.Snapshot }, "The test reads %s once, without waiting. Use await expect(locator), which retries.")},
	{"read-only", ofTest(func(p profile) bool { return len(p.actions) == 0 && !p.edge }, "%s only looks. Go on to what a user does next on this page, and check the result.")},
	{"not-confirmed", ofStep(func(p profile, s Step) bool {
		// An earlier button with such a name only opens the form.
		return s.Submits && !p.confirms && saveWords.in(s.Target) && s.Site == p.lastSubmit
	},
		"After using %s, reload the page and check that the change was kept.")},
}

// variants are tests to add, for a spec with too few weaknesses to name. The last two fit any test, so every spec gets two.
var variants = []advice{
	{"server-failure", ofTest(func(p profile) bool { return !p.CallsOnlyAPI() }, "Add a variant of %s in which the server fails (page.route with status 500), and check what the user is told.")},
	{"boundary", ofTest(func(profile) bool { return true }, "Add a variant of %s with no data, or with very long or non-Latin text.")},
	{"other-user", ofTest(func(profile) bool { return true }, "Add a variant of %s for a user who may not do this, and check that it is refused.")},
}

var saveWords = newVocabulary("save create add update delete remove publish apply invite")

func ofTest(weak func(profile) bool, format string) func(profile) (int, string) {
	return func(p profile) (int, string) {
		if !weak(p) {
			return 0, ""
		}
		return p.Line, fmt.Sprintf(format, quote(locator.Text{Value: p.Title}))
	}
}

func ofStep(weak func(profile, Step) bool, format string) func(profile) (int, string) {
	return func(p profile) (int, string) {
		for _, step := range p.Steps {
			if (!step.Setup || step.Kind == Sleep) && weak(p, step) {
				return step.Line, strings.Replace(format, "%s", step.Target, 1)
			}
		}
		return 0, ""
	}
}

// suggest gives the most important advice, each kind once and each line once.
func suggest(profiles []profile, hasEdge bool) []Suggestion {
	const least, most = 2, 3
	// Of several tests that advice fits, it is worth most in the one that does most.
	profiles = slices.Clone(profiles)
	slices.SortStableFunc(profiles, func(a, b profile) int { return len(b.actions) - len(a.actions) })
	var suggestions []Suggestion
	add := func(a advice, fits func(p profile, taken bool) bool) bool {
		for _, p := range profiles {
			line, text := a.find(p)
			if text != "" && fits(p, slices.ContainsFunc(suggestions, func(s Suggestion) bool { return s.Line == line || a.rule == "read-only" && s.Test == p.Title })) {
				suggestions = append(suggestions, Suggestion{line, p.Title, a.rule, text})
				return true
			}
		}
		return false
	}
	for _, a := range advices {
		if len(suggestions) < most && (a.rule != "invalid-input" || !hasEdge) {
			add(a, func(p profile, taken bool) bool { return !taken && (!p.Skipped || a.rule == "skipped") })
		}
	}
	mocksFailure := slices.ContainsFunc(profiles, func(p profile) bool { return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Fails }) })
	for _, a := range variants {
		wanted := len(suggestions) < least
		if a.rule == "server-failure" {
			wanted = !mocksFailure && (wanted || !hasEdge && len(suggestions) < most)
		}
		// A variant is best made of a test of the happy path that nothing has been said about.
		if wanted && !add(a, func(p profile, taken bool) bool { return !taken && !p.edge && !p.Skipped }) {
			add(a, func(profile, bool) bool { return true })
		}
	}
	return suggestions
}
