package verdict

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// backing is what shows a candidate to be the old element, apart from its wording and its place.
type backing struct {
	diff   bool // the diff replaces the one wording with the other
	marks  bool // an identifier, or another wording, is as it was
	unlike bool // its identifiers have changed along with its wording, as another control's would
}

// guardLabels compares the wordings of an element on the baseline and now.
func (scene Scene) guardLabels(f *Finding, pairing *match.Pairing, m match.Match, supported bool) {
	old, now := m.Old, m.New
	was, is := spoken(pairing.Old(), old), spoken(pairing.New(), now)
	// A fault in any of its wordings counts, even where another is as it was.
	for _, pair := range [][2]string{{old.Label, now.Label}, {old.Text, now.Text}, {old.Attrs["placeholder"], now.Attrs["placeholder"]}} {
		if change, _, _ := words.Compare(pair[0], pair[1]); pair[0] != "" && len(pair[0]) < 200 && (change == words.Misspelt || change == words.Garbled) {
			scene.guardWording(f, pair[0], pair[1], backing{})
			return
		}
	}
	if guardLabelled(f, scene.Page, now, old.Label) {
		return
	}
	// What had no words has none to lose, and any that it gains only have to be free of faults.
	if len(words.Split(was)) == 0 && (old.Name == "" || is != "") && (m.Icons == match.SameIcon || was == "" || is == "") && !words.Garbage(is) {
		return
	}
	if scene.Call.ChecksText() || scene.Call.TakesList() || !old.Control() && len(old.Text) >= 200 {
		scene.guardRead(f, m, supported)
		return
	}
	wordings := pairing.New().Wordings(now)
	// A text that the test looks for has to be on view, and not only in a label.
	if !scene.Call.Acts() && !old.Control() && old.Label == "" && old.Text != "" && now.Label != "" && words.Same(old.Text, now.Label) && !strings.Contains(now.Text, old.Text) {
		was, is, wordings = old.Text, now.Text, nil
	}
	if dropped := words.Without(words.Split(old.Label), words.Split(old.Text)); now.Label == "" && now.Role != "" && old.Text == now.Text && len(dropped) > 0 &&
		words.Covers(words.Split(strings.Join(wordings, " ")), dropped) < 0.4 && is != "" && now.Attrs["placeholder"] == old.Attrs["placeholder"] {
		f.object(Broken, "the %s has lost its label, and is announced as %s", old, page.Quote(is))
		return
	}
	same := func(other string) bool {
		change, _, _ := words.Compare(was, other)
		return words.Same(was, other) && change != words.OtherNumber // another currency has the same words
	}
	if slices.ContainsFunc(wordings, same) && !words.Garbage(is) && !now.Is(page.Editable) && is != "" && !outdated(pairing.Old(), old, now) {
		return
	}
	// A number that the row shows as well is the row's own, generated for this run.
	if record := match.Record(now); record != nil && record != now && operable(now) && words.HasNumber(is) &&
		len(words.Without(slices.DeleteFunc(words.Split(is), func(w string) bool { return !words.Numeric(w) }), words.Split(strings.Replace(record.Text, now.Text, "", 1)))) == 0 {
		was, is = baseline.Mask(was), baseline.Mask(is)
	}
	sameText := old.Text != "" && old.Text == now.Text
	// Where the visible text is as it was, a label that is new only has to be free of faults.
	if change, _, _ := words.Compare(was, is); sameText && old.Tag != "select" && (change < words.Lost && old.Label == "" || change == words.OtherAction) {
		return
	}
	before, after := match.Identifiers(pairing.Old().Page, old), match.Identifiers(pairing.New().Page, now)
	named := func(values []string, wording string) bool {
		return words.Covers(words.SplitName(strings.Join(values, " ")), words.Split(wording)) >= 0.5
	}
	// An option is a value, and content, such as a dropdown's options, says little under a label that is wholly another.
	related := words.Likeness(words.Split(was), words.Split(is)) > 0
	scene.guardWording(f, was, is, backing{
		diff: supported, marks: now.Role != "option" && now.Role != "radio" && (m.Identifier != "" || slices.ContainsFunc(keptWordings(pairing, m), func(kept string) bool { return related || kept != old.Text })),
		unlike: named(after, is) && !named(before, is) && len(words.Novel(was, is)) > 0,
	})
}

// guardRead is for an element whose text the step reads and judges itself. What is left to guard is the label that says
// what the text is of, and a text that fails the step for a plain reason.
func (scene Scene) guardRead(f *Finding, m match.Match, supported bool) {
	old, now := m.Old, m.New
	change, _, _ := words.Compare(old.Text, now.Text)
	if scene.shows(old) && !scene.shows(now) && (change == words.Opposite || change == words.NearMiss) {
		f.object(Broken, "the page shows %s where it showed %s", page.Quote(now.Text), page.Quote(old.Text))
	} else if scene.shows(now) && scene.isOtherData(change, old.Text+" "+now.Text) {
		f.object(Doubt, "it shows %s where it showed %s, which the test is too loose to notice", page.Quote(now.Text), page.Quote(old.Text))
	} else if old.Label != "" && now.Label != "" && slices.ContainsFunc(scene.Chain, func(l locator.Link) bool { return l.Name != nil || l.Method == locator.Label }) {
		scene.guardWording(f, old.Label, now.Label, backing{diff: supported, marks: m.Identifier != ""})
	}
}

