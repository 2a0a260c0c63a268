package mend

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/address"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
	"github.com/darn-dev/darn/triage/words"
)

// propose turns an answer into one proposal for each broken link.
func (m *Mender) propose(ctx context.Context, w *watch, a *answer) []*Break {
	m.Redactor.Add(w.step.Secrets(ctx)...)
	var note string
	var suggested []store.Candidate
	if m.Model != nil && !m.ModelOnAll && a.finding().Verdict() == store.Doubtful {
		note, suggested = m.consult(ctx, w, a)
	}
	var breaks []*Break
	for i := range max(1, len(a.links)) {
		b := m.describe(w, a.scene, a.finding(), store.BrokenLocator)
		link := a.scene.Chain[min(a.scene.BrokenLink(), len(a.scene.Chain)-1)]
		if i < len(a.links) {
			link = a.links[i][0].Use[a.links[i][0].From]
			for _, choice := range a.links[i] {
				b.Candidates = append(b.Candidates, m.candidate(a.scene.Page, a.findings[a.lead], choice))
			}
			b.Family = m.Redactor.String(family(link, a.links[i][0].With))
		}
		if len(a.links) < 2 {
			b.Candidates = slices.Concat(b.Candidates, m.runnersUp(ctx, w, a), suggested)
		}
		b.ModelNote = note
		m.locate(b, link)
		if i < len(a.links) && a.links[i][0].Rewrite != nil {
			b.definition, b.Site = a.links[i][0].Rewrite.Key, a.links[i][0].Rewrite.Site
		}
		// Rot is one decision for its definition. Anything else may hold for one value or one page alone.
		b.ID = identify(b.definition)
		if b.Verdict != store.Rot {
			b.ID = identify(b.definition, baseline.Mask(link.String()+a.scene.Place))
		}
		marked := a.scene.Chain
		if len(a.links) > 0 {
			marked = a.links[len(a.links)-1][0].Chain()
		}
		breaks = append(breaks, m.enter(ctx, w, b, a, marked))
	}
	return breaks
}

// failedStep makes a proposal, with nothing to accept, of a step that found its element and still failed.
func (m *Mender) failedStep(ctx context.Context, w *watch, scene verdict.Scene, failure verdict.Failure) *Break {
	m.Redactor.Add(w.step.Secrets(ctx)...)
	b := m.describe(w, scene, failure.Finding, store.FailedStep)
	b.Expected, b.Observed = m.Redactor.String(failure.Expected), m.Redactor.String(failure.Observed)
	b.Site, b.ID = b.StepAt, identify(b.StepAt.String(), b.Step, baseline.Mask(w.step.Links.String()+b.Expected))
	return m.enter(ctx, w, b, &answer{scene: scene}, scene.Chain)
}

func (m *Mender) describe(w *watch, scene verdict.Scene, f verdict.Finding, kind store.Kind) *Break {
	safe := m.Redactor.String
	b := &Break{attempts: 1, misspelt: f.Misspelt, needsEcho: f.NeedsEcho, Proposal: store.Proposal{
		Kind: kind, Locator: safe(w.step.Links.String()), Step: w.step.Name(), StepAt: w.step.Site(), URL: safe(origin(w.step.URL) + scene.Place),
		Tests: []store.TestRef{Ref(w.test)}, Verdict: f.Verdict(), Reason: safe(f.Reason()), Status: store.Pending, Candidates: []store.Candidate{},
		Expected: safe(w.step.Links.String()), Observed: "nothing like it",
	}}
	if f.Was != nil {
		b.Before, b.Expected = new(m.signals(scene.Before.Page, f.Was)), safe(f.Was.String())
	}
	if len(f.Targets) > 0 {
		b.Observed = safe(f.Targets[0].String())
	}
	if f.Hunk != nil {
		b.Hunk = &store.Hunk{File: f.Hunk.File, Line: f.Hunk.Line, Text: safe(f.Hunk.Text)}
	}
	return b
}

func (m *Mender) locate(b *Break, link locator.Link) {
	var err error
	if b.definition, b.Site, err = m.Source.Definition(link); err != nil {
		b.definition, b.Site = link.String(), b.StepAt
	}
	for _, site := range m.Source.Copies(link) {
		b.Suspects = append(b.Suspects, site.String())
	}
}

