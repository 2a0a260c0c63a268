package mend

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/address"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/model"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

type finder = func(...locator.Locator) [][]*page.Element

// offer checks a locator that a model or a person wrote, and makes a candidate of it. The text is parsed, never run.
func (m *Mender) offer(text string, by store.Source, a *answer, live finder) (store.Candidate, error) {
	chain, err := source.ParseLocator(text)
	if err != nil {
		return store.Candidate{}, err
	}
	use, found := a.scene.Chain, live(chain)[0]
	// What the two chains share at either end stays as it is in the source.
	from, to, end := 0, len(use), len(chain)
	for from < min(to, end)-1 && use[from].String() == chain[from].String() {
		from++
	}
	for to > from+1 && end > from+1 && use[to-1].String() == chain[end-1].String() {
		to, end = to-1, end-1
	}
	choice := address.Choice{Use: use, From: from, To: to, With: chain[from:end]}
	if choice.Rewrite, err = m.Source.Plan(use, from, to, choice.With); err != nil && to-from > 1 {
		// The chain may be put together from several places, of which only the last can change.
		last := address.Choice{Use: use, From: len(use) - 1, To: len(use), With: chain[len(chain)-1:]}
		if rewrite, failed := m.Source.Plan(use, last.From, last.To, last.With); failed == nil && slices.Equal(live(last.Chain())[0], found) {
			choice, err = last, nil
			choice.Rewrite = rewrite
		}
	}
	f := verdict.Offered(a.scene, a.findings, found)
	if err != nil {
		f.Doubt("darn cannot write the change: " + strings.TrimSuffix(err.Error(), "."))
	}
	if len(found) == 0 || len(found) > 1 && !a.scene.Call.TakesList() {
		choice.Rewrite = nil
	}
	c := m.candidate(a.scene.Page, f, choice)
	c.Source = by
	return c, nil
}

func indexOf(candidates []store.Candidate, locator string) int {
	return slices.IndexFunc(candidates, func(c store.Candidate) bool { return c.Locator == locator })
}

// ask returns the model's advice, and a note of it or of why there is none.
func (m *Mender) ask(ctx context.Context, question model.Question) (advice model.Advice, note string) {
	advice, err := m.Model.Advise(ctx, question)
	if err == nil {
		return advice, m.Redactor.String(fmt.Sprintf("%s says %s: %s", m.Model.Name(), advice.Verdict, advice.Reason))
	}
	note = m.Redactor.String(verdict.Sentence("the model gave no answer: " + err.Error()))
	if m.Notify != nil {
		m.Notify(note)
	}
	return advice, note
}

// consult asks the model about a break while its test waits. It may confirm a candidate for which there is
// evidence, though too little. It overrules no guard, and on its word alone nothing is accepted.
func (m *Mender) consult(ctx context.Context, w *watch, a *answer) (note string, candidates []store.Candidate) {
	advice, note := m.ask(ctx, m.question(w, a))
	for _, text := range advice.Locators {
		if c, err := m.offer(text, store.FromModel, a, w.live(ctx, a.scene.Page)); err == nil && indexOf(candidates, c.Locator) < 0 {
			candidates = append(candidates, c)
		}
	}
	if f := &a.findings[0]; advice.Agrees && len(f.Targets) > 0 && !f.Guarded() {
		f.Confirm("the model " + m.Model.Name() + " confirms it")
	}
	return note, candidates
}

// consultLater asks without holding the test. By the time of the answer the page is gone, so a locator that darn has not
// tried itself is no candidate until CheckAt has.
func (m *Mender) consultLater(ctx context.Context, w *watch, a *answer, id string) {
	question := m.question(w, a)
	_ = m.Update(id, func(p *store.Proposal) error {
		p.Asking = true
		return nil
	})
	go func() {
		advice, note := m.ask(context.WithoutCancel(ctx), question)
		_ = m.Update(id, func(p *store.Proposal) error {
			p.Asking, p.ModelNote, p.Candidates = false, note, slices.Clone(p.Candidates)
			for _, text := range advice.Locators {
				chain, err := source.ParseLocator(text)
				if err != nil {
					continue
				}
				text = m.Redactor.String(chain.String())
				if known := indexOf(p.Candidates, text); known >= 0 {
					p.Candidates[known].Seconded = p.Candidates[known].Source != store.FromModel
				} else if !slices.Contains(p.Unchecked, text) {
					p.Unchecked = append(slices.Clip(p.Unchecked), text)
				}
			}
			return nil
		})
	}()
}

