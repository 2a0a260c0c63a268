package triage

import "github.com/darn-dev/darn/triage/store"

// Outcome is the worst thing that a run found.
type Outcome string

// The outcomes, worst first, then the two that judge no test.
const (
	PossibleRegression Outcome = "possible_regression"
	NeedsReview        Outcome = "needs_review"
	Repaired           Outcome = "repaired"
	AlreadyRepaired    Outcome = "already_repaired"
	NotReproduced      Outcome = "not_reproduced"
	EnvironmentError   Outcome = "environment_error"
	Failed             Outcome = "error"
)

// Summary is repair-summary.json. Its lists are never null, and each triaged test is in exactly one.
type Summary struct {
	Schema           int     `json:"schema"`
	Outcome          Outcome `json:"outcome"`
	Fixed            []Entry `json:"fixed"`
	Regressions      []Entry `json:"regressions"`
	NeedsReview      []Entry `json:"needs_review"`
	Flaky            []Entry `json:"flaky"`
	NotReproduced    []Entry `json:"not_reproduced"`
	AlreadyRepaired  []Entry `json:"already_repaired"`
	EnvironmentError *string `json:"environment_error"`
	PullRequestURL   *string `json:"pull_request_url"`
	Error            string  `json:"error,omitempty"`
	ModelCalls       int     `json:"model_calls"`
	ModelTokens      int     `json:"model_tokens"`
	EvidencePage     string  `json:"evidence_page,omitempty"`

	// Proposals hold the detail behind the entries.
	Proposals []store.Proposal `json:"proposals"`
	// Shard is set in the summary of a shard.
	Shard *Findings `json:"shard,omitempty"`
}

// Entry is the verdict on one test.
type Entry struct {
	store.TestRef
	Reason    string   `json:"reason"`
	Changes   []Change `json:"changes"`
	Proposals []string `json:"proposals"` // ids, in the order in which the test met them
}

// Change is one edited locator.
type Change struct {
	File       string   `json:"file"`
	Line       int      `json:"line"`
	Old        string   `json:"old"`
	New        string   `json:"new"`
	Confidence float64  `json:"confidence"`
	Evidence   []string `json:"evidence"`
}

// NewSummary returns a summary with no tests.
func NewSummary() Summary {
	return Summary{
		Schema: 1, Outcome: NotReproduced, Proposals: []store.Proposal{},
		Fixed: []Entry{}, Regressions: []Entry{}, NeedsReview: []Entry{},
		Flaky: []Entry{}, NotReproduced: []Entry{}, AlreadyRepaired: []Entry{},
	}
}

// Conclude sets the outcome from the lists.
func (s *Summary) Conclude() {
	switch {
	case len(s.Regressions) > 0:
		s.Outcome = PossibleRegression
	case len(s.NeedsReview) > 0:
		s.Outcome = NeedsReview
	case len(s.Fixed) > 0:
		s.Outcome = Repaired
	case len(s.AlreadyRepaired) > 0:
		s.Outcome = AlreadyRepaired
	default:
		s.Outcome = NotReproduced
	}
}
