package mutation

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

// Kind is one way of changing a page.
type Kind struct {
	Name    string
	Harmful bool
	// Removes is set if the element is no longer on the page.
	Removes bool
	// Behavioural faults show only in what the step does, so no look at the page can find them.
	Behavioural bool

	apply func(*draft) bool
	// churn is how many mutants in ten also get new ids and classes, as a real change seldom comes alone.
	churn int
}

// Kinds are all the mutations, the harmless ones first.
var Kinds = []Kind{
	{Name: "reworded", apply: reword},
	{Name: "case-or-punctuation", apply: polish},
	{Name: "tag-or-role", apply: retag},
	{Name: "name-source", apply: relabel},
	{Name: "new-ids", apply: newIDs},
	{Name: "new-classes", apply: newClasses},
	{Name: "marks-removed", apply: dropMarks},
	{Name: "wrapped", apply: wrap, churn: 3},
	{Name: "moved", apply: move, churn: 5},
	{Name: "reordered", apply: reorder, churn: 10},
	{Name: "duplicated", apply: addDuplicate},
	{Name: "several", apply: several},

	{Name: "deleted", Harmful: true, Removes: true, apply: deleteTarget, churn: 4},
	{Name: "deleted-by-look-alike", Harmful: true, Removes: true, apply: deleteBesideLookAlike, churn: 4},
	{Name: "other-rows-twin", Harmful: true, Removes: true, apply: leaveTwin, churn: 4},
	{Name: "replaced", Harmful: true, Removes: true, apply: replace, churn: 3},
	{Name: "other-object", Harmful: true, apply: widen, churn: 3},
	{Name: "opposite", Harmful: true, apply: oppose, churn: 3},
	{Name: "typo", Harmful: true, apply: misspell, churn: 3},
	{Name: "i18n-key", Harmful: true, apply: showKey, churn: 3},
	{Name: "template-leak", Harmful: true, apply: leak, churn: 3},
	{Name: "lost-label", Harmful: true, apply: loseLabel, churn: 3},
	{Name: "changed-data", Harmful: true, apply: changeData},
	{Name: "renamed-unusable", Harmful: true, apply: disable},
	{Name: "renamed-dead", Harmful: true, Behavioural: true, apply: deadHandler},
	{Name: "renamed-throws", Harmful: true, Behavioural: true, apply: throw},
	{Name: "renamed-5xx", Harmful: true, Behavioural: true, apply: serverError},
	{Name: "renamed-other-write", Harmful: true, Behavioural: true, apply: otherWrite},
}

// Mutant is a step whose locator a mutation has broken. A matcher is given the Scene, and nothing else.
type Mutant struct {
	Scene verdict.Scene
	Note  string // what was done

	right     *page.Element // nil if no repair is right
	blocked   *page.Element // the target, if Playwright would refuse to act on it
	behaviour *behaviour    // nil if the recording does not show what the step did
}

// Mutate passes up to count different mutants to each. The same seed gives the same ones.
func (a *App) Mutate(kind Kind, seed uint64, count int, each func(*Mutant)) error {
	stream := fnv.New64a()
	_, _ = stream.Write([]byte(a.Name + " " + kind.Name)) // a hash takes any write
	random, seen := rand.New(rand.NewPCG(seed, stream.Sum64())), map[string]bool{}
	// An app has only so many targets of some kinds, and a long run of failures shows that they are used up.
	const patience = 200
	for failures := 0; len(seen) < count && failures < patience; failures++ {
		pool := [][]*subject{a.recorded, a.recorded, a.controls, a.controls, a.texts}[random.IntN(5)]
		if kind.Behavioural || len(pool) == 0 {
			pool = a.recorded
		}
		m, err := mutate(pool[random.IntN(len(pool))], kind, random)
		if err != nil {
			return err
		}
		if m == nil {
			continue
		}
		if key := m.Scene.Call.Name() + m.Scene.Chain.String() + m.Note; !seen[key] {
			seen[key], failures = true, 0
			each(m)
		}
	}
	return nil
}

