package verdict

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

var (
	dialogs   = []string{"dialog", "alertdialog"}
	landmarks = []string{"navigation", "banner", "contentinfo", "complementary", "main"}

	byPosition = regexp.MustCompile(`:(nth|first|last)-|nth=|\[\d+\]|\[last\(`)
	byMeaning  = regexp.MustCompile(`(^|[\s>/])(ul|ol|strong|b|em|i|s|del)($|[\s>/\[.:])`)
)

// eligible returns a test for the elements that are of the kind that a call needs.
func eligible(call probe.Call) func(*page.Element) bool {
	switch {
	case call.Enters() || call.Method == "inputValue" || call.Value == "to.have.value" && call.Asserts():
		return func(e *page.Element) bool {
			return e.Is(page.Editable) || e.Tag == "textarea" || (e.Tag == "input" || e.Tag == "select") && e.Role != "button"
		}
	case call.Toggles() || call.Value == "to.be.checked" && call.Asserts():
		return func(e *page.Element) bool { return match.RoleKinship(e.Role, "checkbox") > 0 }
	case call.Method == "selectOption":
		return func(e *page.Element) bool { return e.Tag == "select" || e.Role == "combobox" || e.Role == "listbox" }
	case call.Method == "press":
		return func(e *page.Element) bool { return e.Control() || e.Attrs["tabindex"] != "" }
	case call.Method == "setInputFiles":
		return func(e *page.Element) bool { return e.Attrs["type"] == "file" }
	}
	return func(e *page.Element) bool { return e.Depth > 1 }
}

// guardPair checks that a candidate means what the old element meant, in the same surroundings.
func (scene Scene) guardPair(f *Finding, pairing *match.Pairing, m match.Match, supported bool) {
	old, now := m.Old, m.New
	scene.guardLabels(f, pairing, m, supported)
	scene.guardLook(f, old, now)
	if !scene.Call.Acts() {
		scene.guardPosition(f, old, now)
	}
	if was, is := words.Opposed(stateWords(old), stateWords(now)); was != "" {
		f.object(Doubt, "its markup says %s where it said %s", page.Quote(is), page.Quote(was))
	}
	scene.guardDestination(f, old, now)
	if old.Control() {
		scene.guardOperable(f, pairing.New(), now)
	}
	guardRecord(f, pairing, m)
	scene.guardConditions(f, pairing, m)
	scene.guardSurroundings(f, old, now, f.Firm && m.Identifier != "" || supported || scene.Checkable)
	if !SamePlace(scene.Place, scene.Before.Place) {
		f.object(Doubt, "the test is at %s, and on the baseline it was at %s", scene.Place, scene.Before.Place)
	}
}

// guardOperable keeps the check that a control is there, where the step would be content with its text.
func (scene Scene) guardOperable(f *Finding, units *match.Units, e *page.Element) {
	if !scene.Call.Acts() && !scene.Call.ChecksText() && !slices.ContainsFunc(units.Members(e), operable) {
		f.object(Doubt, "it was a control, and now cannot be operated")
	}
}

// stateWords are the words by which markup says what an element is for.
func stateWords(e *page.Element) []string {
	all := words.SplitName(e.Attrs["id"] + " " + e.Attrs["value"] + " " + e.Attrs["name"] + " " + e.Attrs["data-testid"] + " " + e.Attrs["data-action"])
	for _, word := range match.ClassWords(e.Attrs["class"]) {
		// Classes also say left, in and active about layout and animation.
		if slices.Contains([]string{"success", "error", "valid", "invalid", "danger", "next", "prev", "previous"}, word) && (word != "danger" || !e.Control()) {
			all = append(all, word)
		}
	}
	return all
}

func weightIf(broken bool) Weight {
	if broken {
		return Broken
	}
	return Doubt
}

func (scene Scene) selectors() string {
	all := ""
	for _, link := range scene.Call.Links {
		if link.Method == locator.CSS {
			all += " " + link.Arg.Value
		}
	}
	return all
}

