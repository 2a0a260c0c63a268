package verdict

import (
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// A class or an attribute in a selector may name a state, as ".task.done" does. The element is then still there when the
// state is not, and a locator that finds it again would hide that.

// State is one that a locator checks, and that its successor has to check too.
type State struct {
	Mark  match.Mark // as the old locator asks for it
	Words []string   // one of the new locator's marks has to say these
}

// guardStates checks that the states which a link asked of the old element, or of what lay around it, still hold.
func (scene Scene) guardStates(f *Finding, pairing *match.Pairing, m match.Match, link locator.Link, scope *page.Element) {
	if len(link.Options) > 0 {
		guardRoleStates(f, link, counterpart(pairing, m, scope))
	}
	for _, mark := range match.Marks(link) {
		old := scope
		for old != nil && !mark.On(old) {
			old = old.Up
		}
		if old == nil || old.Depth < 2 {
			continue
		}
		now := counterpart(pairing, m, old)
		if mark.On(now) || scene.guardValue(f, mark, now) || scene.guardTone(f, mark, now) || !scene.isState(pairing.Old(), mark, old, now) {
			continue
		}
		state, gained := mark.Says(old.Classes()), words.Without(distinction(pairing.New(), now), stateMarkup(pairing.Old(), old))
		switch {
		case scene.keepsState(f, pairing.New(), mark, state, now):
		case len(gained) == 0:
			f.object(Broken, "the %s is no longer marked as %s", now, mark)
		case mark.Attribute == "class" && old.Text == now.Text && !words.NamesState(state) && !words.OtherState(state, gained):
			f.States = append(f.States, State{mark, gained}) // it stands out as it did, by another name
		default:
			f.object(Doubt, "the test picks it by %s, and it is now marked otherwise", mark)
		}
	}
}

// guardStates is what can be said without a baseline: a check of ".field.invalid" needs more than a field.
func (q inquiry) guardStates(f *Finding, g guess) {
	e, link := g.Element, q.Chain[q.at]
	guardRoleStates(f, link, e)
	marks := match.Marks(link)
	var kept []string
	for _, mark := range marks {
		if mark.Last && mark.On(e) {
			kept = append(kept, mark.Value)
		}
	}
	replaced := slices.ContainsFunc(q.changes, func(c fediff.Change) bool { return slices.ContainsFunc(sourceStrings(q.units, e), c.Brings) })
	for _, mark := range marks {
		if !mark.Last || mark.On(e) || q.guardValue(f, mark, e) || q.guardTone(f, mark, e) || mark.Names() {
			continue
		}
		state, record := mark.Says(kept), match.Record(e) == e && !slices.ContainsFunc(q.units.Members(e), (*page.Element).Control)
		_, revalued := e.Attrs[mark.Attribute]
		switch {
		case q.Call.Acts() && !record, len(state) == 0, words.TellsOfShowing(state):
		case mark.Modifies && (len(kept) > 0 || len(marks) == 1 || words.NamesState(state)) || mark.HoldsData() && revalued:
			if !q.keepsState(f, q.units, mark, state, e) {
				f.object(Doubt, "the test picks it by %s, which it lacks", mark)
			}
		case g.diff.strength > 0 && !replaced && (record || !q.Call.ChecksText()) && !words.KeepsState(stateMarkup(q.units, e), state):
			f.object(Doubt, "the frontend diff takes %s from it, and puts nothing in its place", mark)
		}
	}
}

func guardRoleStates(f *Finding, link locator.Link, e *page.Element) {
	for _, state := range page.RoleStates {
		if wanted, set := link.Options[state].(bool); set && slices.Contains(e.States(), state) != wanted {
			f.object(Broken, "the test asks for the %s with %s: %t, which no longer holds", e, state, wanted)
		}
	}
}

// guardValue objects to an attribute that has turned into something else, and reports whether it has.
func (scene Scene) guardValue(f *Finding, mark match.Mark, e *page.Element) bool {
	other, has := e.Attrs[mark.Attribute]
	switch change, _, _ := words.Compare(mark.Value, other); {
	case mark.Value == "password" && mark.Attribute == "type":
		f.object(Broken, "the %s is no longer a password field", e)
	case has && mark.HoldsData() && (change == words.OtherStatus || change == words.Opposite || change == words.OtherNumber && !scene.Call.Acts()):
		f.object(Broken, "the %s has %s=%s where it had %s", e, mark.Attribute, page.Quote(other), page.Quote(mark.Value))
	default:
		return false
	}
	return true
}

// guardTone objects to a message that was picked as an error or a success and is now drawn as something else, and
// reports whether it has.
func (scene Scene) guardTone(f *Finding, mark match.Mark, e *page.Element) bool {
	was, is := words.OtherTone(words.SplitName(mark.Value), match.ClassWords(e.Attrs["class"]))
	if other := mark.Attribute == "class" && was != "" && !scene.Call.Acts() && !e.Control(); !other {
		return false
	}
	f.object(Doubt, "its markup says %s where the test asks for %s", page.Quote(is), page.Quote(was))
	return true
}

// keepsState reports whether an element shows a state under another name: a like one, or the class that the diff puts in its place.
func (scene Scene) keepsState(f *Finding, units *match.Units, mark match.Mark, state []string, e *page.Element) bool {
	if words.KeepsState(stateMarkup(units, e), state) {
		f.States = append(f.States, State{mark, state})
		return true
	}
	for _, change := range scene.Diff.Changes(mark.Value) {
		for _, class := range e.Classes() {
			renamed := match.Mark{Attribute: "class", Value: class}.Says(e.Classes())
			if change.Brings(class) && len(renamed) > 0 && !words.OtherState(state, renamed) {
				f.States = append(f.States, State{mark, renamed})
				return true
			}
		}
	}
	return false
}

// isState tells a state from a name: an element takes it on in the course of a test, or one entry of a list has it.
func (scene Scene) isState(units *match.Units, mark match.Mark, e, now *page.Element) bool {
	if len(mark.Says(e.Classes())) == 0 || mark.Names() {
		return false
	}
	if scene.Earlier != nil {
		for _, earlier := range scene.Earlier() {
			// A mark that comes with being shown says no more than that.
			for _, then := range earlier.ByID(e.ID) {
				if then.Tag == e.Tag && then.Depth == e.Depth && earlier.URL == scene.Before.Page.URL && !mark.On(then) {
					return then.Is(page.Visible) && !scene.Call.Acts() || match.Record(e) == e
				}
			}
		}
	}
	control := slices.ContainsFunc(units.Members(e), (*page.Element).Control)
	series := match.Series(e)
	switch {
	case match.Record(e) == e && !control && slices.ContainsFunc(series, func(peer *page.Element) bool { return !mark.On(peer) }):
		return true
	case scene.Call.Acts():
		return false
	case len(series) > 1 && words.LostState(mark.Says(e.Classes()), nil) != "":
		return true
	case mark.Prefixed() && mark.Last && len(series) > 2 && slices.ContainsFunc(series, func(peer *page.Element) bool { return !mark.On(peer) }):
		return true
	}
	// Where every class has changed, only its words tell of a state.
	restyled := len(words.Without(e.Classes(), now.Classes())) == len(e.Classes()) && !words.NamesState(mark.Says(e.Classes()))
	return mark.Modifies && mark.Last && !restyled && !scene.Call.ChecksText() && (!control || e.Is(page.Editable)) && !words.TellsOfShowing(mark.Says(e.Classes()))
}

// stateMarkup returns the words by which an element, or a part of it, could show a state.
func stateMarkup(units *match.Units, e *page.Element) []string {
	const mostParts = 30
	var all []string
	for _, part := range units.Page.Elements[units.Top(e).Index:min(e.End, e.Index+mostParts)] {
		all = slices.Concat(all, words.SplitNumbered(strings.Join(append(part.States(), part.Attrs["class"], part.Look), " ")))
		for name, value := range part.Attrs {
			if name != "class" && value != "false" && (strings.HasPrefix(name, "data-") || value == "" || value == "true") {
				all = append(all, words.Split(name+" "+value)...)
			}
		}
	}
	return all
}

// distinction returns the words in an element's markup that some of its like lack.
func distinction(units *match.Units, e *page.Element) []string {
	own := stateMarkup(units, e)
	series := match.Series(e)
	if len(series) < 2 {
		return own
	}
	var all []string
	for _, peer := range series[:min(len(series), 30)] {
		all = append(all, words.Without(own, stateMarkup(units, peer))...)
	}
	return slices.DeleteFunc(words.Without(all, []string{"is", "has", "data"}), words.Numeric) // a number says which entry it is
}
