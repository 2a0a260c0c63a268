// Package page is a document at one moment: its elements and their accessible signals.
package page

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html"
)

// Flag is a state of an element.
type Flag uint16

// The flags, as preload/page.cjs sets them.
const (
	Visible  Flag = 1 << iota
	Unspoken      // hidden from assistive technology, and so from getByRole
	Disabled
	Editable
	Checked
	Pointer // drawn with the hand cursor
	Block
	Shadow // inside a shadow root
)

// maxText bounds the text kept for a container, which would otherwise repeat the whole page at every level.
const maxText = 400

// Element is one element of a snapshot.
type Element struct {
	ID     int               `json:"id"` // the same for as long as the node lives
	Parent int               `json:"parent"`
	Tag    string            `json:"tag"`
	Role   string            `json:"role,omitempty"`
	Name   string            `json:"name,omitempty"`
	Label  string            `json:"label,omitempty"`
	Lead   string            `json:"lead,omitempty"` // text before the first child
	Tail   string            `json:"tail,omitempty"` // text between this element and the next
	Look   string            `json:"look,omitempty"` // bold, italic, struck, bulleted, numbered
	Attrs  map[string]string `json:"attrs,omitempty"`
	Box    [4]int            `json:"box"`
	Flags  Flag              `json:"flags"`
	Cover  int               `json:"cover,omitempty"` // the element that would take a click meant for this one

	Index int        `json:"-"`
	End   int        `json:"-"` // the index after its last descendant
	Depth int        `json:"-"`
	Up    *Element   `json:"-"`
	Kids  []*Element `json:"-"`
	Text  string     `json:"-"` // what a reader sees in it
	Own   string     `json:"-"` // its text apart from its children's
	Full  string     `json:"-"` // its text as a locator reads it, with the names of icons that a font draws
	Icon  string     `json:"-"` // the name of the icon that it shows in place of any text
}

// Snapshot holds a document's elements in document order.
type Snapshot struct {
	URL        string     `json:"url"`
	TestIDAttr string     `json:"testid,omitempty"`
	Elements   []*Element `json:"elements"`

	byID  map[int]*Element
	nodes func() []*html.Node
}

// Parse reads what the page script wrote.
func Parse(data []byte) (*Snapshot, error) {
	s := &Snapshot{}
	// A long text is cut wherever its limit falls, which may be inside an emoji.
	if err := json.Unmarshal(data, s, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)); err != nil {
		return nil, fmt.Errorf("reading a page snapshot: %w", err)
	}
	return s, s.Link()
}

// Link derives the tree and its text from the elements' own fields.
func (s *Snapshot) Link() error {
	s.byID = make(map[int]*Element, len(s.Elements))
	s.nodes = sync.OnceValue(s.htmlNodes)
	for i, e := range s.Elements {
		if e == nil || e.Parent >= i || (e.Parent < 0) != (i == 0) {
			return fmt.Errorf("element %d of a page snapshot has no parent before it", i)
		}
		e.Index, e.End, e.Kids = i, i+1, nil
		s.byID[e.ID] = e
		if e.Parent >= 0 {
			e.Up = s.Elements[e.Parent]
			e.Depth = e.Up.Depth + 1
			e.Up.Kids = append(e.Up.Kids, e)
		}
	}
	for _, e := range slices.Backward(s.Elements) {
		e.gatherText()
	}
	return nil
}

func (e *Element) gatherText() {
	e.Icon = ""
	if len(e.Kids) == 0 {
		e.Full = strings.TrimSpace(e.Lead)
		if e.Text = e.Full; e.Full == "" {
			e.Icon = e.ownIcon()
		} else if e.isLigature() {
			e.Text, e.Icon = "", e.Full
		}
		e.Own = e.Text
		return
	}
	e.End = e.Kids[len(e.Kids)-1].End
	own := []byte(e.Lead)
	for _, kid := range e.Kids {
		if len(own) < maxText {
			own = append(append(own, ' '), kid.Tail...)
		}
	}
	e.Own, e.Text = Squash(string(own)), e.join(func(kid *Element) string { return kid.Text })
	if e.Full = e.Text; slices.ContainsFunc(e.Kids, func(kid *Element) bool { return len(kid.Full) != len(kid.Text) }) {
		e.Full = e.join(func(kid *Element) string { return kid.Full })
	}
	if e.Text == "" {
		e.Icon = cmp.Or(e.innerIcon(), e.ownIcon())
	}
}

// join puts an element's text together from its children's.
func (e *Element) join(textOf func(*Element) string) string {
	text := []byte(e.Lead)
	for _, kid := range e.Kids {
		if len(text) > maxText {
			break
		}
		shown := textOf(kid)
		if e.Is(Visible) && !kid.Is(Visible) && kid.Is(Unspoken) {
			shown = ""
		}
		if kid.Is(Block) || strings.TrimSpace(kid.Lead) != kid.Lead {
			shown = " " + shown + " "
		}
		text = append(append(text, shown...), kid.Tail...)
	}
	return Squash(strings.ToValidUTF8(string(text[:min(len(text), maxText)]), ""))
}

// Squash trims text and folds its white space.
func Squash(text string) string { return strings.Join(strings.Fields(text), " ") }

