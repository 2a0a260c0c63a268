package triage

import (
	"context"
	"slices"

	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/store"
)

// Phase is what a session is doing.
type Phase string

// The phases. A session returns to Probing or Proving when a decision calls for it.
const (
	Preparing Phase = "preparing"
	Recording Phase = "recording the baseline"
	Probing   Phase = "probing"
	Proving   Phase = "proving"
	Checking  Phase = "checking the model's locators"
	Idle      Phase = "ready"
	Published Phase = "published"
	Stopped   Phase = "stopped" // State.Err says why
)

// Stage is where one test stands.
type Stage string

// The stages of a test. From StageFixed on they are verdicts.
const (
	StageQueued          Stage = "queued"
	StageBaseline        Stage = "baseline"
	StageProbing         Stage = "probing"
	StageProbed          Stage = "probed" // green with substitutions, waiting for its proof or a decision
	StageProving         Stage = "proving"
	StageProved          Stage = "proved" // green in a plain run, with edits that wait for a person to accept them
	StageFixed           Stage = "fixed"
	StageRegression      Stage = "regression"
	StageReview          Stage = "needs review"
	StageFlaky           Stage = "flaky"
	StageNotReproduced   Stage = "not reproduced"
	StageAlreadyRepaired Stage = "already repaired"
)

// Event tells a front end that the state has changed. Text, if any, is a line of progress.
type Event struct {
	Text string
}

// State is a copy of all that a front end shows. Treat it as read-only. Its text is untrusted.
type State struct {
	Title       string
	URL         string
	Dir         string
	Phase       Phase
	Err         error
	Tests       []TestState
	Proposals   []store.Proposal // in the order found
	Notices     []string         // such as which service gets page text, or that there is no model
	ModelCalls  int
	ModelTokens int
	CanUndo     []string // the people who have a decision to take back
	CanPublish  bool     // false with --no-publish, --dry-run or no PR: finishing leaves the edits in the tree
	Links       Links
}

// TestState is one triaged test.
type TestState struct {
	store.TestRef
	Stage     Stage
	Reason    string
	Proposals []string
}

// awaitingPerson keeps a test from counting as fixed while an edit that it needs is nobody's decision yet.
func (s *Session) awaitingPerson(t TestState, proposals map[string]store.Proposal) TestState {
	pending := func(id string) bool { return proposals[id].Status == store.Pending }
	if s.options.Attended && t.Stage == StageFixed && slices.ContainsFunc(t.Proposals, pending) {
		t.Stage, t.Reason = StageProved, t.Reason+" The repair is proved, and is yours to accept."
	}
	return t
}

// Decision is a person's word on proposals. One Decision is one step of undo.
type Decision struct {
	Proposals []string
	Status    store.Status // Pending with Candidate set only picks another candidate
	Candidate *int         // index into Candidates; nil keeps the choice
	Author    string
}

// HeldPage is a test stopped at a proposal's step, for a person to look around. Its result is thrown away.
type HeldPage interface {
	// Elements lists the page's meaningful elements in document order.
	Elements(ctx context.Context) ([]LiveElement, error)
	// Try parses text as a locator, never running it, and returns what it matches.
	Try(ctx context.Context, text string) ([]LiveElement, error)
	// Best returns the best locator for an element, as source.
	Best(ctx context.Context, element int) (string, error)
	// Propose adds text as a person's candidate to the proposal, and returns its index.
	Propose(ctx context.Context, text, author string) (int, error)
	Close()
}

// LiveElement is an element of a held page.
type LiveElement = mend.Element
