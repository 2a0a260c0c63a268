package verdict

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/words"
)

// inquiry is the search for one broken link.
type inquiry struct {
	Scene
	units   *match.Units
	at      int
	intent  match.Intent
	changes []fediff.Change // to the element itself
	around  []fediff.Change // to the containers that the selector names
}

func byIntent(scene Scene) []Finding {
	q := inquiry{Scene: scene, units: match.NewUnits(scene.Page), at: scene.BrokenLink()}
	if len(scene.Found()) == 0 {
		if findings := byCondition(scene, q.at); len(findings) > 0 {
			return findings
		}
	}
	link, variable := scene.Chain[q.at], ""
	if scene.Variable != nil {
		variable = scene.Variable(link)
	}
	q.intent = match.ReadIntent(link, variable)
	q.intent.KeepHintsOf(scene.Page)
	q.changes, q.around = scene.Diff.Changes(append([]string{cmp.Or(q.intent.Wording, q.intent.Role)}, q.intent.Exact...)...), scene.Diff.Changes(q.intent.Context...)
	if len(scene.Found()) > 1 {
		return q.amongMatches()
	}
	guesses := q.guesses()
	var findings []Finding
	for i := range guesses[:min(len(guesses), mostAlikes)] {
		findings = append(findings, q.weigh(guesses, i))
	}
	deleted := slices.IndexFunc(q.changes, fediff.Change.Deleted)
	hopeless := len(findings) == 0 || guesses[0].total < 0.42
	// A rewritten file deletes everything, so the diff has to bring none of the leading candidate's wording back.
	if deleted >= 0 && !hopeless && guesses[0].Words == 1 && findings[0].Hunk != nil {
		deleted = -1
	}
	if hopeless || !findings[0].Firm && (len(scene.Trouble) > 0 || deleted >= 0 && findings[0].Verdict() != store.Regression) {
		gone := Finding{Hunk: scene.suspect(append(q.intent.Exact, q.intent.Wording)...)}
		text := "nothing on the page matches " + scene.Chain.String()
		rewritten := deleted >= 0 && q.changes[deleted].Rewritten()
		if rewritten {
			text += ", and the frontend diff rewrites that part of the page"
		} else if deleted >= 0 {
			text += ", and the frontend diff deletes it"
		}
		weight, format, reason := scene.explainAbsence(text)
		// A class or id that finds nothing says too little about its element to call that element gone.
		if reason == text && (rewritten || q.intent.Wording == "" && deleted < 0 && !scene.Call.ChecksText()) {
			weight = Doubt
		}
		gone.object(weight, format, reason)
		findings = slices.Insert(findings, 0, gone)
	}
	return findings
}

// BrokenLink returns the first link that matches nothing, or the last that names an element.
func (scene Scene) BrokenLink() int {
	at := len(scene.Chain) - 1
	for i := probe.InFrame(scene.Chain); i < len(scene.Matches); i++ {
		if len(scene.Matches[i]) == 0 {
			at = i
			break
		}
	}
	for at > 0 && (scene.Chain[at].Positional() || scene.Chain[at].Method == locator.Filter && len(scene.Matches[at]) > 0) {
		at--
	}
	return at
}