// ByID returns the elements with these ids, leaving out those that the snapshot lacks.
func (s *Snapshot) ByID(ids ...int) []*Element {
	found := make([]*Element, 0, len(ids))
	for _, id := range ids {
		if e := s.byID[id]; e != nil {
			found = append(found, e)
		}
	}
	return found
}

// Below returns an element's descendants.
func (s *Snapshot) Below(e *Element) []*Element { return s.Elements[e.Index+1 : e.End] }

// TestID returns the element's test id, by the suite's own attribute.
func (s *Snapshot) TestID(e *Element) string { return e.Attrs[s.TestIDName()] }

// TestIDName is the attribute that getByTestId reads.
func (s *Snapshot) TestIDName() string {
	if s.TestIDAttr == "" {
		return "data-testid"
	}
	return s.TestIDAttr
}

// Digest is equal for two snapshots when a user would notice no change. Positions, focus and hover do not count.
func (s *Snapshot) Digest() uint64 {
	sum := fnv.New64a()
	write := func(parts ...string) {
		for _, part := range parts {
			_, _ = sum.Write([]byte(part))
		}
	}
	write(s.URL)
	for _, e := range s.Elements {
		if e.Is(Visible) && (e.Own != "" || e.Role != "" || e.Icon != "") {
			write(e.Tag, e.Own, e.Icon, e.Name, e.Look, string(rune(e.Flags&(Checked|Disabled))), e.Attrs["src"])
			for _, state := range ariaStates {
				write(e.Attrs["aria-"+state])
			}
		}
	}
	return sum.Sum64()
}

var ariaStates = []string{"expanded", "selected", "pressed", "current", "sort", "invalid", "valuenow"}

// Is reports whether the element has all of these flags.
func (e *Element) Is(flags Flag) bool { return e.Flags&flags == flags }

// Holds reports whether other is the element or lies inside it.
func (e *Element) Holds(other *Element) bool { return e.Index <= other.Index && other.Index < e.End }

// Upwards yields the element and then its ancestors.
func (e *Element) Upwards() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for at := e; at != nil && yield(at); {
			at = at.Up
		}
	}
}

// Closest returns the element or its nearest ancestor that has one of the roles, or nil.
func (e *Element) Closest(roles ...string) *Element {
	for at := range e.Upwards() {
		if slices.Contains(roles, at.Role) {
			return at
		}
	}
	return nil
}

// Speck reports an element too small to see or click, such as a rule or a text for screen readers. A field may be
// shrunk so, behind a drawn one.
func (e *Element) Speck() bool {
	return min(e.Box[2], e.Box[3]) <= 1 && e.Is(Visible) && e.Box[2]+e.Box[3] > 0 && !e.Control()
}

// Classes returns the element's class names.
func (e *Element) Classes() []string { return strings.Fields(e.Attrs["class"]) }

// Control reports whether the element is something that a user operates.
func (e *Element) Control() bool {
	switch e.Role {
	case "button", "link", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "option", "treeitem",
		"checkbox", "radio", "switch", "textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider":
		return true
	}
	return e.Is(Editable) || e.Tag == "a" || e.Tag == "summary"
}

// Wording is what a person would call the element.
func (e *Element) Wording() string {
	for _, words := range []string{e.Name, e.Attrs["placeholder"], e.Attrs["title"]} {
		if words != "" {
			return words
		}
	}
	if e.Tag == "select" || e.Is(Editable) {
		return ""
	}
	return e.Text
}

// States names the element's states, such as hidden or checked.
func (e *Element) States() []string {
	var states []string
	if !e.Is(Visible) {
		states = append(states, "hidden")
	}
	if e.Is(Disabled) {
		states = append(states, "disabled")
	}
	if e.Is(Checked) {
		states = append(states, "checked")
	}
	if e.Cover != 0 {
		states = append(states, "covered")
	}
	for _, state := range ariaStates {
		switch value := e.Attrs["aria-"+state]; value {
		case "", "false", "none":
		case "true":
			states = append(states, state)
		default:
			states = append(states, state+" "+value)
		}
	}
	return states
}

// String describes the element for a sentence, such as `button "Save"`.
func (e *Element) String() string {
	kind := e.Role
	if kind == "" {
		kind = "<" + e.Tag + ">"
	}
	if words := e.Wording(); words != "" {
		return kind + " " + Quote(words)
	}
	if e.Icon != "" {
		return kind + " with the icon " + Quote(e.Icon)
	}
	return "unnamed " + kind
}

// Quote sets text in quotation marks, shortened to fit in a sentence.
func Quote(text string) string {
	const most = 70
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most-1]) + "…"
	}
	return `"` + text + `"`
}

// Rewrite passes every text of the snapshot through change.
func (s *Snapshot) Rewrite(change func(string) string) {
	s.URL = change(s.URL)
	for _, e := range s.Elements {
		e.Name, e.Label, e.Lead, e.Tail = change(e.Name), change(e.Label), change(e.Lead), change(e.Tail)
		for name, value := range e.Attrs {
			e.Attrs[name] = change(value)
		}
	}
	_ = s.Link() // the tree is as it was
}