// guardLook keeps what a selector such as "ul > li" or "strong" checks by the way: how the text is drawn.
func (scene Scene) guardLook(f *Finding, old, now *page.Element) {
	if !scene.Call.Acts() && byMeaning.MatchString(scene.selectors()) && len(words.Without(strings.Fields(old.Look), strings.Fields(now.Look))) > 0 {
		f.object(Broken, "the %s was drawn %s and is now drawn %s", old, drawn(old), drawn(now))
	}
}

// guardPosition keeps what a locator by position checks by the way: the order of entries.
func (scene Scene) guardPosition(f *Finding, old, now *page.Element) {
	selectors := scene.selectors()
	if !slices.ContainsFunc(scene.Chain, locator.Link.Positional) && !byPosition.MatchString(selectors) {
		return
	}
	if was, is := match.Record(old), match.Record(now); was != nil && is != nil && len(match.Peers(was)) > 1 {
		old, now = was, is
	}
	before, after := match.Series(old), match.Series(now)
	from, to := slices.Index(before, old), slices.Index(after, now)
	last := slices.ContainsFunc(scene.Chain, func(l locator.Link) bool { return l.Method == locator.Last }) || strings.Contains(selectors, "last")
	moved := from != to
	if last {
		moved = len(before)-from != len(after)-to
	}
	if moved && len(before) > 1 && len(after) > 1 {
		f.object(Broken, "the entry %s has moved from position %d to %d", page.Quote(old.Text), from+1, to+1)
	}
}

func drawn(e *page.Element) string {
	if e.Look == "" {
		return "plain"
	}
	return e.Look
}

// guardSurroundings objects to a move to another part of the page. One that is known by more than its wording may move
// between landmarks, unless it drops to the footer or the locator names the old one.
func (scene Scene) guardSurroundings(f *Finding, old, now *page.Element, known bool) {
	inDialog := func(e *page.Element) bool {
		for at := range e.Upwards() {
			names := match.ClassWords(at.Attrs["class"] + " " + at.Tag)
			if at.Depth > 1 && (slices.Contains(dialogs, at.Role) || slices.Contains(names, "modal") || slices.Contains(names, "dialog")) {
				return true
			}
		}
		return false
	}
	if was, is := old.Closest(dialogs...) != nil, now.Closest(dialogs...) != nil; was != is && inDialog(old) != inDialog(now) {
		f.object(Doubt, "one lies in a dialog and the other does not")
	}
	was, is := old.Closest(landmarks...), now.Closest(landmarks...)
	if was == nil || is == nil || was.Role == is.Role || known && is.Role != "contentinfo" && len(scene.Call.Links) == 1 && scene.Call.Links[0].Method != locator.CSS {
		return
	}
	// Wrapping a pager in a nav moves nothing, and nor does another tag for the same sidebar.
	if words.Likeness(words.Split(was.Text), words.Split(is.Text)) < 0.8 && now.Closest(was.Role) == nil && old.Closest(is.Role) == nil {
		f.object(Doubt, "it lies%s, and the old one lay in the %s", strings.Replace(where(now), "contentinfo", "footer", 1), was.Role)
	}
}

// guardStep checks that the candidate can take the step, on a page that is in order.
func (scene Scene) guardStep(f *Finding) {
	target, call := f.Targets[0], scene.Call
	switch {
	case call.NeedsVisible() && !target.Is(page.Visible):
		f.object(Broken, "the %s is hidden", target)
	case call.Acts() && call.Method != "hover" && !call.Force && target.Is(page.Disabled):
		f.object(Broken, "the %s is disabled", target)
	case call.Enters() && !target.Is(page.Editable):
		f.object(Broken, "the %s takes no text", target)
	case call.Method == "selectOption" && target.Tag != "select":
		f.object(Doubt, "it is a custom dropdown, so selectOption has to become clicks")
	case call.Points() && !call.Toggles() && target.Cover != 0:
		if widget := cmp.Or(labelAround(scene.Page, target), widgetAround(scene.Page, target)); widget != nil {
			f.Targets = []*page.Element{widget}
		} else if cover := scene.Page.ByID(target.Cover); len(cover) > 0 && !call.Force && (f.Was == nil || f.Was.Cover == 0) && cover[0].Tag != "label" {
			f.object(Broken, "the %s is covered by the %s", target, cover[0])
		}
	}
	if !call.TakesList() {
		scene.guardOthers(f, target)
	}
	scene.guardContents(f)
	if scene.atLogin() {
		f.object(Broken, "the test was sent to the sign-in page, %s", scene.Place)
	}
	if len(scene.Trouble) > 0 && (scene.Before != nil || !f.Firm) {
		f.object(Doubt, "%s", scene.Trouble[0])
	}
}