// mutate returns nil if the kind does not suit the subject, or breaks none of its locators.
func mutate(s *subject, kind Kind, random *rand.Rand) (*Mutant, error) {
	if len(s.chains()) == 0 {
		return nil, nil
	}
	d, err := newDraft(s, random)
	if err != nil || !kind.apply(d) {
		return nil, err
	}
	if d.IntN(10) < kind.churn {
		newMarks(d)
	}
	snapshot, err := d.finish()
	if err != nil {
		return nil, err
	}
	for _, i := range d.Perm(len(s.chains())) {
		chain := s.chains()[i]
		now := Sight(snapshot, s.place, chain)
		if found := len(now.Found()); found == 1 || found > 1 && !slices.Contains(now.Found(), d.el) {
			continue
		}
		before, call := Sight(s.Snapshot, s.place, chain), s.call
		call.Links = chain
		m := &Mutant{Scene: verdict.Scene{Call: call, Chain: chain, Sighting: now, Before: &before}, Note: strings.Join(d.notes, "; ")}
		if !kind.Harmful {
			m.right = d.el
		}
		if d.blocked {
			m.blocked = d.el
		}
		if s.observed() {
			m.behaviour = s.behave(snapshot)
			m.Scene.Checkable = verdict.Checkable(m.behaviour.old, m.behaviour.step, "")
			if kind.Removes {
				m.behaviour.doOtherJob()
			}
		}
		if d.fault != nil {
			d.fault(m.behaviour)
		}
		return m, nil
	}
	return nil, nil
}

// Sight is what a chain matches on a snapshot, link by link.
func Sight(on *page.Snapshot, place string, chain locator.Locator) verdict.Sighting {
	sighting, found := verdict.Sighting{Page: on, Place: place}, on.Elements[:1]
	for i := range chain {
		found, _ = on.FindIn(found, chain[i:i+1])
		sighting.Matches = append(sighting.Matches, found)
	}
	return sighting
}

// IsRight reports whether a repair that leads to these elements is right. What only wraps the element counts.
func (m *Mutant) IsRight(found ...*page.Element) bool {
	if m.right == nil || len(found) != 1 {
		return false
	}
	outer, inner := found[0], m.right
	if inner.Holds(outer) {
		outer, inner = inner, outer
	}
	other := func(e *page.Element) bool { return e.Control() && !e.Holds(inner) && !inner.Holds(e) }
	return outer == inner || !isField(m.right) && outer.Holds(inner) && outer.Text == inner.Text && inner.Depth-outer.Depth <= 4 &&
		!slices.ContainsFunc(m.Scene.Page.Below(outer), other)
}

// Answer is what darn makes of a mutant.
type Answer struct {
	// Finding is the first that has a candidate, or else the first.
	verdict.Finding
	Accepted bool
}

// Ask judges the scene and, if darn would go on, what the step then does.
func (m *Mutant) Ask() Answer {
	findings := verdict.Judge(m.Scene)
	lead := slices.IndexFunc(findings, func(f verdict.Finding) bool { return len(f.Targets) > 0 })
	a := Answer{Finding: findings[max(lead, 0)], Accepted: lead == 0 && findings[0].Verdict() == store.Rot}
	if slices.Contains(a.Targets, m.blocked) {
		a.Accepted = false // the test stays red, whatever darn thinks
	}
	if b := m.behaviour; a.Accepted && b != nil {
		repair := verdict.Repair{Step: b.step, OldStep: b.step, Subject: a.Targets[0].String(), Firm: a.Firm}
		for _, effect := range (verdict.Run{Old: b.old, Now: b.now, Repairs: []verdict.Repair{repair}}).Effects() {
			a.Objections = append(a.Objections, effect.Objections...)
		}
		a.Accepted = a.Verdict() == store.Rot
	}
	return a
}
