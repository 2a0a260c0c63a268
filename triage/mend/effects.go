package mend

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

// repair is a step that went through edits.
type repair struct {
	verdict.Repair
	proposals []string
	needed    []string // those without any one of which the step fails
}

func (w *watch) noteRepair(f verdict.Finding, breaks []*Break) {
	r := repair{proposals: idsOf(breaks), needed: w.needed(breaks), Repair: verdict.Repair{
		Step: w.index, OldStep: w.oldIndex, Subject: f.Targets[0].String(), Firm: f.Firm, Hovers: w.step.Method == "hover", Typed: w.step.Typed(),
	}}
	// The test in which the edit was decided may never get as far as to show it.
	w.needsEcho = f.NeedsEcho || !f.Firm && w.step.Points() && slices.ContainsFunc(breaks, func(b *Break) bool { return b.needsEcho })
	if w.needsEcho {
		r.Echo = &verdict.Answer{} // until the page has given one
	}
	r.Misspelt = !slices.ContainsFunc(breaks, func(b *Break) bool { return !b.misspelt })
	if f.Was != nil {
		r.Was = f.Was.Text
	}
	w.with(func() {
		for _, id := range r.proposals {
			if !slices.Contains(w.report.Needed, id) {
				w.report.Needed = append(w.report.Needed, id)
			}
		}
		w.repairs = append(w.repairs, r)
	})
}

// needed returns the edits without which the step would find nothing. An edit may also bear on a link that still works.
func (w *watch) needed(breaks []*Break) (ids []string) {
	if len(breaks) == 1 && w.dead {
		return idsOf(breaks)
	}
	finds := func(except *Break) (found, known bool) {
		chain, _ := w.mender.apply(w.step.Links, except)
		elements, known := w.sighting.Page.Find(chain)
		return len(elements) > 0, known && probe.InFrame(chain) == 0
	}
	if found, known := finds(nil); !found || !known {
		return nil
	}
	for _, b := range breaks {
		if found, known := finds(b); known && !found {
			ids = append(ids, b.ID)
		}
	}
	return ids
}

func idsOf(breaks []*Break) []string {
	ids := make([]string, len(breaks))
	for i, b := range breaks {
		ids[i] = b.ID
	}
	return ids
}

// toWithhold returns the fewest proposals whose absence keeps a step red, and how many tests can reach them.
func (m *Mender) toWithhold(r repair) (ids []string, cost int) {
	if len(r.needed) == 0 {
		return r.proposals, verdict.Needless
	}
	least := slices.MinFunc(r.needed, func(a, b string) int { return cmp.Compare(m.reach(a), m.reach(b)) })
	return []string{least}, m.reach(least)
}

func (m *Mender) reach(id string) int {
	if count, known := m.reaches.Load(id); known {
		return count.(int)
	}
	count := 0
	for _, p := range m.Proposals() {
		if p.ID == id && p.Choice() != nil {
			count = len(m.Source.Reach(p.Choice().Edits))
		}
	}
	m.reaches.Store(id, count)
	return count
}

// noteEffects keeps what the check of effects needs of a step that is about to be made.
func (w *watch) noteEffects() {
	const mostActions = 40
	if w.sighting.Page == nil {
		return
	}
	w.noteLook(w.sighting.Page)
	if !w.step.Acts() {
		return
	}
	var reply *verdict.Answer
	before := w.onBaseline()
	if before != nil {
		reply = &verdict.Answer{OldStep: w.oldIndex, OldBefore: before.Page, Before: w.sighting.Page}
	}
	w.with(func() {
		if found := w.sighting.Found(); len(found) > 0 && w.old == nil {
			action := verdict.Action{Step: w.index, Call: w.step.Call, Page: w.sighting.Page, Element: found[0]}
			w.actions = append(w.actions[max(0, len(w.actions)-mostActions):], action)
		}
		if w.previous, w.reply = w.sighting.Page, reply; before != nil {
			w.keys.Note(*before, w.sighting)
			if w.visit == nil || w.visit.OldBefore.URL != before.Page.URL {
				w.visit = reply
			}
		}
	})
	if w.needsEcho && reply != nil {
		after := w.pageAfter(w.oldIndex)
		w.with(func() { reply.OldAfter, w.repairs[len(w.repairs)-1].Echo = after, reply })
	}
}

// noteLook adds a page to the answer to the last action.
func (a *attempt) noteLook(snapshot *page.Snapshot) {
	const most = 6
	a.with(func() {
		if a.reply != nil {
			a.reply.After = append(a.reply.After[:min(len(a.reply.After), most-1)], snapshot)
		}
	})
}

