// Package harden replaces brittle locators before they break, with sturdier ones for the very same elements.
package harden

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/rig"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

// Result says what became of each brittle locator.
type Result struct {
	Queued []approvals.Approval `json:"queued"`
	Left   []Left               `json:"left"`
}

// Left is a brittle locator that stays as it is.
type Left struct {
	Site    locator.Site `json:"site"`
	Locator string       `json:"locator"`
	Reason  string       `json:"reason"`
}

// Run watches the tests that use the brittle locators twice: to gather alternatives, and to hold each against every use.
// It proves the best that remain with plain Playwright, and queues them. No file stays changed.
func Run(ctx context.Context, r *rig.Rig, queue approvals.Queue, brittle []health.Brittle) (Result, error) {
	h := &hardening{Rig: r, links: map[string]*link{}, result: Result{Queued: []approvals.Approval{}, Left: []Left{}}}
	if len(brittle) == 0 {
		return h.result, nil
	}
	if err := h.watch(ctx, brittle); err != nil {
		return h.result, err
	}
	proposals, err := h.propose(queue)
	if err != nil {
		return h.result, err
	}
	if len(proposals) > 0 {
		r.Say("Proving the edits with plain Playwright")
	}
	refusals, err := r.Prove(ctx, proposals, nil)
	if err != nil {
		return h.result, err
	}
	for _, p := range proposals {
		if why := refusals[p.ID]; why != "" {
			h.leave(p.Site, p.Locator, why)
			continue
		}
		p.Proof, p.Queued.OldMatches = store.Proved, approvals.HowMany(p.Choice().Matches)
		if _, err := queue.Add(p, approvals.Origin{Dir: r.Dir(), URL: r.URL, OldMatches: p.Queued.OldMatches}); err != nil {
			return h.result, err
		}
		h.result.Queued = append(h.result.Queued, approvals.Describe(p))
	}
	for _, b := range brittle {
		if !h.seen(b.Site) {
			h.leave(b.Site, b.Source, "No test came to use it.")
		}
	}
	slices.SortStableFunc(h.result.Left, func(a, b Left) int { return bySite(a.Site, b.Site) })
	return h.result, nil
}

func bySite(a, b locator.Site) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}

func (h *hardening) leave(site locator.Site, text, why string) {
	h.result.Left = append(h.result.Left, Left{site, h.Redactor.String(text), h.Redactor.String(verdict.Sentence(why))})
}

func (h *hardening) seen(site locator.Site) bool {
	for _, l := range h.links {
		if made := l.Stack[0]; made.File == site.File && made.Line == site.Line {
			return true
		}
	}
	return false
}

func (h *hardening) watch(ctx context.Context, brittle []health.Brittle) error {
	var sites []locator.Site
	for _, b := range brittle {
		for _, t := range b.Tests {
			sites = append(sites, locator.Site{File: t.File, Line: t.Line})
		}
	}
	tests, err := h.Select(ctx, sites, nil)
	if err != nil {
		return err
	}
	h.Say("Looking for sturdier locators on " + h.URL)
	if _, err := h.Run(ctx, tests, h.gather); err != nil {
		return err
	}
	var edits []store.Edit
	for _, l := range h.links {
		for _, a := range l.alternatives {
			edits = append(edits, a.Rewrite.Edits...)
		}
	}
	if len(edits) == 0 {
		return nil
	}
	if tests, err = h.Select(ctx, append(sites, h.Source.Reach(edits)...), nil); err != nil {
		return err
	}
	h.Say("Comparing them with the old ones at every use")
	h.compared, err = h.Unedited(ctx, tests, h.compare)
	return err
}

// propose picks one alternative for each link. A position goes first, as its edit takes the link before it along.
func (h *hardening) propose(queue approvals.Queue) (proposals []store.Proposal, err error) {
	links := slices.SortedFunc(maps.Values(h.links), func(a, b *link) int {
		return cmp.Or(order(a)-order(b), bySite(a.site, b.site))
	})
	replaced := map[locator.Site]bool{}
	for _, l := range links {
		if replaced[l.Stack[0]] {
			continue
		}
		a, why := h.best(l, rig.Edits(proposals...))
		if a == nil {
			h.leave(l.site, l.String(), why)
			continue
		}
		for _, old := range a.Use[a.From:a.To] {
			replaced[old.Stack[0]] = true
		}
		p := h.proposal(l, a)
		if refused, err := queue.TurnedDown(p); err != nil {
			return nil, err
		} else if refused {
			h.leave(l.site, l.String(), "A person has rejected "+a.With.String())
			continue
		}
		proposals = append(proposals, p)
	}
	slices.SortStableFunc(proposals, func(a, b store.Proposal) int { return bySite(a.Site, b.Site) })
	return proposals, nil
}

func order(l *link) int {
	if l.Positional() {
		return 0
	}
	return 1
}

func (h *hardening) best(l *link, taken []store.Edit) (*alternative, string) {
	why := ""
	for _, a := range l.alternatives {
		switch {
		case a.fault != "":
			why = cmp.Or(why, a.With.String()+" "+a.fault)
		case len(h.passing(a)) == 0:
			why = cmp.Or(why, "No test that uses it passes.")
		case rig.Clash(a.Rewrite.Edits, taken):
			why = cmp.Or(why, "Another patch changes the same code. Harden again once that is decided.")
		default:
			return a, ""
		}
	}
	return nil, cmp.Or(why, l.why, "No step found an element with it.")
}

func (h *hardening) passing(a *alternative) (refs []store.TestRef) {
	for _, t := range h.compared.Tests {
		if a.users[t.ID] && h.compared.First(t).Green() {
			refs = append(refs, mend.Ref(t))
		}
	}
	return refs
}

func (h *hardening) proposal(l *link, a *alternative) store.Proposal {
	safe := h.Redactor.String
	c := store.Candidate{
		Locator: safe(a.Chain().String()), Source: store.FromDarn, Matches: a.matches, Edits: a.Rewrite.Edits,
		// What is left of doubt is about uses that the run did not see, and shrinks with each that it did.
		Confidence: min(0.99, math.Round(100-10/float64(a.agreed))/100),
		Evidence:   []string{fmt.Sprintf("it finds the same elements as the old locator at every use that the run saw (%d)", a.agreed)},
	}
	if text := a.Use.String(); safe(text) == text {
		c.Use, c.Span, c.With = a.Use, [2]int{a.From, a.To}, a.With
	}
	return store.Proposal{
		ID: approvals.ID(store.Hardening, a.Rewrite.Key), Kind: store.Hardening, Site: a.Rewrite.Site, Locator: safe(a.Use.String()),
		Step: a.call.Name(), StepAt: a.call.Site(), Tests: h.passing(a), Candidates: []store.Candidate{c},
		Reason: safe(fmt.Sprintf("%s %s.", l.String(), health.Brittleness(l.Link))),
	}
}

// hardening is one run. The watchers hold mu.
type hardening struct {
	*rig.Rig
	compared *probe.Outcome
	result   Result

	mu    sync.Mutex
	links map[string]*link // by the key of their definition
	typed []string
}
