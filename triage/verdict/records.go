package verdict

import (
	"slices"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// record is the row or card around an element of the baseline.
type record struct {
	*page.Element
	marks   []string // the words that tell it from the records beside it
	foreign []string // and theirs
}

func recordOf(units *match.Units, e *page.Element) record {
	const most = 30
	var r record
	if r.Element, r.marks = distinguish(units, e); len(r.marks) > 0 {
		peers := match.Series(r.Element)
		at := slices.Index(peers, r.Element)
		for _, peer := range peers[max(0, at-most):min(len(peers), at+most)] {
			r.foreign = append(r.foreign, slices.DeleteFunc(words.Without(words.Split(peer.Text), words.Split(r.Text)), words.Numeric)...)
		}
	}
	return r
}

// isIn reports whether a container has the record's own words.
func (r record) isIn(holder *page.Element) bool {
	return 2*len(words.Without(r.marks, words.Split(holder.Text+" "+holder.Name))) <= len(r.marks)
}

// around returns the record in which an element of the new page lies: the widest container that holds no twin of it,
// and is not plainly another's.
func (r record) around(units *match.Units, e *page.Element) *page.Element {
	if e.Wording() == "" {
		e = units.Top(e) // all icons look alike but for what is around them
	}
	another := func(holder *page.Element) bool {
		own := words.Split(holder.Text)
		return len(match.Series(holder)) > 1 && !units.Together(holder, e) && !r.isIn(holder) && 2*len(words.Without(own, r.foreign)) < len(own)
	}
	holder := e
	for holder.Up != nil && holder != match.Record(e.Up) && len(holder.Text) < 2*len(r.Text)+20 && !another(holder) && twinIn(units, holder.Up, e) == nil {
		holder = holder.Up
	}
	return holder
}

// guardRecord checks that a candidate lies in the same row or card, and is not its twin in another.
func guardRecord(f *Finding, pairing *match.Pairing, m match.Match) {
	r := recordOf(pairing.Old(), m.Old)
	if len(r.marks) == 0 {
		return
	}
	if holder := r.around(pairing.New(), m.New); r.isIn(holder) {
		f.credit(1, "it lies in the same row")
	} else {
		f.object(Broken, "the %s for %s is gone, and the one that is left belongs to %s", m.Old, page.Quote(r.Text), page.Quote(holder.Text))
	}
}

// inOwnRecord ranks again among the elements of the old one's own row, if the best of all lies in another. A button that
// has moved to the other end of its row has the neighbours of the next row's.
func inOwnRecord(pairing *match.Pairing, ranked []match.Match, fits func(*page.Element) bool) []match.Match {
	at := slices.IndexFunc(ranked, func(m match.Match) bool { return m.TakenBy == nil })
	if at < 0 {
		return ranked
	}
	best := ranked[at]
	r := recordOf(pairing.Old(), best.Old)
	other := best.New
	if len(r.marks) > 0 {
		other = r.around(pairing.New(), best.New)
	}
	if len(r.marks) == 0 || r.isIn(other) {
		return ranked
	}
	rows := slices.DeleteFunc(match.Series(other), func(row *page.Element) bool { return !r.isIn(row) })
	if len(rows) != 1 {
		return ranked
	}
	// Its counterpart there has to be the same kind of thing, or the row has lost it.
	own := pairing.Rank(best.Old, func(e *page.Element) bool {
		return fits(e) && rows[0].Holds(e) && e.Tag == best.New.Tag && e.Depth == best.New.Depth && firstClass(e) == firstClass(best.New)
	})
	if len(own) != 1 || own[0].TakenBy != nil && r.Holds(own[0].TakenBy) {
		return ranked
	}
	own[0].TakenBy = nil // the next row's has no claim here
	return own
}

// distinguish returns the record around an element, and the words that tell it from the records beside it.
func distinguish(units *match.Units, e *page.Element) (*page.Element, []string) {
	record := match.Record(units.Top(e).Up)
	if record == nil {
		// A card has no role, and shows itself by repeating.
		for at := units.Top(e).Up; at != nil && at.Up != nil && e.Depth-at.Depth < 7; at = at.Up {
			if twin := twinIn(units, at.Up, e); twin != nil {
				if twinIn(units, at, e) == nil {
					record = at
				}
				break
			}
		}
	}
	if record == nil || len(record.Text) > 300 {
		return nil, nil
	}
	marks := words.Without(words.Split(record.Text), words.Split(e.Text))
	if peers := match.Peers(record); len(peers) > 1 {
		marks = slices.DeleteFunc(marks, func(word string) bool {
			shared := 0
			for _, peer := range peers[:min(len(peers), 30)] {
				if peer != record && slices.Contains(words.Split(peer.Text), word) {
					shared++
				}
			}
			return shared > 0 && shared*4 >= min(len(peers), 30)-1
		})
	}
	// Numbers are often generated afresh for each run, so they count only where nothing else tells rows apart.
	if named := slices.DeleteFunc(slices.Clone(marks), words.Numeric); len(named) > 0 {
		return record, named
	}
	return record, marks
}

func twinIn(units *match.Units, container, e *page.Element) *page.Element {
	for _, other := range units.Page.Below(container) {
		if other.Tag == e.Tag && other.Is(page.Visible) && !units.Together(other, e) && other.Role == e.Role &&
			other.Wording() == e.Wording() && (e.Wording() != "" || other.Attrs["class"] == e.Attrs["class"]) {
			return other
		}
	}
	return nil
}
