// Package mend watches tests as they run. At a broken locator it looks, asks for a verdict, and goes on through a
// substitute if it would accept one, so that one pass finds every break. It keeps one decision for each definition.
package mend

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/model"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
)

// Options are what a Mender works with.
type Options struct {
	Dir      string
	Source   *source.Project
	Baseline *baseline.Baseline // never nil, but perhaps empty
	Diff     *fediff.Diff
	Redactor *secret.Redactor
	Prefer   []string
	KeepKind bool
	Attempts int // choices of locator for one definition

	Model      *model.Client // may be nil
	ModelOnAll bool          // ask about every break, in the background, and not only where there is doubt
	// Capture saves the evidence of a break. It may be nil.
	Capture func(ctx context.Context, id string, step *probe.Step, marked locator.Locator) store.Evidence
	// Saved are earlier proposals, whose people's decisions still hold.
	Saved []store.Proposal
	// Refused reports an edit that a person has turned down before. It may be nil.
	Refused func(store.Edit) bool
	// TimedOut reports whether a test's report shows that it has already waited out a locator. It may be nil.
	TimedOut func(test probe.Test, chain locator.Locator) bool
	// Notify tells people of a mishap that does not stop the run. It may be nil.
	Notify func(string)
	// Changed is called when a proposal has changed. It may read the Mender, but not call Update.
	Changed func(store.Proposal)
}

// Mender holds what is known about a suite's breaks. It is safe for concurrent use.
type Mender struct {
	Options
	told    sync.Map   // the notices given
	reaches sync.Map   // how many tests can reach each proposal
	telling sync.Mutex // keeps calls of Changed in the order of the changes, so that the last one is what is saved

	mu      sync.Mutex
	breaks  []*Break
	samples map[locator.Site][]sample
	waited  map[string]bool // the locators whose timeout has been waited out, by place
	sites   map[locator.Site]bool
}

// Break is a proposal, with what it takes to apply it in flight.
type Break struct {
	store.Proposal
	definition string
	rewrite    *source.Rewrite // of the chosen candidate
	attempts   int
	misspelt   bool
	needsEcho  bool // only what its step brings up shows that it is the same control
}

// active reports whether the break's edit is substituted in flight and put to the proof.
func (b *Break) active() bool {
	return b.rewrite != nil && b.Proof != store.Disproved && (b.Status == store.Accepted || b.Status == store.Pending && b.Verdict == store.Rot)
}

// sample is a use of a link that worked, which a later edit of its definition has to keep working.
type sample struct {
	use   locator.Locator
	page  *page.Snapshot
	found []*page.Element
}

// New returns a Mender that knows of no break.
func New(options Options) *Mender {
	return &Mender{Options: options, samples: map[locator.Site][]sample{}, waited: map[string]bool{}, sites: map[locator.Site]bool{}}
}

// optional reports whether a step is meant to miss at times.
func (m *Mender) optional(step *probe.Step) bool {
	return step.MayMiss() || m.Source.Optional(step.Stack)
}

// apply returns a chain as it would be with the active edits made, leaving out one break, and the breaks that bear on it.
func (m *Mender) apply(use locator.Locator, except *Break) (locator.Locator, []*Break) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var used []*Break
	for _, b := range m.breaks {
		if b.active() && b != except {
			if changed, affected := b.rewrite.Apply(use); affected {
				use, used = changed, append(used, b)
			}
		}
	}
	return use, used
}

// remember keeps a few differing uses of each link. They bound darn's memory, however many tests run.
func (m *Mender) remember(use locator.Locator, snapshot *page.Snapshot, found []*page.Element) {
	const perLink, largestPage, mostLinks = 4, 3000, 150
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, link := range use {
		if len(link.Stack) == 0 || len(snapshot.Elements) > largestPage {
			continue
		}
		site := link.Stack[0]
		kept := m.samples[site]
		same := func(s sample) bool {
			return s.use.String() == use.String() && s.found[0].Wording() == found[0].Wording()
		}
		if len(kept) == 0 && len(m.samples) >= mostLinks {
			for other := range m.samples {
				if !m.sites[other] {
					delete(m.samples, other)
					break
				}
			}
		}
		if len(kept) < perLink && !slices.ContainsFunc(kept, same) {
			m.samples[site] = append(kept, sample{use, snapshot, found})
		}
	}
}

// Proposals returns copies of the proposals, in the order found.
func (m *Mender) Proposals() []store.Proposal {
	m.mu.Lock()
	defer m.mu.Unlock()
	all := make([]store.Proposal, len(m.breaks))
	for i, b := range m.breaks {
		all[i] = b.Proposal
	}
	return all
}

// Active returns the proposals whose edits are in force.
func (m *Mender) Active() []store.Proposal {
	m.mu.Lock()
	defer m.mu.Unlock()
	var all []store.Proposal
	for _, b := range m.breaks {
		if b.active() {
			all = append(all, b.Proposal)
		}
	}
	return all
}

func (m *Mender) find(id string) *Break {
	if at := slices.IndexFunc(m.breaks, func(b *Break) bool { return b.ID == id }); at >= 0 {
		return m.breaks[at]
	}
	return nil
}

// Update changes a proposal, which change may refuse. Its slices are shared with earlier copies: replace them, do not
// write into them.
func (m *Mender) Update(id string, change func(*store.Proposal) error) error {
	m.telling.Lock()
	defer m.telling.Unlock()
	m.mu.Lock()
	b := m.find(id)
	if b == nil {
		m.mu.Unlock()
		return fmt.Errorf("there is no proposal %s", id)
	}
	changed := b.Proposal
	err := change(&changed)
	if err == nil {
		b.Proposal = changed
		m.replan(b)
	}
	m.mu.Unlock()
	if err == nil {
		m.Changed(changed)
	}
	return err
}

// replan brings a break's rewrite in line with its chosen candidate.
func (m *Mender) replan(b *Break) {
	b.rewrite = nil
	if c := b.Choice(); c != nil && len(c.Edits) > 0 && len(c.With) > 0 {
		b.rewrite, _ = m.Source.Plan(c.Use, c.Span[0], c.Span[1], c.With) // it was planned once, on the same text
	}
}

// Decide sets a proposal's status and choice on a person's word.
func Decide(p *store.Proposal, status store.Status, candidate *int, author string) error {
	if candidate != nil {
		if *candidate < 0 || *candidate >= len(p.Candidates) {
			return errors.New("there is no such candidate")
		}
		if p.Chosen != *candidate {
			p.Chosen, p.Proof, p.ProofNote = *candidate, store.Unproved, ""
		}
	}
	if status == store.Accepted {
		if c := p.Choice(); c == nil || len(c.Edits) == 0 {
			return errors.New("this has no edit to accept: type a locator, or edit the source")
		}
		if p.Proof == store.Disproved {
			p.Proof, p.ProofNote = store.Unproved, ""
		}
	}
	p.Status, p.Author, p.DecidedAt = status, author, time.Now()
	p.Override = status == store.Accepted && (p.Verdict != store.Rot || p.Chosen != 0)
	return nil
}

// Keep drops the proposals that no test meets any more, and gives the others their tests.
func (m *Mender) Keep(tests map[string][]store.TestRef) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.breaks = slices.DeleteFunc(m.breaks, func(b *Break) bool { return len(tests[b.ID]) == 0 && b.Author == "" && !b.active() })
	for _, b := range m.breaks {
		b.Tests = tests[b.ID]
	}
}

// Clash reports whether two proposals' chosen edits cannot both be made.
func Clash(p, other store.Proposal) bool { return overlap(p.Choice().Edits, other.Choice().Edits) }

func identify(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))[:12]
}