var (
	amount = regexp.MustCompile(`[$€£¥]|\d[.,]\d\d\b`)
	serial = regexp.MustCompile(`\d{5}|#\d`)
)

// isOtherData reports a change in a short text that no run should bring. Once a test has written, it may see numbers of its own making.
func (scene Scene) isOtherData(change words.Change, texts string) bool {
	switch {
	case len(texts) > 120 || scene.Call.TakesList():
		return false
	case change == words.OtherNumber:
		return !passing.MatchString(texts) && (amount.MatchString(texts) || !scene.Wrote && !serial.MatchString(texts))
	}
	return change == words.Opposite || change == words.OtherStatus || change == words.OtherValue
}

// spoken is an element's wording, unless that is only an icon's sign and it has another in words, such as a title.
func spoken(units *match.Units, e *page.Element) string {
	all := units.Wordings(e)
	if at := slices.IndexFunc(all, func(text string) bool { return len(words.Split(text)) > 0 }); at > 0 && e.Name != "" {
		return all[at]
	}
	return e.Wording()
}

// outdated reports an old wording that is left over in a title, which had it before, while the name itself has changed.
func outdated(units *match.Units, old, now *page.Element) bool {
	return !words.Same(old.Name, now.Name) && !words.Same(old.Name, now.Text) &&
		slices.ContainsFunc(units.Members(old), func(e *page.Element) bool { return words.Same(e.Attrs["title"], old.Name) && old.Label != "" })
}

// guardLabelled objects to a field whose label is still on the page and no longer belongs to it, and reports whether it has.
func guardLabelled(f *Finding, snapshot *page.Snapshot, e *page.Element, label string) bool {
	stray := e.Label == "" && (e.Tag == "input" || e.Tag == "select" || e.Tag == "textarea") && slices.ContainsFunc(snapshot.Elements, func(other *page.Element) bool {
		return other.Tag == "label" && other.Is(page.Visible) && words.Same(other.Text, label)
	})
	if stray {
		f.object(Broken, "the label %s is no longer tied to its field", page.Quote(label))
	}
	return stray
}

// keptWordings returns the old element's wordings that the new one has too.
func keptWordings(pairing *match.Pairing, m match.Match) []string {
	now := pairing.New().Wordings(m.New)
	return slices.DeleteFunc(pairing.Old().Wordings(m.Old), func(a string) bool {
		return !slices.ContainsFunc(now, func(b string) bool { return words.Same(a, b) })
	})
}

// guardWording objects to a label that is broken, or that may mean something else.
func (scene Scene) guardWording(f *Finding, was, is string, by backing) {
	target := f.Targets[0]
	subject := kind(target) + " " + page.Quote(was)
	if answersDialog(target, was, is) {
		return
	}
	switch change, old, now := words.Compare(was, is); change {
	case words.Lost:
		f.object(Broken, "the %s has lost its name, so that a screen reader cannot announce it", subject)
	case words.Garbled:
		f.object(Broken, "the %s now reads %s, which is a message key or a missing value", subject, page.Quote(is))
	case words.Misspelt:
		f.object(Broken, "the %s now reads %s, with %s misspelt as %s", subject, page.Quote(is), page.Quote(old), page.Quote(now))
	case words.Opposite:
		f.object(Broken, "the %s now reads %s, which means the opposite", subject, page.Quote(is))
	case words.OtherNumber:
		f.object(Broken, "the page shows %s where it showed %s", page.Quote(is), page.Quote(was))
	case words.OtherValue:
		f.object(weightIf(!scene.Call.Acts()), "the %s now says %s where it said %s", subject, page.Quote(now), page.Quote(old))
	case words.OtherStatus:
		f.object(weightIf(!scene.Call.Acts()), "the %s now reads %s, which tells of another state", subject, page.Quote(is))
	case words.NearMiss:
		f.object(Doubt, "%s is one letter from %s, and may be a typo", page.Quote(now), page.Quote(old))
	case words.OtherAction:
		if target.Control() && !target.Is(page.Editable) || scene.Call.Points() && !target.Is(page.Editable) || target.Role == "heading" && old != "" && now != "" {
			f.object(Doubt, "that reads as another action than %s", page.Quote(was))
		} else {
			scene.guardRewording(f, was, is, words.Reworded, by)
		}
	case words.Swapped, words.Reworded, words.Rephrased:
		scene.guardRewording(f, was, is, change, by)
	case words.Corrected:
		if f.Was != nil && isData(f.Was) {
			f.object(Doubt, "%s is one letter from %s, and may be a typo", page.Quote(now), page.Quote(old))
		}
	case words.Unchanged:
	}
}