// CheckAt makes the pass try the model's unchecked locators at their proposals' steps, and go on. Call done after the run.
func (p *Pass) CheckAt(proposals []store.Proposal) (done func()) {
	m := p.mender
	// Only the first word on a proposal counts, as a step may be met again, and on another page.
	conclude := func(id string, checked []store.Candidate) {
		_ = m.Update(id, func(p *store.Proposal) error {
			if len(p.Unchecked) > 0 && len(checked) == 0 {
				p.ModelNote += " Its locators are left out, as the test did not reach this page again."
			}
			for _, c := range checked {
				if len(p.Unchecked) > 0 && indexOf(p.Candidates, c.Locator) < 0 {
					p.Candidates = append(slices.Clip(p.Candidates), c)
				}
			}
			p.Unchecked = nil
			return nil
		})
	}
	p.hold = &holdRequest{proposals, m.Redactor.String, func(ctx context.Context, h *Held) bool {
		var checked []store.Candidate
		for _, text := range proposals[p.hold.at(h.step)].Unchecked {
			if c, err := h.weigh(ctx, text, store.FromModel); err == nil {
				checked = append(checked, c)
			}
		}
		conclude(h.id, checked)
		return true
	}}
	return func() {
		for _, proposal := range proposals {
			conclude(proposal.ID, nil)
		}
	}
}

func (m *Mender) question(w *watch, a *answer) model.Question {
	snapshot, f := a.scene.Page, a.finding()
	q := model.Question{Locator: a.scene.Chain.String(), Step: w.step.Name(), Test: Ref(w.test).Title, Hunk: f.Hunk}
	w.with(func() { q.Values = slices.Clone(w.typed) })
	if f.Was != nil {
		q.Before = new(verdict.Signals(a.scene.Before.Page, f.Was))
	}
	if len(a.links) > 0 && a.lead == 0 {
		q.Leading = &model.Leading{Locator: a.links[len(a.links)-1][0].Chain().String(), Element: model.Element{ID: f.Targets[0].ID, Signals: verdict.Signals(snapshot, f.Targets[0])}}
	}
	units, intent := match.NewUnits(snapshot), match.ReadIntent(a.scene.Chain[a.scene.BrokenLink()], "")
	relevance := map[*page.Element]float64{}
	elements := Meaningful(snapshot)
	for _, e := range elements {
		relevance[e] = intent.Fit(units, e).Score
		if slices.ContainsFunc(a.findings, func(f verdict.Finding) bool { return slices.Contains(f.Targets, e) }) {
			relevance[e]++
		}
	}
	slices.SortStableFunc(elements, func(a, b *page.Element) int { return cmp.Compare(relevance[b], relevance[a]) })
	for _, e := range elements[:min(len(elements), 80)] {
		q.Elements = append(q.Elements, model.Element{ID: e.ID, Signals: verdict.Signals(snapshot, e)})
	}
	return q
}

// Meaningful returns the visible elements that have a role, a test id or text of their own, in document order.
func Meaningful(snapshot *page.Snapshot) []*page.Element {
	return slices.DeleteFunc(slices.Clone(snapshot.Elements), func(e *page.Element) bool {
		spoken := e.Up != nil && e.Up.Control() && e.Up.Text == e.Text
		return !e.Is(page.Visible) || e.Role == "rowgroup" || e.Role == "" && (e.Own == "" || spoken) && !e.Control() && snapshot.TestID(e) == ""
	})
}
