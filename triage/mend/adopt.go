package mend

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/store"
)

// Carried is a Report on its way to another machine.
type Carried struct {
	Report
	Uses []Use
}

// Use is a locator that a test used, and what stood in for it.
type Use struct {
	Chain   locator.Locator
	Applied string
}

// Carry packs a report with its secrets masked. It is not whole if that had to leave out a locator.
func (m *Mender) Carry(r Report) (c Carried, whole bool) {
	safe := m.Redactor.String
	c.Report, whole = r, true
	c.Trespass, c.LoginFailed, c.Missed, c.Trouble = safe(r.Trespass), safe(r.LoginFailed), safe(r.Missed), m.redactAll(r.Trouble)
	seen := map[string]bool{}
	for i, chain := range r.uses {
		use := Use{chain, r.applied[i]}
		key, _ := json.Marshal(use)
		if text := chain.String() + use.Applied; safe(text) != text {
			whole = false
		} else if !seen[string(key)] {
			seen[string(key)], c.Uses = true, append(c.Uses, use)
		}
	}
	return c, whole
}

// Unpack is the report that was carried.
func (c Carried) Unpack() Report {
	r := c.Report
	r.uses, r.applied = nil, nil
	for _, use := range c.Uses {
		r.uses, r.applied = append(r.uses, use.Chain), append(r.applied, use.Applied)
	}
	return r
}

// Adopt makes one proposal of what several shards found about one break, the first to meet it first. It reports
// for each whether the result is what its tests ran with. Those of the others have to be probed again.
func (m *Mender) Adopt(found []store.Proposal) (stands []bool) {
	found = slices.Clone(found)
	for i := range found {
		found[i] = m.replanned(found[i])
	}
	b := &Break{Proposal: settle(found), attempts: 1}
	m.mu.Lock()
	m.replan(b)
	if b.rewrite != nil {
		b.definition = b.rewrite.Key
	}
	usable := severity(b.Proposal) > 0 || b.rewrite != nil && !slices.ContainsFunc(m.breaks, func(other *Break) bool {
		return other.active() && (other.definition == b.definition || overlap(other.Choice().Edits, b.Choice().Edits))
	})
	if usable {
		m.breaks = append(m.breaks, b)
	}
	m.mu.Unlock()
	if usable {
		m.Changed(b.Proposal)
	}
	for _, p := range found {
		stands = append(stands, usable && (severity(b.Proposal) > 0 || editsOf(p.Choice()) == editsOf(b.Choice())))
	}
	return stands
}

// replanned takes no edit on a file's word: each is planned here, from its locator, under this run's guardrails.
func (m *Mender) replanned(p store.Proposal) store.Proposal {
	p.Candidates = slices.Clone(p.Candidates)
	for i := range p.Candidates {
		c := &p.Candidates[i]
		c.Edits, c.Bridged = []store.Edit{}, false
		if rewrite, err := m.Source.Plan(c.Use, c.Span[0], c.Span[1], c.With); err == nil && (m.Refused == nil || !slices.ContainsFunc(rewrite.Edits, m.Refused)) {
			c.Edits = rewrite.Edits
		}
	}
	if p.Author == "" {
		p.Status = store.Pending
	}
	if p.Proof != store.Disproved && severity(p) == 0 {
		p.Proof, p.ProofNote = store.Unproved, ""
	}
	p.Evidence = store.Evidence{} // it stayed on the shard's machine
	return p
}

// severity is 0 for a proposal whose edit is to be made, and higher the more there is against it.
func severity(p store.Proposal) int {
	switch accepted := p.Status == store.Accepted; {
	case p.Status == store.MarkedRegression || p.Verdict == store.Regression && !accepted:
		return 3
	case !accepted && (p.Status != store.Pending || p.Verdict != store.Rot):
		return 2
	case p.Proof == store.Disproved:
		return 1
	}
	return 0
}

// settle returns the worst finding if any shard withheld the edit. Otherwise it returns the first, with the candidate
// that the most shards list: of those the best ranked, and of those the first shard's.
func settle(found []store.Proposal) store.Proposal {
	if worst := slices.MaxFunc(found, func(a, b store.Proposal) int { return severity(a) - severity(b) }); severity(worst) > 0 {
		return worst
	}
	if at := slices.IndexFunc(found, func(p store.Proposal) bool { return p.Author != "" }); at >= 0 {
		return found[at]
	}
	var all []store.Candidate
	shards, rank := map[string]int{}, map[string]int{}
	for _, p := range found {
		// Those before the chosen one have failed their proof.
		for i := max(p.Chosen, 0); i < len(p.Candidates); i++ {
			c := p.Candidates[i]
			if key := editsOf(&c); key != "" && (i == p.Chosen || c.Source == store.FromDarn && len(c.Objections) == 0) {
				if shards[key] == 0 {
					all = append(all, c)
				}
				shards[key]++
				rank[key] += i - p.Chosen
			}
		}
	}
	slices.SortStableFunc(all, func(a, b store.Candidate) int {
		return cmp.Or(shards[editsOf(&b)]-shards[editsOf(&a)], rank[editsOf(&a)]-rank[editsOf(&b)])
	})
	settled := found[0]
	settled.Candidates, settled.Chosen = all, 0
	return settled
}

func editsOf(c *store.Candidate) string {
	if c == nil || len(c.Edits) == 0 {
		return ""
	}
	return fmt.Sprint(c.Edits)
}

func overlap(some, others []store.Edit) bool {
	return slices.ContainsFunc(some, func(a store.Edit) bool {
		return slices.ContainsFunc(others, func(b store.Edit) bool {
			return a != b && a.File == b.File && (a.Start == b.Start || a.Start < b.End && b.Start < a.End)
		})
	})
}