// enter records a break, unless the same is known. A fresh choice for a definition replaces the earlier one.
func (m *Mender) enter(ctx context.Context, w *watch, b *Break, a *answer, marked locator.Locator) *Break {
	m.mu.Lock()
	known := m.find(b.ID)
	if a.revises != nil && b.Verdict == store.Rot && b.definition == a.revises.definition {
		known = a.revises
	}
	switch {
	case known == nil:
		m.restore(b)
		m.breaks = append(m.breaks, b)
		m.replan(b)
	case known == a.revises && known.Author == "" && b.Verdict == store.Rot:
		known.Candidates, known.Chosen, known.Family, known.Proof = b.Candidates, 0, b.Family, store.Unproved
		known.attempts++
		m.replan(known)
	}
	for _, link := range w.step.Links {
		if len(link.Stack) > 0 {
			m.sites[link.Stack[0]] = true
		}
	}
	m.mu.Unlock()
	if known != nil {
		_ = m.Update(known.ID, func(*store.Proposal) error { return nil })
		return known
	}
	var evidence store.Evidence
	if m.Capture != nil && w.hold == nil {
		evidence = m.Capture(ctx, b.ID, w.step, marked)
	}
	_ = m.Update(b.ID, func(p *store.Proposal) error {
		p.Evidence = evidence
		return nil
	})
	if m.Model != nil && m.ModelOnAll && b.Kind == store.BrokenLocator && len(a.links) < 2 {
		m.consultLater(ctx, w, a, b.ID)
	}
	return b
}

// restore carries over what a person decided about the same break in an earlier session.
func (m *Mender) restore(b *Break) {
	at := slices.IndexFunc(m.Saved, func(p store.Proposal) bool { return p.ID == b.ID && p.Author != "" })
	if at < 0 {
		return
	}
	saved := m.Saved[at]
	if c := saved.Choice(); c != nil {
		same := func(other store.Candidate) bool {
			return other.Span == c.Span && baseline.Mask(other.With.String()) == baseline.Mask(c.With.String())
		}
		if b.Chosen = slices.IndexFunc(b.Candidates, same); b.Chosen < 0 {
			b.Chosen = 0
			rewrite, err := m.Source.Plan(c.Use, c.Span[0], c.Span[1], c.With)
			if err != nil && saved.Status == store.Accepted {
				return // the source has changed under the decision
			}
			if err == nil {
				c.Edits, b.Chosen = rewrite.Edits, len(b.Candidates)
				b.Candidates = append(b.Candidates, *c)
			}
		}
	}
	// An acceptance was of rot, or of a doubt that the person saw. It does not cover a worse verdict.
	if saved.Status != store.Accepted || saved.Verdict == b.Verdict || b.Verdict == store.Rot {
		b.Status, b.Author, b.DecidedAt, b.Override = saved.Status, saved.Author, saved.DecidedAt, saved.Override
	}
}

func (m *Mender) signals(snapshot *page.Snapshot, e *page.Element) store.Signals {
	s := verdict.Signals(snapshot, e)
	for _, text := range []*string{&s.Name, &s.Label, &s.Placeholder, &s.Text, &s.Alt, &s.Title, &s.TestID} {
		*text = m.Redactor.String(*text)
	}
	s.Surroundings = m.redactAll(s.Surroundings)
	return s
}

func (m *Mender) redactAll(texts []string) []string {
	safe := make([]string, len(texts))
	for i, text := range texts {
		safe[i] = m.Redactor.String(text)
	}
	return safe
}

func (m *Mender) candidate(snapshot *page.Snapshot, f verdict.Finding, choice address.Choice) store.Candidate {
	c := store.Candidate{
		Locator: m.Redactor.String(choice.Chain().String()), Source: store.FromDarn, Matches: len(f.Targets), Confidence: f.Confidence,
		Evidence: m.redactAll(f.Evidence), OnBaseline: choice.OnBaseline, Edits: []store.Edit{},
	}
	c.Use, c.Span, c.With = choice.Use, [2]int{choice.From, choice.To}, choice.With
	if len(f.Targets) > 0 {
		c.Signals = m.signals(snapshot, f.Targets[0])
	}
	if choice.Rewrite != nil {
		c.Edits = choice.Rewrite.Edits
	}
	for _, objection := range f.Objections {
		c.Objections = append(c.Objections, m.Redactor.String(objection.Text))
	}
	return c
}

// runnersUp are the other elements that a person might choose, where darn has not chosen.
func (m *Mender) runnersUp(ctx context.Context, w *watch, a *answer) []store.Candidate {
	if a.lead < 0 || a.finding().Verdict() == store.Rot {
		return nil
	}
	var all []store.Candidate
	for _, f := range a.findings[a.lead+1:] {
		if links, err := address.Solve(w.request(ctx, a.scene, f, nil)); err == nil && len(links) == 1 {
			all = append(all, m.candidate(a.scene.Page, f, links[0][0]))
		}
	}
	return all
}

// family names a change by the words that went and came, so that like changes can be accepted together.
func family(old locator.Link, with locator.Locator) string {
	was, is := words.Split(old.String()), words.Split(with.String())
	gone, come := words.Without(was, is), words.Without(is, was)
	if len(with) > 1 || with[0].Method != old.Method || len(gone)+len(come) > 4 {
		return old.String() + " → " + with.String()
	}
	return cmp.Or(strings.Join(gone, " "), "…") + " → " + cmp.Or(strings.Join(come, " "), "…")
}

func (m *Mender) decidedByPerson(breaks []*Break) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(breaks, func(b *Break) bool { return b.Override })
}