func (q inquiry) weigh(guesses []guess, index int) Finding {
	g := guesses[index]
	e := g.Element
	f := Finding{Targets: g.targets, Scope: g.scope, Claim: fmt.Sprintf("%s is now the %s", q.subject(), e)}
	f.points = 3 * (min(g.total, 1.2) - 0.15)
	alone := func(has func(guess) bool) bool {
		return has(g) && !slices.ContainsFunc(guesses, func(other guess) bool { return other.Element != e && other.Kind > g.Kind-0.5 && has(other) })
	}
	if g.diff.strength > 0 && alone(func(o guess) bool { return 4*o.diff.strength > 3*g.diff.strength && o.total > g.total-0.08 }) {
		g.diff.creditTo(&f)
		f.Firm, f.Early = true, true
	}
	added, _ := q.Diff.Adds(sourceStrings(q.units, e)...)
	change, _, _ := words.Compare(q.intent.Wording, g.Wording)
	mereText := func(o guess) bool {
		return q.Call.Points() && !q.Chain[q.at+1:].Descends() && e.Control() && !operable(o.Element)
	}
	switch {
	case q.intent.Wording != "" && alone(func(o guess) bool { return o.Words == 1 && o.Kind > 0 && o.Element.Is(page.Visible) && !mereText(o) }):
		f.credit(1.6, "it alone reads %s", page.Quote(g.Wording))
		// A link of the same name in a menu or footer may always have been there.
		moved := g.Kind < 1 && e.Role == "link" && inFurniture(e)
		unlike := q.intent.Role != "" && e.Role == "" && !e.Is(page.Pointer)
		f.Firm = f.Firm || !unlike && (added != nil || !moved && !slices.ContainsFunc(q.changes, fediff.Change.Deleted))
		f.Early = f.Early || added != nil
	case change == words.Corrected && alone(func(o guess) bool { return o.Words >= g.Words-0.1 && o.Kind > 0 }):
		f.credit(2, "the test misspells %s", page.Quote(g.Wording))
		f.Misspelt = true
		f.Claim, f.Firm = fmt.Sprintf("the test looks for %s, a misspelling of the %s", page.Quote(q.intent.Wording), e), true
	case len(q.intent.Exact) > 0 && alone(func(o guess) bool { return o.Kept }) && q.withinContext(e):
		f.credit(1.6, "it alone has %s", page.Quote(strings.Join(q.intent.Exact, " ")))
		f.Firm = true
	case g.bare:
		f.credit(1.6, "it is the control in which the icon lay")
		f.Firm = true
	case alone(func(o guess) bool { return o.loosely }):
		f.credit(1, "the same path leads to it through a new wrapper")
		f.Firm, f.Early = f.Firm || added != nil, f.Early || added != nil
	case g.Words >= 0.5 || g.Names >= 0.5:
		f.credit(max(g.Words, g.Names), "it resembles %s", q.subject())
	}
	if alone(func(o guess) bool { return o.shows }) {
		f.credit(1.2, "it alone shows the text that the test expects")
		f.Firm = f.Firm || q.intent.Wording == "" && (q.telling(e) || q.followsCaption(e))
	}
	rival := func(o guess) bool {
		return o.total > g.total-0.07 && (o.Element == e || !o.Element.Holds(e) && !e.Holds(o.Element))
	}
	if swap := q.swapFor(g); !f.Firm && swap != nil && alone(rival) {
		f.credit(1.4, "the frontend diff swaps the component <%s> for <%s> in %s", swap.Old, swap.New, swap.Hunk.File)
		f.Firm, f.Hunk = true, swap.Hunk
	}
	if !f.Firm && alone(rival) {
		if hunk := q.upgradeFor(g); hunk != nil {
			f.credit(1.4, "the frontend diff upgrades the library whose class it asks for, in %s", hunk.File)
			f.Firm, f.Hunk = true, hunk
		}
	}
	f.Hunk, f.Firm = cmp.Or(f.Hunk, added), f.Firm && !g.strained
	split := slices.IndexFunc(guesses, func(o guess) bool {
		if o.Element == e || o.Element.Up != e.Up || g.Words <= 0.4 || g.Words == 1 || o.Words < g.Words-0.05 {
			return false
		}
		_, fresh := q.Diff.Adds(o.Wording)
		return fresh
	})
	if split >= 0 && index == 0 {
		f.object(Doubt, "the %s is new too, and resembles the old one just as much", guesses[split].Element)
	} else if index > 0 {
		f.object(Doubt, "the %s is a closer match", guesses[0].Element)
	} else if !f.Firm {
		f.object(Doubt, "no baseline or diff shows that it is the same element")
	}
	q.guard(&f, g)
	if index == 0 && !f.Firm && len(f.Objections) <= 2 && f.Verdict() != store.Regression {
		f.likely = 2.6
	}
	return f
}

