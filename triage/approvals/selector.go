package approvals

import (
	"fmt"
	"slices"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/source"
)

// Selector is one side of a patch.
type Selector struct {
	Locator   string `json:"locator"`
	Matches   string `json:"matches"`   // "none", "one", "several" or "unknown"
	Stability string `json:"stability"` // "high", "medium", "low" or "unknown"
	RestsOn   string `json:"rests_on"`  // what has to stay the same for it to work
}

func (s Selector) String() string {
	return fmt.Sprintf("matches %s; stability %s (%s)", s.Matches, s.Stability, s.RestsOn)
}

// HowMany words a number of matches.
func HowMany(matches int) string { return []string{"none", "one", "several"}[min(max(matches, 0), 2)] }

// footings are what a link can rest on, from the least to the most likely to change.
var footings = []struct {
	restsOn, stability string
	fits               func(locator.Link) bool
}{
	{"a test id", "high", by(locator.TestID)},
	{"a role or label", "high", by(locator.Role, locator.Label)},
	{"wording", "medium", by(locator.ByText, locator.Placeholder, locator.AltText, locator.Title, locator.Filter)},
	{"markup", "medium", by(locator.CSS, locator.FrameLocator)},
	{"styling or structure", "low", func(l locator.Link) bool { return health.Brittleness(l) != "" }},
	{"position", "low", health.PicksByPosition},
}

func by(methods ...locator.Method) func(locator.Link) bool {
	return func(l locator.Link) bool { return slices.Contains(methods, l.Method) }
}

// describe rates a chain by its weakest link.
func describe(text, matches string) Selector {
	selector := Selector{Locator: text, Matches: matches, Stability: "unknown", RestsOn: "unknown"}
	if matches == "" {
		selector.Matches = "unknown"
	}
	chain, _ := source.ParseLocator(text) // what cannot be parsed stays unknown
	for _, footing := range footings {
		if slices.ContainsFunc(chain, footing.fits) {
			selector.Stability, selector.RestsOn = footing.stability, footing.restsOn
		}
	}
	return selector
}
