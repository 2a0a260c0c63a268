package verdict

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

// A step that only checks that something is there, or counts it, is content with whatever its new locator finds. These
// guards look at what that holds.

var (
	standIn    = regexp.MustCompile(`(?i)skeleton|placeholder|shimmer|spinner|loading`)
	voidTarget = regexp.MustCompile(`(^|[/=])(undefined|null|NaN)($|[/?&.#])|\[object|\{\{|\$\{`)
)

// guardContents is for any evidence.
func (scene Scene) guardContents(f *Finding) {
	if scene.Call.Acts() {
		return
	}
	asked := scene.Call.Links.String()
	for _, e := range f.Targets {
		isNew := func(in func(*page.Element) bool) bool { return in(e) && (f.Was == nil || !in(f.Was)) }
		switch {
		case isNew(func(e *page.Element) bool { return voidTarget.MatchString(e.Attrs["src"] + e.Attrs["href"]) }):
			f.object(Broken, "the %s points to %s", e, page.Quote(e.Attrs["src"]+e.Attrs["href"]))
		case f.Was != nil && isNew(struck):
			f.object(Doubt, "it is struck through, and the old one was not")
		case scene.Call.ChecksText():
			continue
		case isNew(func(e *page.Element) bool { return standIn.MatchString(e.Attrs["class"]) && !e.Control() }) && !standIn.MatchString(asked):
			f.object(Doubt, "it only stands in for content that has not come")
		case scene.Call.TakesList() && isNew(func(e *page.Element) bool { return words.Garbage(e.Text) }) && !scene.hadGarbage():
			f.object(Broken, "an entry reads %s, which is a message key or a missing value", page.Quote(e.Text))
		case f.Was == nil && showsFailure(e) && !words.TellsOfFailure(strings.Join(words.SplitName(asked), " ")):
			f.object(Doubt, "it says %s", page.Quote(e.Text))
		case f.Was != nil && e.Control() && scene.Call.NeedsVisible() && isNew(func(e *page.Element) bool { return e.Is(page.Disabled) }):
			f.object(Doubt, "it is disabled, and the old one was not")
		default:
			continue
		}
		return
	}
}

func (scene Scene) hadGarbage() bool {
	return scene.Before != nil && slices.ContainsFunc(scene.Before.Found(), func(e *page.Element) bool { return words.Garbage(e.Text) })
}

// showsFailure reports a container that holds an error in place of its content. Messages and rows may say anything.
func showsFailure(e *page.Element) bool {
	return len(e.Text) < 100 && words.TellsOfFailure(e.Text) && !inMessage(e) && match.Record(e) == nil && e.Role != "table" && e.Role != "list"
}

func struck(e *page.Element) bool {
	for at := range e.Upwards() {
		if strings.Contains(at.Look, "struck") {
			return true
		}
	}
	return false
}

// guardEntries compares a list with the baseline's, entry by entry. Its data may differ, but not go missing or repeat.
func guardEntries(f *Finding, matches []match.Match) {
	old, now := map[string]bool{}, map[string]bool{}
	for _, m := range matches {
		switch {
		case len(words.Split(m.Old.Text)) > 0 && m.New.Text == "" && m.New.Name == "" && m.New.Is(page.Visible):
			f.object(Broken, "the entry %s is now empty", page.Quote(m.Old.Text))
			return
		case now[m.New.Text] && !old[m.Old.Text] && m.New.Text != "":
			f.object(Doubt, "the list shows %s again where it showed %s", page.Quote(m.New.Text), page.Quote(m.Old.Text))
			return
		}
		old[m.Old.Text], now[m.New.Text] = true, true
	}
}

// guardDestination objects to a link that leads elsewhere than on the baseline.
func (scene Scene) guardDestination(f *Finding, old, now *page.Element) {
	was, is := old.Attrs["href"], now.Attrs["href"]
	from, errFrom := url.Parse(was)
	to, errTo := url.Parse(is)
	switch {
	case errFrom != nil || errTo != nil || route(was) == "":
	case route(is) == "":
		// A click shows whether a script has taken the link's place.
		if _, isLink := now.Attrs["href"]; isLink && !scene.Call.Acts() && !strings.HasPrefix(was, "#") {
			f.object(Doubt, "it leads nowhere, and the old one led to %s", page.Quote(route(was)))
		}
	case route(was) != route(is):
		f.object(Doubt, "it leads to %s, and the old one led to %s", page.Quote(baseline.Place(is)), page.Quote(baseline.Place(was)))
	case from.Opaque != to.Opaque:
		f.object(Doubt, "it leads to %s, and the old one led to %s", page.Quote(to.Opaque), page.Quote(from.Opaque))
	case from.Host != "" && to.Host != "" && baseline.Site(is) != baseline.Site(scene.Page.URL) && baseline.Site(is) != baseline.Site(was):
		f.object(Doubt, "it leads to %s, and the old one led to %s", page.Quote(to.Host), page.Quote(from.Host))
	}
}

func route(href string) string {
	if href == "" || href == "#" || strings.HasPrefix(href, "javascript:") {
		return ""
	}
	return baseline.Mask(baseline.Place(href))
}
