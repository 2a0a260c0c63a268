// Package approvals is the queue in which repairs, sturdier locators and written tests wait for a person.
package approvals

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/store"
)

// Scope is the scope of the proposals that wait in a suite's queue.
func Scope(suite string) string { return "approvals:" + suite }

// ID makes a proposal's id from what stays the same between runs.
func ID(kind store.Kind, key string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(string(kind)+"\n"+key)))[:12]
}

// Queue is one suite's queue.
type Queue struct {
	Store *store.Store
	Suite string
}

// Approval is a patch that waits for a person. Its ID is that of its store.Proposal.
type Approval struct {
	ID         string          `json:"id"`
	Kind       store.Kind      `json:"kind"`
	Site       locator.Site    `json:"site"`
	Old        Selector        `json:"old,omitzero"` // a new test has neither
	New        Selector        `json:"new,omitzero"`
	Confidence float64         `json:"confidence"`
	Verdict    store.Verdict   `json:"verdict,omitempty"`
	Proved     bool            `json:"proved"`
	ProofNote  string          `json:"proof_note,omitempty"`
	Reason     string          `json:"reason"`
	Objections []string        `json:"objections,omitempty"`
	Tests      []store.TestRef `json:"tests"`
	Edits      []store.Edit    `json:"edits"`
}

// KindName is the kind of patch, for a person.
func (a Approval) KindName() string {
	return cmp.Or(map[store.Kind]string{store.Hardening: "harden", store.NewTest: "new test"}[a.Kind], "repair")
}

// Describe returns a proposal, which has to have a candidate, as the queue shows it.
func Describe(p store.Proposal) Approval {
	choice := p.Choice()
	a := Approval{
		ID: p.ID, Kind: p.Kind, Site: p.Site, Confidence: choice.Confidence, Verdict: p.Verdict, Proved: p.Proof == store.Proved,
		ProofNote: p.ProofNote, Reason: p.Reason, Objections: choice.Objections, Tests: p.Tests, Edits: choice.Edits,
	}
	if p.Kind != store.NewTest {
		a.Old, a.New = describe(p.Locator, p.Queued.OldMatches), describe(choice.Locator, HowMany(choice.Matches))
	}
	return a
}

func waits(p store.Proposal) bool {
	return (p.Status == store.Pending || p.Status == store.Skipped) && p.Choice() != nil
}

func (q Queue) waiting() ([]store.Proposal, error) {
	all, err := q.Store.Proposals(Scope(q.Suite))
	return slices.DeleteFunc(all, func(p store.Proposal) bool { return !waits(p) }), err
}

// List returns the patches that wait, oldest first.
func (q Queue) List() ([]Approval, error) {
	waiting, err := q.waiting()
	all := make([]Approval, len(waiting))
	for i, p := range waiting {
		all[i] = Describe(p)
	}
	return all, err
}

// Find returns the waiting proposals whose ids start as given, each once.
func (q Queue) Find(ids ...string) ([]store.Proposal, error) {
	waiting, err := q.waiting()
	if err != nil {
		return nil, err
	}
	var found []store.Proposal
	for _, id := range ids {
		start := strings.ToLower(strings.TrimSpace(id))
		fitting := slices.DeleteFunc(slices.Clone(waiting), func(p store.Proposal) bool { return start == "" || !strings.HasPrefix(p.ID, start) })
		switch {
		case len(fitting) == 0:
			return nil, fault.Input("no waiting patch has the id %q\nSee them with darn approvals", id)
		case len(fitting) > 1:
			return nil, fault.Input("%d waiting patches have an id that starts with %q\nGive more of it", len(fitting), id)
		case !holds(found, fitting[0]):
			found = append(found, fitting[0])
		}
	}
	return found, nil
}

func holds(all []store.Proposal, p store.Proposal) bool {
	return slices.ContainsFunc(all, func(other store.Proposal) bool { return other.ID == p.ID })
}

// Origin is the run that a proposal comes from.
type Origin struct {
	Dir        string // the suite, as it was when the edits were planned
	URL        string
	OldMatches string // from HowMany, if known
}

// Add queues a proposal in place of any with its id. It reports false for one without edits, or that a person has turned down.
func (q Queue) Add(p store.Proposal, from Origin) (added bool, err error) {
	if p.Choice() == nil || len(p.Choice().Edits) == 0 {
		return false, nil
	}
	if refused, err := q.TurnedDown(p); refused || err != nil {
		return false, err
	}
	p.Scope, p.Status, p.Author = Scope(q.Suite), store.Pending, ""
	p.Queued = store.Queued{OldMatches: from.OldMatches, Lines: checksums(from.Dir, *p.Choice())}
	if address, err := url.Parse(from.URL); err == nil {
		address.User, address.RawQuery, address.Fragment = nil, "", ""
		p.Queued.URL = address.String()
	}
	err = q.Store.SaveProposal(p)
	return err == nil, err
}

// TurnedDown reports whether a person has rejected the same change to the same definition.
func (q Queue) TurnedDown(p store.Proposal) (bool, error) {
	all, err := q.Store.Proposals(Scope(q.Suite))
	return slices.ContainsFunc(all, func(earlier store.Proposal) bool {
		rejected := earlier.Status == store.Rejected || earlier.Status == store.MarkedRegression
		return earlier.ID == p.ID && rejected && earlier.Choice() != nil && earlier.Choice().Locator == p.Choice().Locator
	}), err
}

// Withdraw takes a patch out of the queue, if it waits there.
func (q Queue) Withdraw(id string) error {
	waiting, err := q.waiting()
	if err != nil || !holds(waiting, store.Proposal{ID: id}) {
		return err
	}
	return q.Store.DeleteProposal(Scope(q.Suite), id)
}

// Outcome is what became of one decision.
type Outcome struct {
	ID     string       `json:"id"`
	Site   locator.Site `json:"site"`
	Status store.Status `json:"status"` // pending if it could not be accepted
	Note   string       `json:"note"`
}

func (o Outcome) String() string { return fmt.Sprintf("%s at %s: %s", o.ID, o.Site, o.Note) }

// Reject turns patches down. They are remembered, so as not to be offered again.
func (q Queue) Reject(author string, ids ...string) (outcomes []Outcome, err error) {
	proposals, err := q.Find(ids...)
	for _, p := range proposals {
		outcome, err := q.decide(p, store.Rejected, author, "Rejected.")
		if err != nil {
			return outcomes, err
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, err
}

func (q Queue) decide(p store.Proposal, status store.Status, author, note string) (Outcome, error) {
	p.Status, p.Author, p.DecidedAt, p.Queued.Lines = status, author, time.Now(), nil
	return Outcome{p.ID, p.Site, status, note}, q.Store.SaveProposal(p)
}
