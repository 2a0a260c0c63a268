package verdict

import (
	"cmp"
	"slices"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/fediff"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/words"
)

// sourceStrings are the strings of an element that its source may spell out.
func sourceStrings(units *match.Units, e *page.Element) []string {
	all := slices.Concat(units.Wordings(e), match.Identifiers(units.Page, e), []string{e.Attrs["class"], e.Attrs["id"], e.Attrs["role"], e.Own})
	all = append(all, e.Classes()...)
	return slices.DeleteFunc(all, func(text string) bool { return text == "" || len(text) > 200 })
}

// support is the change that leads most strongly to an element.
type support struct {
	strength  int
	renamedTo string
	change    fediff.Change
}

// renames reports whether the change shows a new wording to be the old control's.
func (s support) renames() bool { return s.strength > 0 && s.change.Rewiring() == "" }

func supportFor(changes []fediff.Change, units *match.Units, e *page.Element) support {
	const perAttribute = 4 // as much as a short word
	var best support
	if len(changes) == 0 {
		return best
	}
	signals := sourceStrings(units, e)
	for _, change := range changes {
		strength, renamedTo := change.Support(signals)
		if class := change.Styles(e.Classes()); class != "" {
			strength, renamedTo = strength+len(class), cmp.Or(renamedTo, class)
		}
		if strength > 0 {
			strength += perAttribute * change.Describes(e.Attrs)
		}
		if strength > best.strength {
			best = support{strength, renamedTo, change}
		}
	}
	return best
}

func (s support) creditTo(f *Finding) {
	f.Hunk = s.change.Hunk
	if s.renamedTo != "" {
		f.credit(2.2, "the frontend diff replaces it with %s in %s", page.Quote(s.renamedTo), s.change.Hunk.File)
	} else {
		f.credit(2, "the frontend diff changes this very tag in %s", s.change.Hunk.File)
	}
}

// creditDiff adds the diff's word on a candidate, and reports whether it shows a rename.
func (scene Scene) creditDiff(f *Finding, old []string, units *match.Units, e *page.Element) bool {
	s := supportFor(scene.Diff.Changes(old...), units, e)
	if s.strength > 0 {
		s.creditTo(f)
	}
	return s.renames()
}

// suspect returns the hunk that most likely lies behind a failure.
func (scene Scene) suspect(clues ...string) *store.Hunk {
	for _, trouble := range scene.Trouble {
		clues = append(clues, slices.DeleteFunc(words.Split(trouble), words.Known)...)
	}
	return scene.Diff.Suspect(scene.Place, slices.DeleteFunc(clues, func(clue string) bool { return clue == "" }))
}

// explainAbsence adds to the news that an element is missing whatever on the page explains it.
func (scene Scene) explainAbsence(text string) (Weight, string, string) {
	switch {
	case scene.atLogin():
		return Broken, "%s", text + ", as the test was sent to the sign-in page, " + scene.Place
	case len(scene.Trouble) > 0:
		return Broken, "%s", text + ", and " + scene.Trouble[0]
	}
	if dialog := scene.newDialog(); dialog != nil {
		return Doubt, "%s", "the flow has changed: the " + dialog.String() + " is open, which the test does not expect"
	}
	return Broken, "%s", text
}

// newDialog returns a dialog that is open here and was not on the baseline.
func (scene Scene) newDialog() *page.Element {
	if scene.Before == nil || openDialog(scene.Before.Page) != nil {
		return nil
	}
	if dialog := openDialog(scene.Page); dialog != nil && !words.TellsOfFailure(dialog.Text) {
		return dialog
	}
	return nil
}

func openDialog(snapshot *page.Snapshot) *page.Element {
	for _, e := range slices.Backward(snapshot.Elements) {
		if slices.Contains(dialogs, e.Role) && e.Is(page.Visible) {
			return e
		}
	}
	return nil
}
