package verdict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/words"
)

// Thresholds on a match's score. They were set on the tuning apps of the mutation benchmark.
const (
	plausible  = 0.36 // below this the element counts as gone
	enough     = 0.45
	clearLead  = 0.06
	samePlace  = 0.55
	sameWords  = 0.74 // one wording is the same, whatever the others are
	mostAlikes = 3
)

func byBaseline(scene Scene) []Finding {
	pairing := match.Pair(scene.Before.Page, scene.Page)
	was := scene.Before.Found()[0]
	findings := scene.findAgain(pairing, was)
	// A click on an icon or a bare wrapper may be easier to follow as one on its control.
	if control := pairing.Old().Control(was); findings[0].Verdict() != store.Rot && scene.Call.Points() && was.Wording() == "" && control != was {
		if other := scene.findAgain(pairing, control); other[0].Verdict() == store.Rot || len(findings[0].Targets) == 0 {
			return other
		}
	}
	return findings
}

func (scene Scene) findAgain(pairing *match.Pairing, was *page.Element) []Finding {
	if changes := scene.Diff.Changes(pairing.Old().Wordings(was)...); len(changes) > 0 && was.Control() {
		pairing.Favour(was, func(e *page.Element) bool {
			s := supportFor(changes, pairing.New(), e)
			return e.Control() && s.renamedTo != "" && s.renamedTo == e.Wording()
		})
	}
	ranked := inOwnRecord(pairing, pairing.Rank(was, eligible(scene.Call)), eligible(scene.Call))
	var findings []Finding
	for _, m := range ranked {
		if m.TakenBy == nil && m.Score >= plausible && len(findings) < mostAlikes {
			findings = append(findings, scene.weigh(pairing, m))
		}
	}
	// A candidate with nothing of the old element about it is no reason to doubt that the element is gone.
	if len(findings) == 0 || !findings[0].Firm && (findings[0].points < 0 || len(scene.Trouble) > 0 || unlike(was, findings[0].Targets[0])) {
		findings = slices.Insert(findings, 0, scene.gone(was, ranked))
	}
	return findings
}

func unlike(old, now *page.Element) bool {
	lostAll := old.Control() && old.Name != "" && !now.Control() && now.Wording() == ""
	return lostAll || match.Kinship(old, now) < 0.5 && words.Likeness(words.Split(old.Wording()), words.Split(now.Wording())) < 0.3
}

func (scene Scene) gone(was *page.Element, ranked []match.Match) Finding {
	f := Finding{Was: was, Hunk: scene.suspect(was.Wording(), was.Attrs["id"])}
	text := fmt.Sprintf("the %s%s is gone", was, where(was))
	if len(ranked) > 0 && ranked[0].TakenBy != nil && ranked[0].Score > enough && len(scene.Trouble) == 0 {
		other := where(ranked[0].New)
		if strings.HasPrefix(other, " in the row") && ranked[0].New.Wording() != was.Wording() {
			other = "" // a row's whole text is worth saying once
		}
		text += fmt.Sprintf(", and the %s%s was there before as something else", ranked[0].New, other)
	}
	f.object(scene.explainAbsence(text))
	return f
}

