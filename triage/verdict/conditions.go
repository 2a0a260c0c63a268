package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/words"
)

// A condition is what a link asks of a row or card around the step's element: a text, as in filter({ hasText: 'Paid' }),
// or an element. It is a check as much as an address, so a repair may reword it and never drop it.

// Witness is the element that now meets a condition, in other words or markup.
type Witness struct {
	Of      string // the condition, as Condition prints it
	Element *page.Element
}

// Condition returns what a link asks to find inside its element, or nil.
func Condition(link locator.Link) locator.Locator {
	if texts := wantedTexts(link); link.Has == nil && len(texts) > 0 {
		return locator.Locator{{Method: locator.ByText, Arg: texts[0]}}
	}
	return link.Has
}

func wantedTexts(link locator.Link) (all []locator.Text) {
	for _, text := range []*locator.Text{link.HasText, link.Name} {
		if text != nil {
			all = append(all, *text)
		}
	}
	switch link.Method {
	case locator.ByText:
		all = append(all, link.Arg)
	case locator.CSS:
		for _, text := range match.SelectorTexts(link.Arg.Value) {
			all = append(all, locator.Text{Value: text})
		}
	default:
	}
	return all
}

// checking is the scene in which a condition is a step of its own.
func (scene Scene) checking(condition locator.Locator) Scene {
	scene.Call = probe.Call{Method: "_expect", Value: "to.be.attached", Links: condition}
	scene.Chain, scene.Checkable, scene.Variable = condition, false, nil
	return scene
}

// guardConditions checks that what lay around the old element and met the chain's conditions is still there.
func (scene Scene) guardConditions(f *Finding, pairing *match.Pairing, m match.Match) {
	own := len(f.Objections)
	for i, link := range scene.Call.Links {
		if i >= len(scene.Before.Matches) || len(scene.Before.Matches[i]) == 0 {
			continue
		}
		scope := m.Old // a chain may also go up or sideways
		if at := slices.IndexFunc(scene.Before.Matches[i], func(e *page.Element) bool { return e.Holds(m.Old) }); at >= 0 {
			scope = scene.Before.Matches[i][at]
			scene.guardStates(f, pairing, m, link, scope)
			if link.Has != nil {
				scene.guardHas(f, pairing, m, scope, link.Has)
			}
		}
		for _, text := range wantedTexts(link) {
			scene.guardHasText(f, pairing, m, scope, locator.Locator{{Method: locator.ByText, Arg: text}})
		}
	}
	// An element that is known by its own wording, and has no twin, needs no proof from what is around it.
	if len(f.Objections) > own && m.Words == 1 && m.New.Closest(dialogs...) == nil && twinIn(pairing.New(), scene.Page.Elements[0], m.New) == nil {
		f.Objections = append(f.Objections[:own], slices.DeleteFunc(f.Objections[own:], Objection.thin)...)
	}
}

// counterpart returns the element around the candidate that is most like one around the old element.
func counterpart(pairing *match.Pairing, m match.Match, holder *page.Element) *page.Element {
	var best match.Match
	for at := range m.New.Upwards() {
		if other := pairing.Compare(holder, at); best.New == nil || other.Score > best.Score {
			best = other
		}
	}
	return best.New
}

func (scene Scene) guardHas(f *Finding, pairing *match.Pairing, m match.Match, old *page.Element, condition locator.Locator) {
	now := counterpart(pairing, m, old)
	was, _ := scene.Before.Page.FindIn([]*page.Element{old}, condition)
	is, known := scene.Page.FindIn([]*page.Element{now}, condition)
	switch {
	case len(is) > 0:
	case !known || len(was) == 0:
		if scene.Find == nil || !slices.ContainsFunc(scene.Find(condition), now.Holds) {
			f.object(Doubt, "darn cannot tell whether the %s still has %s", now, condition)
		}
	default:
		scene.follow(f, pairing, condition, was[0], now)
	}
}

