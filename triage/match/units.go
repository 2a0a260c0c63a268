package match

import (
	"slices"

	"github.com/darn-dev/darn/probe/page"
)

// Units groups each element with the wrappers that a user cannot tell from it, such as a button, the span inside
// it and the list item around it.
type Units struct {
	Page *page.Snapshot
	top  []*page.Element
}

// NewUnits groups a page.
func NewUnits(snapshot *page.Snapshot) *Units {
	controls := make([]int, len(snapshot.Elements))
	for i, e := range slices.Backward(snapshot.Elements) {
		if e.Control() && e.Is(page.Visible) {
			controls[i] = max(controls[i], 1)
		}
		if e.Up != nil {
			controls[e.Parent] += controls[i]
		}
	}
	u := &Units{Page: snapshot, top: make([]*page.Element, len(snapshot.Elements))}
	for i, e := range snapshot.Elements {
		u.top[i] = e
		up := e.Up
		slotted := e.Is(page.Shadow) && e.Text == "" && controls[i] == 1 // its label lies outside it, in its host
		if up == nil || up.Depth < 2 || up.Text != e.Text && !slotted || len(up.Text) > 300 && len(up.Kids) > 1 {
			continue
		}
		sameControls := controls[up.Index] == controls[i]
		if up.Control() && controls[up.Index] <= 1 || sameControls && (e.Text != "" || controls[i] == 1 || len(up.Kids) == 1) {
			u.top[i] = u.top[up.Index]
		}
	}
	return u
}

// Top returns the outermost element of e's unit.
func (u *Units) Top(e *page.Element) *page.Element { return u.top[e.Index] }

// Together reports whether two elements are of one unit.
func (u *Units) Together(a, b *page.Element) bool { return u.Top(a) == u.Top(b) }

// Members returns e's unit, outermost first.
func (u *Units) Members(e *page.Element) []*page.Element {
	top := u.Top(e)
	members := []*page.Element{top}
	for _, inner := range u.Page.Below(top) {
		if u.Top(inner) == top {
			members = append(members, inner)
		}
	}
	return members
}

// Control returns the control in e's unit, or else e.
func (u *Units) Control(e *page.Element) *page.Element {
	members := u.Members(e)
	if at := slices.IndexFunc(members, (*page.Element).Control); at >= 0 && !e.Control() {
		return members[at]
	}
	return e
}

// Wordings returns each text by which a user could know the element, its name first.
func (u *Units) Wordings(e *page.Element) []string {
	all := []string{e.Name, e.Attrs["placeholder"], e.Attrs["title"], e.Attrs["alt"]}
	if !e.Is(page.Editable) {
		all = append(all, e.Text)
	}
	if e.Control() {
		for at := e.Up; at != nil && u.Together(at, e); at = at.Up {
			all = append(all, at.Attrs["title"], at.Label)
		}
	}
	kept := all[:0]
	for _, text := range all {
		if text != "" && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}

// Peers returns the visible siblings that are of one kind with e, itself included.
func Peers(e *page.Element) []*page.Element {
	if e.Up == nil {
		return []*page.Element{e}
	}
	return slices.DeleteFunc(slices.Clone(e.Up.Kids), func(other *page.Element) bool {
		return other != e && (other.Tag != e.Tag || other.Role != e.Role || other.Look != e.Look && e.Tag == "li" || !other.Is(page.Visible))
	})
}

// Series returns those of e's peers that share a class with it, as the entries of a list do and a toolbar's parts do not.
func Series(e *page.Element) []*page.Element {
	own := e.Classes()
	return slices.DeleteFunc(Peers(e), func(other *page.Element) bool {
		shared := slices.ContainsFunc(other.Classes(), func(class string) bool { return slices.Contains(own, class) })
		return !shared && e.Tag != "tr" && len(own) > 0 && len(other.Classes()) > 0
	})
}

// Record returns the row, list item or card that e belongs to, or nil.
func Record(e *page.Element) *page.Element {
	for at := range e.Upwards() {
		if at.Role == "row" || at.Role == "listitem" || at.Role == "article" || at.Tag == "tr" {
			return at
		}
	}
	return nil
}