func (scene Scene) weigh(pairing *match.Pairing, m match.Match) Finding {
	f := Finding{Targets: []*page.Element{m.New}, Was: m.Old, Pairing: pairing, Claim: claim(m.Old, m.New), Early: true}
	f.points = 5 * (m.Score - 0.62)
	kept := keptWordings(pairing, m)
	shared := len(kept) > 0
	if shared {
		f.credit(2, "it still reads %s", page.Quote(kept[0]))
	} else if m.Words >= 0.5 {
		f.credit(m.Words, "its wording is close to %s", page.Quote(m.Old.Wording()))
	}
	if m.Icons == match.SameIcon {
		f.credit(1.5, "it stands for the same icon, %s", page.Quote(cmp.Or(m.Old.Icon, m.Old.Text, pairing.Old().Top(m.Old).Icon)))
	}
	if m.Identifier != "" {
		f.credit(2, "it keeps the identifier %s", page.Quote(m.Identifier))
	}
	placed := m.Kind >= 0.5 && (m.Near >= samePlace || m.Near < 0 && m.Around >= samePlace)
	if placed {
		f.credit(2*max(m.Near, 0.5), "it has the same neighbours as on the baseline")
	}
	supported := scene.creditDiff(&f, slices.Concat(pairing.Old().Wordings(m.Old), match.Identifiers(scene.Before.Page, m.Old)), pairing.New(), m.New)
	shows := scene.shows(m.New) && m.Classes >= 0.6
	if shows && !shared {
		f.credit(1.5, "it keeps its class, and shows the text that the test expects")
	}
	change, _, _ := words.Compare(m.Old.Wording(), m.New.Wording())
	synonym := !shared && change == words.Rephrased && len(words.Novel(m.Old.Wording(), m.New.Wording())) == 0 && m.Words >= 0.6 && m.Kind >= 0.5
	f.Firm = synonym || shared || m.Icons == match.SameIcon && placed || m.Identifier != "" || supported || shows
	if m.Margin >= 0.15 {
		f.credit(0.8, "no other element that is new or unclaimed comes close")
	}

	switch {
	case m.Margin < 0:
		f.object(Doubt, "the %s is a closer match", m.Rival)
	case m.Rival != nil && m.Margin < clearLead && !nested(m.Rival, m.New) && (!f.Firm || m.Margin < clearLead/3):
		f.object(Doubt, "the %s%s is as likely", m.Rival, where(m.Rival))
	case m.Rival != nil && !shared && m.Identifier == "" && m.Words > 0.4 && !pairing.New().Together(m.Rival, m.New) &&
		m.Rival.Role == m.New.Role && m.Rival.Up == m.New.Up && pairing.Compare(m.Old, m.Rival).Words > m.Words-0.05:
		f.object(Doubt, "the %s is new too, and resembles the old one just as much", m.Rival)
	case !f.Firm && !placed && m.Words < 0.5:
		f.object(Doubt, "neither its wording nor its place is that of the old %s", m.Old)
	case m.Icons == match.OtherIcon && m.Identifier == "":
		f.object(Doubt, "it stands for something else than the old %s", m.Old)
	case !f.Firm && !scene.Checkable && otherIcon(pairing.New(), m):
		f.object(Thin, "it has no name, and lacks the class that told the old one from those beside it")
	case !f.Firm && (!placed || m.Score < enough-0.05), m.Score < enough && !placed:
		f.object(Thin, "little shows that it is the old %s", m.Old)
	}
	if shared && !placed && m.Identifier == "" && m.Near >= 0 && m.Near < 0.1 && m.Around < 0.25 && m.Kind < 0.5 {
		f.object(Doubt, "it is another kind of element in another part of the page")
	}
	// A wrapper or a part may match best, and the click is still for the control.
	if control := pairing.New().Control(m.New); scene.Call.Points() && control != m.New && control.Is(page.Visible) && control.Cover == 0 && (!operable(m.New) || m.New.Wording() == "" || m.Old.Control()) {
		f.Targets[0], f.Claim = control, claim(m.Old, control)
	}
	scene.guardPair(&f, pairing, m, supported)
	if list := scene.Before.Found(); len(list) > 1 && (scene.Call.Strict || scene.Call.TakesList()) || scene.Call.TakesList() {
		followList(&f, pairing, list, m)
	}
	// While an assertion's text differs, the element that will show it may be yet to come.
	if scene.Call.ChecksText() && m.Words < sameWords && m.Identifier == "" && !shows {
		f.Early = false
		if !supported && m.Words < 0.5 {
			f.object(Broken, "the %s no longer shows %s", kind(m.Old), page.Quote(m.Old.Text))
		}
	}
	if scene.Call.ChecksText() && m.Old.Text != m.New.Text && len(scene.Trouble) > 0 {
		f.object(Broken, "the %s shows %s where it showed %s, and %s", kind(m.New), page.Quote(m.New.Text), page.Quote(m.Old.Text), scene.Trouble[0])
	}
	scene.guardStep(&f)
	return f
}