func (scene Scene) guardHasText(f *Finding, pairing *match.Pairing, m match.Match, scope *page.Element, condition locator.Locator) {
	test, _ := page.TextTest(condition[0].Arg, false)
	meets := func(e *page.Element) bool { return test(e.Full) || test(e.Name) }
	old := scope // a selector may ask for the text further out than its last part
	for old != nil && !meets(old) {
		old = old.Up
	}
	// The wording of the element itself has guards of its own.
	if old == nil || pairing.Old().Together(old, m.Old) && match.Record(old) != old && !slices.Contains(dialogs, old.Role) {
		return
	}
	now := counterpart(pairing, m, old)
	if meets(now) {
		return
	}
	if test(old.Label) {
		own := Finding{Targets: []*page.Element{now}, Was: old}
		scene.checking(condition).guardWording(&own, old.Label, now.Name, backing{diff: scene.creditDiff(&own, []string{old.Label}, pairing.New(), now)})
		// Libraries differ in whether they label a pager or a toolbar. A dialog's name says what its buttons do.
		if now.Name == "" && !slices.Contains(dialogs, old.Role) && !old.Control() && len(own.Objections) > 0 {
			own.Objections[0].Weight = Thin
		}
		f.Objections = append(f.Objections, own.Objections...)
		return
	}
	missing := words.Without(words.Split(match.Wanted(condition[0].Arg)), words.Split(now.Text+" "+now.Name))
	for _, e := range scene.Before.Page.Elements[old.Index:old.End] {
		own := words.Split(e.Own)
		if len(words.Without(own, missing)) < len(own) || len(missing) == 0 && test(e.Own) {
			scene.follow(f, pairing, condition, e, now)
			return
		}
	}
}

// follow finds the element that met a condition again, inside its holder, and passes on what speaks against it.
func (scene Scene) follow(f *Finding, pairing *match.Pairing, condition locator.Locator, was, holder *page.Element) {
	ranked := pairing.Rank(was, holder.Holds)
	at := slices.IndexFunc(ranked, func(m match.Match) bool { return m.TakenBy == nil && m.Score >= plausible })
	if at < 0 {
		f.object(Broken, "the test picks the %s by the %s in it, which is gone", holder, was)
		return
	}
	inner, now := scene.checking(condition), ranked[at].New
	inner.Before = &Sighting{Page: scene.Before.Page, Place: scene.Before.Place, Matches: append(make([][]*page.Element, len(condition)-1), []*page.Element{was})}
	// The witness may lie in a row whose text is the very condition, which would be followed for ever.
	if condition[0].Method == locator.ByText {
		inner.Call.Links = nil
	}
	own := inner.weigh(pairing, ranked[at])
	if isData(was) && !words.Same(was.Text, now.Text) && own.Verdict() != store.Regression {
		own.Objections = nil
		own.object(Broken, "the page shows %s where it showed %s", page.Quote(now.Text), page.Quote(was.Text))
	}
	f.Objections, f.Witnesses = append(f.Objections, own.Objections...), append(f.Witnesses, Witness{condition.String(), now})
	f.Hunk, f.States = cmp.Or(f.Hunk, own.Hunk), append(f.States, own.States...)
	if len(own.Objections) == 0 {
		f.Claim = own.Claim
	}
}

// isData reports a text that belongs to one entry of a list, and is neither its heading nor a control.
func isData(e *page.Element) bool {
	return e.Text != "" && match.Record(e) != nil && e.Closest("heading", "columnheader") == nil && !operable(e)
}

// byCondition answers, without a baseline, a link that would match but for its condition. It looks for the condition's
// element among what the link would match, and goes on from there.
func byCondition(scene Scene, at int) []Finding {
	link := scene.Chain[at]
	if link.Has == nil && link.HasText == nil {
		return nil
	}
	bare := slices.Clone(scene.Chain[:at+1])
	bare[at].Has, bare[at].HasText = nil, nil
	holders, _ := scene.Page.Find(bare)
	if len(holders) == 0 {
		return nil
	}
	condition := Condition(link)
	inner := scene.checking(condition)
	inner.Chain, inner.Matches = slices.Concat(bare, condition), append(slices.Clone(scene.Matches[:at]), holders)
	for i := range condition {
		found, _ := scene.Page.FindIn(holders, condition[:i+1])
		inner.Matches = append(inner.Matches, found)
	}
	if len(inner.Found()) > 0 {
		return nil
	}
	var findings []Finding
	for _, f := range byIntent(inner) {
		if len(f.Targets) == 0 {
			f.Objections[0].Text = strings.Replace(f.Objections[0].Text, inner.Chain.String(), scene.Chain.String(), 1)
			findings = append(findings, f)
			continue
		}
		witness := f.Targets[0]
		f.Scope = slices.DeleteFunc(slices.Clone(holders), func(e *page.Element) bool { return !e.Holds(witness) })
		f.Targets, _ = scene.Page.FindIn(f.Scope, scene.Chain[at+1:])
		if len(f.Targets) == 0 || len(f.Targets) > 1 && !scene.Call.TakesList() {
			continue
		}
		f.Witnesses = []Witness{{condition.String(), witness}}
		if wanted := match.ReadIntent(condition[len(condition)-1], "").Wording; wanted != "" && isData(witness) && !words.Same(wanted, witness.Text) {
			f.Objections = nil
			f.object(Broken, "no %s shows %s, though others are there", kind(f.Scope[0]), page.Quote(wanted))
		}
		scene.guardStep(&f)
		findings = append(findings, f)
	}
	return findings
}
