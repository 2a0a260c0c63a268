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

// consult asks the model about a break. If binding, it may confirm a candidate for which there is evidence, though too
// little. It overrules no guard, and on its word alone nothing is accepted.
func (m *Mender) consult(ctx context.Context, w *watch, a *answer, live finder, binding bool) (note string, candidates []store.Candidate) {
	advice, err := m.Model.Advise(ctx, m.question(w, a))
	if err != nil {
		note = m.Redactor.String(verdict.Sentence("the model gave no answer: " + err.Error()))
		if m.Notify != nil {
			m.Notify(note)
		}
		return note, nil
	}
	for _, text := range advice.Locators {
		c, err := m.offer(text, store.FromModel, a, live)
		if err == nil && !slices.ContainsFunc(candidates, func(other store.Candidate) bool { return other.Locator == c.Locator }) {
			candidates = append(candidates, c)
		}
	}
	if f := &a.findings[0]; binding && advice.Agrees && len(f.Targets) > 0 && !f.Guarded() {
		f.Confirm("the model " + m.Model.Name() + " confirms it")
	}
	return m.Redactor.String(fmt.Sprintf("%s says %s: %s", m.Model.Name(), advice.Verdict, advice.Reason)), candidates
}

// consultLater asks without holding the test. By then the page is gone, so matches are counted on its snapshot.
func (m *Mender) consultLater(ctx context.Context, w *watch, a *answer, id string) {
	onSnapshot := func(chains ...locator.Locator) [][]*page.Element {
		found, _ := a.scene.Page.Find(chains[0])
		return [][]*page.Element{found}
	}
	m.background.Go(func() {
		note, candidates := m.consult(context.WithoutCancel(ctx), w, a, onSnapshot, false)
		_ = m.Update(id, func(p *store.Proposal) error {
			p.ModelNote, p.Candidates = note, slices.Concat(p.Candidates, candidates)
			return nil
		})
	})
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