// nested reports a rival that only lies around the candidate or in it, and says no more.
func nested(rival, e *page.Element) bool {
	return rival.Holds(e) && e.Wording() == "" || (rival.Holds(e) || e.Holds(rival)) && rival.Text == e.Text && e.Text != "" && !rival.Control() && !e.Control()
}

// otherIcon reports whether a control without a name has lost the classes that were its own, as the next icon of a toolbar has.
func otherIcon(units *match.Units, m match.Match) bool {
	if !m.Old.Control() || m.Old.Is(page.Editable) || m.Old.Wording() != "" {
		return false
	}
	own := match.ClassWords(m.Old.Attrs["class"])
	peers := match.Peers(m.Old)
	for _, peer := range peers {
		if peer != m.Old {
			own = words.Without(own, match.ClassWords(peer.Attrs["class"]))
		}
	}
	return len(peers) > 1 && len(own) > 0 && words.Covers(match.Vocabulary(units, m.New), own) < 0.5
}

// followList extends a finding from the first element of a list to all of it.
func followList(f *Finding, pairing *match.Pairing, list []*page.Element, first match.Match) {
	f.Targets = nil
	matches := pairing.Follow(list, first)
	for _, m := range matches {
		f.Targets = append(f.Targets, m.New)
	}
	switch {
	case len(f.Targets) < len(list):
		f.object(Broken, "the list that began with %s had %d entries, and %d of them are left", page.Quote(list[0].Text), len(list), len(f.Targets))
	case !slices.IsSortedFunc(f.Targets, func(a, b *page.Element) int { return a.Index - b.Index }):
		f.object(Broken, "the list that began with %s is in another order", page.Quote(list[0].Text))
	default:
		guardEntries(f, matches)
		// A locator that leaves out a surplus entry would hide it.
		had := len(match.Peers(entry(list[0], list)))
		if has := len(match.Peers(entry(first.New, f.Targets))); has > max(had, len(list)) && (had > 1 || match.Record(list[0]) != nil) {
			f.object(Broken, "the list that began with %s has grown from %d entries to %d", page.Quote(list[0].Text), had, has)
		}
	}
	if len(list) > 1 {
		f.Claim = fmt.Sprintf("the same %d entries, from %s on, have other markup", len(list), page.Quote(list[0].Text))
	}
}

// entry returns the element that repeats around a member of a list.
func entry(e *page.Element, list []*page.Element) *page.Element {
	if len(list) == 1 {
		if record := match.Record(e); record != nil {
			return record
		}
		return e
	}
	for e.Up != nil && (!e.Up.Holds(list[0]) || !e.Up.Holds(list[1])) {
		e = e.Up
	}
	return e
}

// Drift returns the finding for a locator that still matches, but matches something else than on the baseline.
// It reports false when the matches may be the right elements in a wrong state, which is for the test to say.
func Drift(scene Scene) (Finding, bool) {
	if scene.Before == nil || len(scene.Before.Found()) == 0 || scene.Unchanged() {
		return Finding{}, false
	}
	f := Judge(scene)[0]
	if len(f.Objections) > 0 || !f.Firm {
		return f, false
	}
	strangers := 0
	for _, e := range scene.Found() {
		if slices.ContainsFunc(f.Targets, func(t *page.Element) bool { return t.Holds(e) || e.Holds(t) }) {
			continue
		}
		strangers++
		if !e.Is(page.Visible) && f.Targets[0].Is(page.Visible) {
			continue
		}
		origin := f.Pairing.Origin(e)
		if origin.Score < 0.6 || origin.Words < sameWords && origin.Identifier == "" || akin(origin.Old, f.Was) || akin(e, f.Targets[0]) {
			return f, false
		}
	}
	f.Claim = fmt.Sprintf("the locator has drifted from the %s to other elements, as the markup changed", f.Was)
	return f, strangers > 0
}