func (q inquiry) guard(f *Finding, g guess) {
	e, targets := g.Element, f.Targets
	f.Targets = []*page.Element{e}
	is, by := cmp.Or(g.Wording, e.Wording()), backing{diff: g.diff.renames() && f.Firm}
	// The locator may not say what its element read, but the diff does.
	if was := g.diff.change.Formerly(is); q.intent.Wording == "" && was != "" && !q.Call.ChecksText() {
		q.guardWording(f, was, is, by)
	}
	switch {
	case q.intent.Wording == "" && e.Control() && is == "" && !e.Is(page.Editable) && q.Call.Points():
		f.Firm = f.Firm && (g.Kept || g.bare)
	case q.intent.Wording == "" && words.Garbage(is) && e.Control():
		f.object(Broken, "the %s shows a message key or a missing value", e)
	case q.Chain[q.at].Name != nil && q.Chain[q.at+1:].Descends() && e.Name == "" && match.Record(e) != e:
		f.object(Doubt, "nothing around it is labelled %s any more", page.Quote(q.intent.Wording))
	case q.intent.Wording != "" && q.Chain[q.at+1:].Descends():
		q.checking(q.Chain[q.at:q.at+1]).guardWording(f, q.intent.Wording, is, by)
	case q.intent.Wording != "":
		q.guardWording(f, q.intent.Wording, is, by)
	}
	// With no baseline to show what the step did, the diff is the only word on it.
	if other := q.otherChange(g); other != "" {
		f.object(Doubt, "the frontend diff also %s", other)
	}
	// The other way round, a name of the element's own, such as "approve-button", may contradict what it now says.
	if was, is := words.Opposed(q.intent.Names, slices.Concat(stateWords(e), words.Split(e.Name))); was != "" {
		f.object(Broken, "the locator asks for %s, and the nearest element, the %s, says %s", page.Quote(was), e, page.Quote(is))
	}
	if match.Record(e) == e && words.Covers(words.Split(e.Text), words.Split(q.intent.Wording)) < 0.9 && q.intent.Wording != "" && g.Words < 1 && len(match.Peers(e)) > 1 {
		f.Objections = nil
		f.object(Broken, "no %s shows %s, though others are there", kind(e), page.Quote(q.intent.Wording))
	}
	if (&page.Element{Role: q.intent.Role, Tag: q.intent.Tag}).Control() {
		q.guardOperable(f, q.units, e)
	}
	if q.Chain[q.at].Method == locator.Label {
		guardLabelled(f, q.Page, e, q.intent.Wording)
	}
	q.guardStates(f, g)
	if q.Call.TakesList() && len(g.scope) < len(match.Peers(e)) && !g.Kept && len(f.States) == 0 && g.diff.renamedTo == "" {
		f.object(Doubt, "it would leave out other entries of the same list")
	}
	if len(f.Objections) == 0 && !f.Firm {
		f.object(Doubt, "it has no name by which to know it")
	}
	f.Targets = targets
	q.guardStep(f)
}

// otherChange says what the diff does to a guess besides renaming it, where the step would not notice, or returns "".
func (q inquiry) otherChange(g guess) string {
	own := g.diff.strength > 0 && q.at == len(q.Chain)-1
	pinned := q.Call.TakesList() || q.Call.ChecksText() && (len(q.Call.Texts) == 0 || q.Call.Texts[0].Pattern == "")
	switch {
	case own && (q.Call.Acts() || g.Element.Role == "link"):
		// Several tags of one file may read "Delete", and the diff does not say which of them is this one.
		for _, change := range append([]fediff.Change{g.diff.change}, q.changes...) {
			clause := cmp.Or(change.Rewiring(), change.Unhooking())
			if clause != "" && change.Hunk.File == g.diff.change.Hunk.File && (change == g.diff.change || change.Spelt(q.intent.Wording)) {
				return clause
			}
		}
	case own && !pinned:
		return g.diff.change.Refilling()
	}
	return ""
}

// withinContext reports whether the containers that the selector names are still around e, in some spelling. A name that
// differs in a word or a number may be another form's or another row's.
func (q inquiry) withinContext(e *page.Element) bool {
	var around []string
	for at := range e.Upwards() {
		around = slices.Concat(around, match.Vocabulary(nil, at), words.SplitNumbered(strings.Join(match.Identifiers(q.Page, at), " ")))
	}
	return len(q.intent.Context) == 0 || words.Covers(around, words.SplitNumbered(strings.Join(q.intent.Context, " "))) > 0.85
}

// telling reports whether an expected text is a message that the last action brought, which no bystander would show.
// A figure may well stand in two places, as a total and a subtotal do.
func (q inquiry) telling(e *page.Element) bool {
	expected := q.Call.Texts[0].String
	spelt := slices.DeleteFunc(words.Split(expected), words.Numeric)
	if len(spelt) < 2 || q.Previous == nil || q.Call.TakesList() || words.HasNumber(expected) && !inMessage(e) {
		return false
	}
	return !slices.ContainsFunc(q.Previous.Elements, q.shows) && len(e.Text) < 3*len(expected)+40
}

