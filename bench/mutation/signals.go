package mutation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/page"
)

// signals are what a browser computes from the markup. A snapshot lacks the styles, so they are estimates, and a
// recorded value is replaced only where a mutation changes its estimate.
type signals struct{ label, name string }

var namedByContent = []string{
	"button", "cell", "checkbox", "columnheader", "gridcell", "heading", "link", "menuitem", "menuitemcheckbox",
	"menuitemradio", "option", "radio", "row", "rowheader", "switch", "tab", "tooltip", "treeitem",
}

func estimateSignals(on *page.Snapshot) []signals {
	all, labels := make([]signals, len(on.Elements)), labelsIn(on)
	for i, e := range on.Elements {
		var said []string
		for _, label := range labels[e] {
			said = append(said, content(label))
		}
		label := page.Squash(strings.Join(said, " "))
		if label == "" || e.Attrs["aria-labelledby"] == "" {
			label = cmp.Or(page.Squash(e.Attrs["aria-label"]), label)
		}
		all[i] = signals{label, label}
		if label != "" || e.Role == "" {
			continue
		}
		var own string
		if e.Tag == "input" && e.Role == "button" {
			own = e.Attrs["value"]
		} else if slices.Contains(namedByContent, e.Role) {
			own = page.Squash(content(e))
		}
		all[i].name = cmp.Or(e.Attrs["alt"], own, e.Attrs["title"], e.Attrs["placeholder"])
	}
	return all
}

// labelsIn maps elements to those that label them.
func labelsIn(on *page.Snapshot) map[*page.Element][]*page.Element {
	byID, labels := map[string]*page.Element{}, map[*page.Element][]*page.Element{}
	for _, e := range slices.Backward(on.Elements) {
		if id := e.Attrs["id"]; id != "" {
			byID[id] = e
		}
	}
	for _, e := range on.Elements {
		for id := range strings.FieldsSeq(e.Attrs["aria-labelledby"]) {
			if byID[id] != nil {
				labels[e] = append(labels[e], byID[id])
			}
		}
		if e.Tag != "label" {
			continue
		}
		control := byID[e.Attrs["for"]]
		if i := slices.IndexFunc(on.Below(e), isField); i >= 0 && e.Attrs["for"] == "" {
			control = on.Below(e)[i]
		}
		if control != nil && control.Attrs["aria-labelledby"] == "" {
			labels[control] = append(labels[control], e)
		}
	}
	return labels
}

// content is what an element's children say.
func content(e *page.Element) string {
	text := e.Lead
	for _, kid := range e.Kids {
		var said string
		if !kid.Is(page.Unspoken) && !isField(kid) {
			said = cmp.Or(kid.Attrs["aria-label"], kid.Attrs["alt"], content(kid), kid.Attrs["title"])
		}
		if kid.Is(page.Block) {
			said = " " + said + " "
		}
		text += said + kid.Tail
	}
	return text
}

// revise carries a change of an estimate over to the recorded value, which may hold more, such as an icon font's glyph.
func revise(recorded, was, is string) string {
	switch {
	case was == is:
		return recorded
	case was != "" && strings.Contains(recorded, was):
		return page.Squash(strings.Replace(recorded, was, is, 1))
	}
	return is
}
