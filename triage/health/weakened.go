package health

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// CheckNotWeakened fails if a later attempt at a written spec drops or weakens an assertion of an earlier one.
// An assertion may move to another locator for the same thing, but has to expect as much.
func CheckNotWeakened(suite *syntax.Suite, name, earlier, later string) error {
	before, err := promises(suite, name, earlier)
	if err != nil {
		return fmt.Errorf("the earlier attempt: %w", err)
	}
	after, err := promises(suite, name, later)
	if err != nil {
		return err
	}
	// Each later assertion stands for one earlier one. Those on the same subject are paired first.
	for _, same := range []bool{true, false} {
		before = slices.DeleteFunc(before, func(old promise) bool {
			i := slices.IndexFunc(after, func(p promise) bool { return (p.Check.Subject == old.Check.Subject) == same && p.keeps(old) })
			if i >= 0 {
				after = slices.Delete(after, i, i+1)
			}
			return i >= 0
		})
	}
	if len(before) > 0 {
		return fmt.Errorf("the assertion at line %d of the earlier attempt was dropped or weakened (%s): keep what it expects, and change only steps and locators",
			before[0].Line, before[0].Sentence)
	}
	return nil
}

// promise is an assertion, with whether the test has acted before it.
type promise struct {
	Step
	acted bool
}

func promises(suite *syntax.Suite, name, code string) ([]promise, error) {
	file, err := parseWritten(name, code)
	if err != nil {
		return nil, err
	}
	var found []promise
	reading := newReading(suite)
	reading.derives = true
	for _, test := range reading.spec(file).Tests {
		acted := false
		for _, step := range test.Steps {
			if acted = acted || step.acts() && !step.Setup; step.asserts() && !test.Skipped {
				found = append(found, promise{step, acted})
			}
		}
	}
	return found, nil
}

// stronger gives, for a matcher, one that implies it with the same arguments.
var stronger = map[string]string{"toContainText": "toHaveText", "toBeAttached": "toBeVisible", "toEqual": "toStrictEqual"}

var wholePage = syntax.Set("body html * :root main div #root #app")

func (p promise) keeps(old promise) bool {
	was, is := old.Check, p.Check
	implies := is.Matcher == was.Matcher || !is.Negated && stronger[was.Matcher] == is.Matcher
	switch {
	case old.acted && !p.acted, is.Negated != was.Negated, !implies, is.Expected != was.Expected, is.Repeated && !was.Repeated:
		return false
	case !slices.Equal(is.Sources, was.Sources):
		return false
	case is.Subject == was.Subject:
		return true
	case was.Absence || was.Negated || len(p.Locator) == 0 || len(old.Locator) == 0:
		return false // on a locator that finds nothing, or on another value, it could hold for no good reason
	}
	widens := func(link locator.Link) bool { return link.Method == locator.Or }
	if last := p.Locator[max(0, subject(p.Locator))]; wholePage[last.Arg.Value] && wording(last) == nil || slices.ContainsFunc(p.Locator, widens) && !slices.ContainsFunc(old.Locator, widens) {
		return false
	}
	// Where only presence is asserted, the text that the locator looks for is the expected value.
	return !presenceMatchers[was.Matcher] || !slices.ContainsFunc(old.Locator[max(0, subject(old.Locator)):], func(link locator.Link) bool {
		text := wording(link)
		return text != nil && !slices.ContainsFunc(p.Locator, func(link locator.Link) bool {
			kept := wording(link)
			return kept != nil && (*kept == *text || !kept.Regex && !text.Regex && strings.Contains(strings.ToLower(kept.Value), strings.ToLower(text.Value)))
		})
	})
}