// akin reports whether two elements are entries of one list, or lie in such entries.
func akin(a, b *page.Element) bool {
	if slices.Contains(match.Peers(a), b) {
		return true
	}
	one, other := match.Record(a), match.Record(b)
	return one != nil && other != nil && slices.Contains(match.Peers(one), other)
}

// Unchanged reports whether the locator matches what it did on the baseline, going by the elements' wording.
func (scene Scene) Unchanged() bool {
	return slices.EqualFunc(scene.Before.Found(), scene.Found(), func(a, b *page.Element) bool {
		return a.Wording() == b.Wording() && a.Is(page.Visible) == b.Is(page.Visible) && a.Look == b.Look
	})
}

// claim says what changed about an element.
func claim(old, now *page.Element) string {
	was, is := old.Wording(), now.Wording()
	switch reworded := was != is && !words.Same(was, is); {
	case reworded && was != "" && is != "" && old.Role == now.Role:
		return fmt.Sprintf("the %s now reads %s", old, page.Quote(is))
	case reworded:
		return fmt.Sprintf("the %s is now the %s", old, now)
	case kind(old) != kind(now):
		return fmt.Sprintf("the %s is now a %s", old, kind(now))
	}
	var changed []string
	data := slices.DeleteFunc(slices.Sorted(maps.Keys(old.Attrs)), func(name string) bool { return !strings.HasPrefix(name, "data-") || words.Generated(name) })
	for _, name := range slices.Concat([]string{"id", "name", "placeholder", "title"}, data, []string{"class", "type"}) {
		if old.Attrs[name] != now.Attrs[name] && old.Attrs[name] != "" && len(changed) < 2 {
			changed = append(changed, name)
		}
	}
	if old.Tag != now.Tag {
		changed = append(changed, "tag")
	}
	if len(changed) == 0 {
		return fmt.Sprintf("the %s is as it was, but the markup around it changed", old)
	}
	return fmt.Sprintf("the %s is still there, but its %s changed", old, strings.Join(changed, " and "))
}

func kind(e *page.Element) string {
	if e.Role != "" {
		return e.Role
	}
	return "<" + e.Tag + ">"
}

// where names an element's row, dialog or landmark, as a phrase with a leading space.
func where(e *page.Element) string {
	if e.Up == nil {
		return ""
	}
	if around := e.Up.Closest(slices.Concat([]string{"row"}, dialogs, landmarks)...); around != nil && around.Role != "main" {
		if around.Name == "" {
			return " in the " + strings.NewReplacer("contentinfo", "footer", "banner", "header", "complementary", "sidebar").Replace(around.Role)
		}
		return " in the " + around.String()
	}
	return ""
}

// Check runs the guards on what an edited locator finds at a step other than the one at which the edit was decided.
func Check(scene Scene) Finding {
	found := scene.Found()
	f := Finding{Targets: found, Firm: true}
	if scene.Before == nil || len(scene.Before.Found()) == 0 {
		return f
	}
	f.Was = scene.Before.Found()[0]
	pairing := match.Pair(scene.Before.Page, scene.Page)
	m := pairing.Compare(f.Was, found[0])
	// An assertion on text or on a list speaks for itself.
	if scene.Call.ChecksText() && !scene.Call.Not || scene.Call.TakesList() {
		scene.guardLook(&f, f.Was, found[0])
		if scene.shows(found[0]) {
			scene.guardRead(&f, m, true)
		}
		scene.guardConditions(&f, pairing, m)
	} else {
		f.Firm = m.Words >= sameWords || m.Identifier != ""
		if origin := pairing.Origin(found[0]); origin.Score > m.Score+0.15 && origin.Words > m.Words && !pairing.Old().Together(origin.Old, f.Was) {
			f.object(Doubt, "here it finds what was the %s, and not the %s", origin.Old, f.Was)
		}
		scene.guardPair(&f, pairing, m, true) // the wording changed as the decided edit says
	}
	if scene.Call.TakesList() {
		scene.guardContents(&f)
	}
	f.settle()
	return f
}