// run is the attempt as the check of effects sees it. The caller holds the lock.
func (a *attempt) run() verdict.Run {
	run := verdict.Run{Old: a.old, Now: &a.trail, Entered: slices.Concat(a.typed, a.chosen, a.renames), Keys: a.keys}
	for _, r := range a.repairs {
		r.Carried = a.carried[r.Typed]
		run.Repairs = append(run.Repairs, r.Repair)
	}
	if a.endsWithReply() {
		run.Ending, run.Visit = *a.reply, *a.visit
		run.Visit.OldAfter, run.Visit.After = a.reply.OldAfter, a.reply.After
	}
	return run
}

// endsWithReply reports whether the last action so far was the last on the baseline too. The caller holds the lock.
func (a *attempt) endsWithReply() bool {
	return a.reply != nil && !slices.ContainsFunc(a.old.Steps[a.reply.OldStep+1:], func(s *baseline.Step) bool { return s.Acts })
}

// close lets a repaired test's last action do all that it did on the baseline, before the page closes.
func (w *watch) close(ctx context.Context) {
	_, snapshot := w.finish(ctx, w.step, func() bool { return w.attempt.run().Awaited() })
	var reply *verdict.Answer
	w.with(func() {
		if w.endsWithReply() {
			reply = w.reply
		}
	})
	if snapshot == nil || reply == nil {
		return
	}
	after := w.pageAfter(reply.OldStep)
	w.with(func() { reply.OldAfter = after })
	for began := time.Now(); ; {
		var differs bool
		w.noteLook(snapshot)
		w.with(func() { differs = w.attempt.run().EndsOtherwise() })
		if !differs || time.Since(began) > settleLimit || !sleep(ctx, 3*pace(time.Since(began))) {
			return
		}
		if later, err := w.step.Read(ctx, nil); err == nil {
			snapshot = later
		}
	}
}

// checkEffects withdraws the repairs of a green attempt that hide something, and returns their proposals.
func (p *Pass) checkEffects(a *attempt) (withheld []string) {
	var effects []verdict.Effect
	a.with(func() {
		run := a.run()
		run.Diff, run.Actions = p.mender.Diff, a.actions
		run.Cost = func(i int) int {
			_, cost := p.mender.toWithhold(a.repairs[i])
			return cost
		}
		effects = run.Effects()
	})
	for i, effect := range effects {
		ids := a.repairs[i].proposals
		if len(effect.Objections) > 0 && len(ids) > 1 {
			ids, _ = p.mender.toWithhold(a.repairs[i])
		}
		for _, id := range ids {
			if p.mender.weighEffect(id, a.test, effect) {
				withheld = append(withheld, id)
			}
		}
	}
	return withheld
}

// weighEffect adds what a repaired step did to its proposal. It reports whether that takes the edit out of force.
func (m *Mender) weighEffect(id string, test probe.Test, effect verdict.Effect) (withheld bool) {
	_ = m.Update(id, func(p *store.Proposal) error {
		if p.Choice() == nil {
			return nil
		}
		p.Candidates = slices.Clone(p.Candidates)
		c := p.Choice()
		if evidence := m.Redactor.String(effect.Evidence); len(effect.Objections) == 0 {
			if evidence != "" && !slices.Contains(c.Evidence, evidence) && len(c.Evidence) < 7 {
				c.Evidence, c.Confidence = append(slices.Clip(c.Evidence), evidence), min(0.99, math.Round(100*(c.Confidence+(1-c.Confidence)/2))/100)
			}
			return nil
		}
		worst := slices.MaxFunc(effect.Objections, func(a, b verdict.Objection) int { return cmp.Compare(a.Weight, b.Weight) })
		text := m.Redactor.String(worst.Text)
		// Another locator for the same element would do the same.
		for i, other := range p.Candidates {
			if reflect.DeepEqual(other.Signals, c.Signals) && !slices.Contains(other.Objections, text) {
				p.Candidates[i].Objections = append(slices.Clip(other.Objections), text)
				p.Candidates[i].Confidence = math.Ceil(other.Confidence*[]float64{65, 45, 6}[worst.Weight]) / 100
			}
		}
		if withheld = !p.Override; withheld && p.Verdict != store.Regression {
			p.Verdict, p.Reason, p.Observed = verdict.Of(effect.Objections), verdict.Sentence(text), text
			p.ProofNote = fmt.Sprintf("With this edit, %s would pass, though %s.", page.Quote(Ref(test).Title), text)
			p.Proof = store.Unproved
			if p.Status == store.Accepted {
				p.Status, p.Author = store.Pending, "" // it was accepted as rot, before this was known
			}
		}
		return nil
	})
	return withheld
}