// answersDialog reports a plain "Yes" or "OK" that now repeats what its dialog asks, be that "Delete" or "Cancel order".
func answersDialog(e *page.Element, was, is string) bool {
	dialog := e.Closest(dialogs...)
	if dialog == nil || !words.Assents(was) || len(words.Split(is)) == 0 || len(words.Split(is)) == 1 && words.BacksOut(words.Split(is)) {
		return false
	}
	question, _, asks := strings.Cut(dialog.Text, "?")
	return asks && len(words.Without(words.Split(is), append(words.Split(question), "yes"))) == 0
}

// guardRewording asks for more than a place to show that other words stand for the same thing.
func (scene Scene) guardRewording(f *Finding, was, is string, change words.Change, by backing) {
	target := f.Targets[0]
	// A message that a test looks for is the very thing under test, so it has to keep its meaning.
	message := !scene.Call.Acts() && !target.Control() && !slices.Contains([]string{"heading", "columnheader"}, target.Role) && target.Label == ""
	plain := change == words.Rephrased && !slices.ContainsFunc(words.Novel(was, is), func(word string) bool { return scene.isNew(word, target) })
	name := words.LostName(was, is)
	switch {
	case was == "":
	case words.BreaksOff(was, is):
		f.object(Broken, "the page shows %s, without the rest of %s", page.Quote(is), page.Quote(was))
	case name != "" && (change == words.Rephrased && !target.Is(page.Editable) || target.Role == "option"):
		f.object(Doubt, "it no longer says %s", page.Quote(name))
	case words.OtherLanguage(was, is):
		f.object(Doubt, "it was %s, and now seems to be in another language", page.Quote(was))
	case scene.Call.Points() && scene.Call.Method != "hover" && !plain && !operable(target) && (f.Was == nil || operable(f.Was)):
		f.object(Broken, "nothing that can be clicked reads %s any more, and the %s stands in its place", page.Quote(was), target)
	case !scene.Call.Acts() && words.TellsOfFailure(is) && !words.TellsOfFailure(was) && !words.Negates(was):
		f.object(Broken, "the page shows %s where it showed %s", page.Quote(is), page.Quote(was))
	case !scene.Call.Acts() && !target.Control() && words.LostClaim(was, is) != "":
		f.object(Doubt, "it no longer says %s", page.Quote(words.LostClaim(was, is)))
	case target.Role == "heading" && !plain && scene.namesAnotherPage(was, is):
		f.object(Doubt, "the menu has both %s and %s, so this may be the wrong page", page.Quote(was), page.Quote(is))
	case message && words.HasNumber(was) != words.HasNumber(is):
		f.object(Broken, "the page shows %s where it showed %s", page.Quote(is), page.Quote(was))
	case plain || change == words.Rephrased && (by.diff || by.marks && !by.unlike):
		if !f.Firm && f.Was != nil {
			f.credit(1, "its new wording means the same")
		}
	case match.Record(target) == target && len(match.Peers(target)) > 1 && !by.marks && !by.diff && len(words.Novel(is, was)) > 0:
		f.object(Broken, "no %s shows %s, though others are there", kind(target), page.Quote(was))
	case message:
		f.object(Doubt, "the test checks the words %s, and these may mean something else", page.Quote(was))
	case by.diff:
	case change == words.Swapped && (!scene.Call.Points() || !words.SameObject(was, is)):
		f.object(Thin, "it was %s, which may be another thing", page.Quote(was))
	case by.marks && !by.unlike && change != words.Swapped:
	case scene.Checkable && !by.unlike:
		f.Firm = false // what the step does has to show it
	case !by.unlike && scene.Call.Points() && scene.bringsNews():
		f.Firm, f.NeedsEcho = false, true
	default:
		f.object(Thin, "it was %s, and only its place shows that this is the same", page.Quote(was))
	}
}

// operable reports whether an element is a control, lies in one, or is drawn or labelled as one.
func operable(e *page.Element) bool {
	for at := range e.Upwards() {
		if at.Control() || at.Is(page.Pointer) || at.Tag == "label" || at == e && e.Label != "" && e.Text == "" && e.Role == "" {
			return true
		}
	}
	return false
}

// namesAnotherPage reports whether the page has a link or tab for each of two wordings.
func (scene Scene) namesAnotherPage(was, is string) bool {
	linked := func(text string) bool {
		return slices.ContainsFunc(scene.Page.Elements, func(e *page.Element) bool { return (e.Role == "link" || e.Role == "tab") && words.Same(e.Name, text) })
	}
	return linked(was) && linked(is)
}

// isNew reports whether a word that an element has gained says more than the old page's headings and address did. A
// control may also name its own row, or gain a count.
func (scene Scene) isNew(word string, e *page.Element) bool {
	topic := ""
	if record := match.Record(e); e.Control() && record != nil && record.Text != e.Text {
		topic = strings.Replace(record.Text, e.Text, " ", 1)
	}
	if (e.Role == "link" || e.Role == "tab") && words.Numeric(word) {
		return false
	}
	if scene.Before == nil {
		return len(words.Novel(topic, word)) > 0
	}
	topic += " " + scene.Before.Place
	for _, e := range scene.Before.Page.Elements {
		if e.Role == "heading" || e.Role == "dialog" || e.Role == "form" {
			topic += " " + e.Name
		}
	}
	return len(words.Novel(topic, word)) > 0
}
