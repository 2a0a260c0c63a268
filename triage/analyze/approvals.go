package analyze

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
)

// ApprovalsScope is the scope of the proposals that wait in a suite's queue.
func ApprovalsScope(suite string) string { return "approvals:" + suite }

// Approval is a patch that waits for a person. Its ID is that of its store.Proposal.
type Approval struct {
	ID         string          `json:"id"`
	Site       locator.Site    `json:"site"`
	Old        Selector        `json:"old"`
	New        Selector        `json:"new"`
	Confidence float64         `json:"confidence"`
	Verdict    store.Verdict   `json:"verdict"`
	Proved     bool            `json:"proved"`
	Reason     string          `json:"reason"`
	Tests      []store.TestRef `json:"tests"`
}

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

// Approvals returns a suite's pending patches, oldest first.
func Approvals(s *store.Store, suite string) ([]Approval, error) {
	proposals, err := s.Proposals(ApprovalsScope(suite))
	if err != nil {
		return nil, err
	}
	waiting := []Approval{}
	for _, p := range proposals {
		choice := p.Choice()
		if choice == nil || !waits(p) {
			continue
		}
		oldMatches, _, err := s.Get(matchesKind, p.Scope+"\n"+p.ID)
		if err != nil {
			return nil, err
		}
		waiting = append(waiting, Approval{
			ID: p.ID, Site: p.Site, Confidence: choice.Confidence, Verdict: p.Verdict, Proved: p.Proof == store.Proved, Reason: p.Reason, Tests: p.Tests,
			Old: describe(p.Locator, string(oldMatches)), New: describe(choice.Locator, howMany[min(max(choice.Matches, 0), 2)]),
		})
	}
	return waiting, nil
}

func waits(p store.Proposal) bool { return p.Status == store.Pending || p.Status == store.Skipped }

const matchesKind = "old-matches"

var howMany = []string{"none", "one", "several"}

// noteMatches keeps what the report said of the old locator, which a proposal does not hold. A test's report
// covers only the first of its broken locators.
func (p *pass) noteMatches(proposal store.Proposal) error {
	for _, failure := range p.failures {
		if reported, err := source.ParseLocator(failure.Locator); err != nil || reported.String() != normalised(proposal.Locator) {
			continue
		}
		matches := "one"
		if failure.cause.Missing {
			matches = "none"
		} else if failure.cause.Several {
			matches = "several"
		}
		return p.Store.Put(matchesKind, proposal.Scope+"\n"+proposal.ID, []byte(matches))
	}
	return nil
}

func normalised(text string) string {
	if chain, err := source.ParseLocator(text); err == nil {
		return chain.String()
	}
	return text
}

// footings are what a link can rest on, from the least to the most likely to change.
var footings = []struct {
	restsOn, stability string
	fits               func(locator.Link) bool
}{
	{"a test id", "high", by(locator.TestID)},
	{"a role or label", "high", by(locator.Role, locator.Label)},
	{"wording", "medium", by(locator.ByText, locator.Placeholder, locator.AltText, locator.Title, locator.Filter)},
	{"markup", "medium", by(locator.CSS, locator.FrameLocator)},
	{"styling or structure", "low", func(l locator.Link) bool {
		return l.Method == locator.CSS && stylingOrStructure.MatchString(attribute.ReplaceAllString(l.Arg.Value, ""))
	}},
	{"position", "low", locator.Link.Positional},
}

var (
	attribute          = regexp.MustCompile(`\[[^\]]*\]|"[^"]*"|'[^']*'`)
	stylingOrStructure = regexp.MustCompile(`\.[A-Za-z_-]|[>+~/]|:(?:nth|first|last)-`)
)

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
