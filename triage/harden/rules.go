package harden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/address"
	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/words"
)

func wording(link locator.Link) string {
	return strings.ToLower(page.Squash(match.ReadIntent(link, "").Wording))
}

// newWordings are the texts that a choice looks for, and that the old chain did not.
func newWordings(c address.Choice) (all []string) {
	for _, link := range c.With {
		text := wording(link)
		if text != "" && !slices.ContainsFunc(c.Use, func(old locator.Link) bool { return wording(old) == text }) {
			all = append(all, text)
		}
	}
	return all
}

// namedByContent are the roles whose name is whatever data they show.
var namedByContent = syntax.Set("row cell gridcell rowheader listitem paragraph alert status tooltip")

// sturdier reports whether a choice is worth a change: it has no brittle link, and rests neither on data nor on being the only one of its tag.
func sturdier(c address.Choice, targets []*page.Element, typed []string) bool {
	fresh := newWordings(c)
	if slices.ContainsFunc(fresh, func(text string) bool {
		return words.HasNumber(text) || slices.ContainsFunc(typed, func(value string) bool { return strings.Contains(text, strings.ToLower(value)) })
	}) {
		return false
	}
	for _, link := range c.With {
		control := targets[0].Control() || targets[0].Is(page.Pointer)
		switch isFresh := slices.Contains(fresh, wording(link)); {
		case health.Brittleness(link) != "",
			link.Method == locator.CSS && !strings.ContainsAny(link.Arg.Value, "#["),
			link.Method == locator.ByText && isFresh && !control,
			link.Method == locator.Role && isFresh && namedByContent[link.Arg.Value] && targets[0].Label == "",
			link.Method == locator.Role && link.Name == nil && link.Arg.Value == targets[0].Role && control && len(targets) == 1 && len(c.Chain()) == 1:
			return false
		}
	}
	return true
}

// hollows says how a choice would make a step check less than it did, though it finds the same elements today.
func hollows(c address.Choice, call probe.Call, found []*page.Element) string {
	old, fresh := c.Use[c.From:c.To], newWordings(c)
	if state := words.LostState(words.SplitName(old.String()), words.SplitName(c.With.String())); state != "" {
		return "would no longer ask for the state " + page.Quote(state)
	}
	var values []string
	for _, text := range call.Texts {
		values = append(values, match.Wanted(locator.Text{Value: cmp.Or(text.Pattern, text.String), Regex: text.Pattern != ""}))
	}
	if call.ChecksText() || strings.HasPrefix(call.Method, "all") {
		for _, e := range found {
			values = append(values, e.Text)
		}
	}
	for _, value := range values {
		value = strings.ToLower(page.Squash(value))
		overlaps := func(text string) bool { return strings.Contains(value, text) || strings.Contains(text, value) }
		spelt := func(chain locator.Locator) bool {
			return strings.Contains(strings.ToLower(chain.String()), `="`+value+`"`)
		}
		if value != "" && (slices.ContainsFunc(fresh, overlaps) || spelt(c.With) && !spelt(old)) {
			return "would contain the value that is checked"
		}
	}
	inRecord := slices.ContainsFunc(found, func(e *page.Element) bool { return match.Record(e) != nil })
	switch {
	case len(fresh) > 0 && (call.MayMiss() || call.TakesList()):
		return "would overlook an element with other wording"
	case inRecord && !call.Acts() && count(c.With, health.PicksByPosition) < count(old, health.PicksByPosition):
		return "would no longer check the order of the list"
	}
	return ""
}

func count(chain locator.Locator, fits func(locator.Link) bool) int {
	return len(chain) - len(slices.DeleteFunc(slices.Clone(chain), fits))
}