// guardOthers looks at what else a locator has come to match. A narrower one would look away from it.
func (scene Scene) guardOthers(f *Finding, target *page.Element) {
	for _, other := range scene.Found() {
		one, twin := match.Record(target), match.Record(other)
		switch {
		case !scene.Call.Strict || other.Holds(target) || target.Holds(other) || !other.Is(page.Visible):
			continue
		case one != nil && twin != nil && one != twin && one.Up == twin.Up && one.Text == twin.Text:
			f.object(Broken, "the %s is shown twice", one)
		case other.Up == target.Up && other.Tag == target.Tag && other.Wording() == target.Wording() && target.Wording() != "":
			f.object(Doubt, "it now stands beside its very twin")
		case words.TellsOfFailure(other.Text) && !words.TellsOfFailure(target.Text) && inMessage(other):
			f.object(Doubt, "the page also says %s", page.Quote(other.Text))
		default:
			continue
		}
		return
	}
}

// labelAround returns the label of a checkbox or radio button over which a drawn one lies.
func labelAround(snapshot *page.Snapshot, control *page.Element) *page.Element {
	if id := control.Attrs["id"]; id != "" && match.RoleKinship(control.Role, "checkbox") > 0 && slices.ContainsFunc(snapshot.ByID(control.Cover), control.Up.Holds) {
		if at := slices.IndexFunc(snapshot.Elements, func(e *page.Element) bool { return e.Tag == "label" && e.Attrs["for"] == id && e.Is(page.Visible) }); at >= 0 {
			return snapshot.Elements[at]
		}
	}
	for at := range control.Upwards() {
		if at.Tag == "label" && slices.ContainsFunc(snapshot.ByID(control.Cover), at.Holds) {
			return at
		}
	}
	return nil
}

// widgetAround returns the small container in which a dropdown's input lies under the value that it shows.
func widgetAround(snapshot *page.Snapshot, control *page.Element) *page.Element {
	for _, cover := range snapshot.ByID(control.Cover) {
		for at := control.Up; at != nil && control.Depth-at.Depth <= 3; at = at.Up {
			alone := !slices.ContainsFunc(snapshot.Below(at), func(e *page.Element) bool { return e != control && e.Control() })
			if at.Holds(cover) && at.Box[3] <= 2*control.Box[3]+16 && control.Role == "combobox" && alone {
				return at
			}
		}
	}
	return nil
}

// AsksForPassword reports whether a page shows a password field.
func AsksForPassword(snapshot *page.Snapshot) bool {
	return slices.ContainsFunc(snapshot.Elements, func(e *page.Element) bool { return e.Attrs["type"] == "password" && e.Is(page.Visible) })
}

func (scene Scene) atLogin() bool {
	if !AsksForPassword(scene.Page) {
		return false
	}
	if scene.Before != nil {
		return !AsksForPassword(scene.Before.Page) && !SamePlace(scene.Place, scene.Before.Place)
	}
	return scene.SentTo && loginPlace.MatchString(scene.Place) && !scene.Call.Acts()
}

var loginPlace = regexp.MustCompile(`(?i)log-?[io]n|sign[-_]?in|auth|sso`)

// SamePlace reports whether two paths differ at most in generated segments.
func SamePlace(a, b string) bool {
	made := func(segment string) bool {
		return words.Numeric(segment) || len(segment) >= 8 && !slices.ContainsFunc(words.SplitName(segment), func(w string) bool { return len(w) > 3 && words.Known(w) })
	}
	return slices.EqualFunc(strings.Split(strings.TrimSuffix(a, "/"), "/"), strings.Split(strings.TrimSuffix(b, "/"), "/"), func(x, y string) bool {
		return x == y || made(x) && made(y)
	})
}
