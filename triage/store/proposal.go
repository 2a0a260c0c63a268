package store

import (
	"time"

	"github.com/darn-dev/darn/probe/locator"
)

// Verdict is what darn concludes about a broken locator.
type Verdict string

// The verdicts.
const (
	Rot        Verdict = "rot"        // the same element, addressed differently
	Regression Verdict = "regression" // the element is gone, unusable or misnamed, or data or behaviour is wrong
	Doubtful   Verdict = "doubtful"   // a person has to look
)

// Status is where a proposal stands in review.
type Status string

// The statuses. Accepted ones are applied and proved; the others leave the source alone.
const (
	Pending          Status = "pending"
	Accepted         Status = "accepted"
	Rejected         Status = "rejected"
	MarkedRegression Status = "regression"
	Skipped          Status = "skipped"
)

// Proof is the result of the plain Playwright run with a proposal's edit in place.
type Proof string

// The states of a proof.
const (
	Unproved  Proof = ""
	Proving   Proof = "proving"
	Proved    Proof = "proved"
	Disproved Proof = "disproved"
)

// Kind says what raised a proposal.
type Kind string

// The kinds of proposal.
const (
	BrokenLocator Kind = "locator"  // a dead, ambiguous or drifted locator
	FailedStep    Kind = "step"     // the locator resolves, but the step fails: no candidates, perhaps a changed value
	Hardening     Kind = "harden"   // a sturdier locator for one that still works
	NewTest       Kind = "new-test" // a test that the model wrote
)

// Proposal is the unit of review: one definition in the source, the tests that it blocks and the ways to mend it.
// The same record serves resuming, shards and the approvals queue.
type Proposal struct {
	ID    string `json:"id"`    // stable between runs: a hash of the file, the definition's text and its occurrence
	Scope string `json:"scope"` // what it belongs to: a repository and a frontend PR, a local run, or the queue
	Kind  Kind   `json:"kind"`

	Site    locator.Site `json:"site"`    // the definition
	Locator string       `json:"locator"` // the whole chain that broke, as source
	Step    string       `json:"step"`    // what the test did with it, such as "click" or "expect toHaveText"
	StepAt  locator.Site `json:"step_at"`
	URL     string       `json:"url"` // the page, without credentials or query values
	Tests   []TestRef    `json:"tests"`

	Verdict  Verdict  `json:"verdict"`
	Reason   string   `json:"reason"` // one sentence, for a frontend developer
	Expected string   `json:"expected,omitempty"`
	Observed string   `json:"observed,omitempty"`
	Before   *Signals `json:"before,omitempty"` // the element on the baseline
	Hunk     *Hunk    `json:"hunk,omitempty"`   // the frontend change that bears on it
	Family   string   `json:"family,omitempty"` // equal for like changes, such as "btn-primary → ant-btn-primary"

	Candidates []Candidate `json:"candidates"` // best first
	Chosen     int         `json:"chosen"`     // index into Candidates; meaningless when there are none

	Status    Status    `json:"status"`
	Author    string    `json:"author,omitempty"`   // who decided; empty when darn did
	Override  bool      `json:"override,omitempty"` // a person decided against darn's verdict or first choice
	DecidedAt time.Time `json:"decided_at,omitzero"`
	Proof     Proof     `json:"proof,omitempty"`
	ProofNote string    `json:"proof_note,omitempty"`

	ModelNote string   `json:"model_note,omitempty"` // the model's verdict and reason, or why there is none
	Suspects  []string `json:"suspects,omitempty"`   // file:line of copies of this locator in checks of absence
	Evidence  Evidence `json:"evidence"`

	// These last only while a session does.
	Asking    bool     `json:"-"` // the model has not answered yet
	Unchecked []string `json:"-"` // the model's locators that have yet to be tried on the live page

	Queued Queued `json:"queued,omitzero"`
}

// Queued is what the approvals queue keeps, so that a proposal can be judged and proved long after its run.
type Queued struct {
	URL        string `json:"url,omitempty"` // the deployment, without credentials
	OldMatches string `json:"old_matches,omitempty"`
	// Lines holds a checksum of each line of the files that make the locator, by which it is found once they change.
	Lines map[string][]uint32 `json:"lines,omitempty"`
}

// Choice is the candidate that accepting would apply, or nil.
func (p *Proposal) Choice() *Candidate {
	if p.Chosen < 0 || p.Chosen >= len(p.Candidates) {
		return nil
	}
	return &p.Candidates[p.Chosen]
}

// TestRef names a test.
type TestRef struct {
	File      string   `json:"file"` // the spec, relative to the suite's root, with forward slashes
	Line      int      `json:"line,omitempty"`
	Title     string   `json:"title"`
	TitlePath []string `json:"title_path"` // describe titles, then the test's own
	Project   string   `json:"project"`
}

// Source says who proposed a candidate.
type Source string

// The sources of candidates.
const (
	FromDarn   Source = "darn"
	FromModel  Source = "model"
	FromPerson Source = "person"
)

// Candidate is one way to mend a proposal.
type Candidate struct {
	Locator    string   `json:"locator"` // the whole new chain, as source
	Source     Source   `json:"source"`
	Matches    int      `json:"matches"` // on the live page
	Confidence float64  `json:"confidence"`
	Evidence   []string `json:"evidence"`
	Objections []string `json:"objections,omitempty"`
	Signals    Signals  `json:"signals"`
	Edits      []Edit   `json:"edits"` // empty when the source cannot be edited safely; an objection says why
	// OnBaseline says whether the locator also finds the element on the baseline; nil when that is not known.
	OnBaseline *bool `json:"on_baseline,omitempty"`
	Seconded   bool  `json:"seconded,omitempty"` // the model proposed the same locator
	Bridged    bool  `json:"bridged,omitempty"`  // written as new.or(old)

	// Span and With are the change as values, so that a later run can substitute it in flight.
	Use  locator.Locator `json:"use,omitempty"`
	Span [2]int          `json:"span"`
	With locator.Locator `json:"with,omitempty"`
}

// Edit replaces the bytes Start..End of a file, which must still read Old. A new file has an empty Base.
type Edit struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Old   string `json:"old"`
	New   string `json:"new"`
	Base  string `json:"base"` // SHA-256, in hex, of the file that the offsets refer to
}

// Signals are what a person or a screen reader can tell about an element.
type Signals struct {
	Tag          string   `json:"tag,omitempty"`
	Role         string   `json:"role,omitempty"`
	Name         string   `json:"name,omitempty"`
	Label        string   `json:"label,omitempty"`
	Placeholder  string   `json:"placeholder,omitempty"`
	Text         string   `json:"text,omitempty"`
	Alt          string   `json:"alt,omitempty"`
	Title        string   `json:"title,omitempty"`
	TestID       string   `json:"test_id,omitempty"`
	State        []string `json:"state,omitempty"`        // hidden, disabled, checked and so on
	Surroundings []string `json:"surroundings,omitempty"` // row, dialog and landmarks, innermost first
}

// Hunk is a piece of the frontend's diff.
type Hunk struct {
	File string `json:"file"`
	Line int    `json:"line"` // the suspect line, in the new file
	Text string `json:"text"` // unified diff lines
}

// Evidence holds absolute paths in the state folder. Any may be empty.
type Evidence struct {
	Screenshot string `json:"screenshot,omitempty"` // PNG, with the candidate marked
	HTML       string `json:"html,omitempty"`
	Tree       string `json:"tree,omitempty"`
}