// followsCaption reports whether the nearest caption before an element is the one that the selector goes by.
func (q inquiry) followsCaption(e *page.Element) bool {
	for _, before := range slices.Backward(q.Page.Elements[:e.Index]) {
		if slices.Contains([]string{"label", "dt", "th"}, before.Tag) {
			return words.Same(before.Text, q.intent.Caption)
		}
	}
	return false
}

var furniture = regexp.MustCompile(`(?i)nav|sidebar|menu|footer|breadcrumb`)

// inFurniture reports whether an element lies in what every page of a site has.
func inFurniture(e *page.Element) bool {
	for at := range e.Upwards() {
		if slices.Contains(landmarks, at.Role) && at.Role != "main" || e.Depth-at.Depth < 5 && at != e && furniture.MatchString(at.Attrs["class"]+at.Attrs["id"]) {
			return true
		}
	}
	return false
}

// amongMatches settles a locator that has come to match several elements.
func (q inquiry) amongMatches() []Finding {
	var older, exact []*page.Element
	var f Finding
	for _, e := range q.Found() {
		if hunk, fresh := q.added(e); fresh {
			f.Hunk = hunk
		} else {
			older = append(older, e)
		}
		if q.intent.Wording != "" && q.intent.Fit(q.units, e).Words == 1 {
			exact = append(exact, e)
		}
	}
	ranked := slices.Clone(q.Found())
	slices.SortStableFunc(ranked, func(a, b *page.Element) int {
		score := func(e *page.Element) float64 {
			return q.intent.Fit(q.units, e).Score + match.OneIf(slices.Contains(older, e)) + 0.5*match.OneIf(q.shows(e)) + 0.2*words.Covers(words.Split(e.Wording()), words.Split(q.Place))
		}
		return cmp.Compare(score(b), score(a))
	})
	var findings []Finding
	for i, e := range ranked[:min(len(ranked), mostAlikes)] {
		f := Finding{Targets: []*page.Element{e}, Hunk: f.Hunk, Early: true}
		f.Claim = fmt.Sprintf("the locator for the %s now also matches the %s", e, ranked[1-min(i, 1)])
		switch {
		case len(older) == 1 && older[0] == e:
			f.credit(2.8, "the frontend diff adds every other match")
		case len(exact) == 1 && exact[0] == e && len(older) == len(ranked):
			f.credit(2, "it alone is named exactly %s", page.Quote(q.intent.Wording))
		default:
			f.points = 2.2 - float64(i)
			f.object(Doubt, "%d elements match, and nothing shows which of them the test meant", len(ranked))
		}
		f.Firm = len(f.Objections) == 0
		q.guardStep(&f)
		findings = append(findings, f)
	}
	return findings
}

// added returns the hunk that brings in one of several matches, and whether that is plainly new. Twins are told apart
// by a mark of their own or of what lies around them, where one hunk adds it along with their wording.
func (q inquiry) added(e *page.Element) (*store.Hunk, bool) {
	signals := func(e *page.Element) []string {
		return slices.Concat(q.units.Wordings(e), match.Identifiers(q.Page, e))
	}
	marks := func(e *page.Element) (all []string) {
		for at := range e.Upwards() {
			if at.Depth > 1 && e.Depth-at.Depth < 4 {
				all = slices.Concat(all, at.Classes(), []string{at.Attrs["class"], at.Attrs["id"], at.Label, "<" + at.Tag})
			}
		}
		return all
	}
	own, ownMarks := signals(e), marks(e)
	for _, other := range q.Found() {
		if other != e {
			own, ownMarks = words.Without(own, signals(other)), words.Without(ownMarks, marks(other))
		}
	}
	if hunk, fresh := q.Diff.Adds(own...); fresh {
		return hunk, true
	}
	return q.Diff.AddsAmong(e.Wording(), ownMarks)
}

func (q inquiry) subject() string {
	if q.intent.Wording != "" {
		return "the " + cmp.Or(q.intent.Role, "element") + " " + page.Quote(q.intent.Wording)
	}
	return "the element " + page.Quote(q.Chain[q.at].Arg.Value)
}
