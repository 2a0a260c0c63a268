package mutation

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-dev/darn/probe/page"
)

// draft is a copy of a subject's page under mutation. Until finish, only Up and Kids describe its tree, and Text, Name
// and Index are as they were recorded.
type draft struct {
	*rand.Rand
	*subject
	root    *page.Element
	el      *page.Element   // the copy of the target
	kin     []*page.Element // el and its twins, which one component draws and so change together
	labels  map[*page.Element][]*page.Element
	was     map[*page.Element]signals
	phrase  string // the words of el that a developer would edit, or ""
	notes   []string
	fault   func(*behaviour)
	blocked bool // something covers el
}

func newDraft(s *subject, random *rand.Rand) (*draft, error) {
	d := &draft{Rand: random, subject: s, was: make(map[*page.Element]signals, len(s.Elements))}
	copies, snapshot := make([]page.Element, len(s.Elements)), &page.Snapshot{Elements: make([]*page.Element, len(s.Elements))}
	for i, e := range s.Elements {
		copies[i] = *e
		snapshot.Elements[i], d.was[&copies[i]] = &copies[i], s.signals[i]
		if e == s.target || twins(s.target, e) && (e.Wording() != "" || e.Control()) {
			d.kin = append(d.kin, &copies[i])
		}
	}
	err := snapshot.Link()
	d.root, d.el, d.labels = &copies[0], &copies[s.target.Index], labelsIn(snapshot)
	d.phrase = d.findPhrase()
	return d, err
}

// finish makes the snapshot that a browser would report. Its ids say nothing of the recorded ones.
func (d *draft) finish() (*page.Snapshot, error) {
	snapshot := &page.Snapshot{URL: d.URL, TestIDAttr: d.TestIDAttr, Elements: subtree(d.root)}
	ids, renumbered := d.Perm(len(snapshot.Elements)), map[int]int{}
	for i, e := range snapshot.Elements {
		renumbered[e.ID], e.ID, e.Index = ids[i]+1, ids[i]+1, i
		if e.Up != nil {
			e.Parent = e.Up.Index
		}
	}
	if err := snapshot.Link(); err != nil {
		return nil, err
	}
	for i, is := range estimateSignals(snapshot) {
		e := snapshot.Elements[i]
		e.Label, e.Name = revise(e.Label, d.was[e].label, is.label), revise(e.Name, d.was[e].name, is.name)
		if e.Cover != 0 {
			e.Cover = renumbered[e.Cover]
		}
	}
	return snapshot, nil
}

// note says what was done, and reports true so that a mutation can end with it.
func (d *draft) note(format string, args ...any) bool {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
	return true
}

func pick[T any](d *draft, among ...T) T { return among[d.IntN(len(among))] }

func (d *draft) hash() string { return fmt.Sprintf("%06x", d.IntN(1<<24)) }

func subtree(e *page.Element) []*page.Element { return appendSubtree(nil, e) }

func appendSubtree(all []*page.Element, e *page.Element) []*page.Element {
	all = append(all, e)
	for _, kid := range e.Kids {
		all = appendSubtree(all, kid)
	}
	return all
}

// set writes pairs of attribute and value, and removes those whose value is empty. The recorded page shares the map.
func set(e *page.Element, pairs ...string) {
	attrs := make(map[string]string, len(e.Attrs)+1)
	maps.Copy(attrs, e.Attrs)
	for pair := range slices.Chunk(pairs, 2) {
		if attrs[pair[0]] = pair[1]; pair[1] == "" {
			delete(attrs, pair[0])
		}
	}
	e.Attrs = attrs
}

// element makes a visible element in the place of another.
func element(tag, role string, like *page.Element, attrs ...string) *page.Element {
	e := &page.Element{Tag: tag, Role: role, Box: like.Box, Flags: page.Visible | page.Block | like.Flags&(page.Shadow|page.Unspoken)}
	set(e, attrs...)
	return e
}

// duplicate copies a subtree, without the marks that are one element's alone.
func (d *draft) duplicate(e *page.Element) *page.Element {
	twin := *e
	twin.ID, twin.Kids, twin.Up, d.was[&twin] = 0, nil, nil, d.was[e]
	set(&twin, "id", "", "for", "", d.TestIDName(), "")
	for _, kid := range e.Kids {
		attach(&twin, len(twin.Kids), d.duplicate(kid))
	}
	return &twin
}

func position(e *page.Element) int { return slices.Index(e.Up.Kids, e) }

func attach(parent *page.Element, at int, e *page.Element) {
	e.Up, parent.Kids = parent, slices.Insert(parent.Kids, at, e)
}

func detach(e *page.Element) {
	at := position(e)
	if at == 0 {
		e.Up.Lead += e.Tail
	} else {
		e.Up.Kids[at-1].Tail += e.Tail
	}
	e.Tail, e.Up.Kids = "", slices.Delete(e.Up.Kids, at, at+1)
}

// remove takes an element out, and lets its later siblings close the gap.
func remove(e *page.Element) {
	makeRoom(e, -1)
	detach(e)
}

// insert puts an element before another, which gives way to it.
func insert(e, before *page.Element) {
	moveTo(e, before.Box[0], before.Box[1])
	attach(before.Up, position(before), e)
	makeRoom(e, 1)
}

// makeRoom moves the siblings after an element by its size: along the line if they share one, and else down.
func makeRoom(e *page.Element, sign int) {
	inLine := slices.ContainsFunc(e.Up.Kids, func(o *page.Element) bool { return o.Is(page.Visible) && o.Box[0] != e.Box[0] && level(e, o) })
	for _, later := range e.Up.Kids[position(e)+1:] {
		if !inLine {
			moveTo(later, later.Box[0], later.Box[1]+sign*e.Box[3])
		} else if level(e, later) {
			moveTo(later, later.Box[0]+sign*e.Box[2], later.Box[1])
		}
	}
}

func level(a, b *page.Element) bool {
	return a.Box[1] < b.Box[1]+b.Box[3] && b.Box[1] < a.Box[1]+a.Box[3]
}

func moveTo(e *page.Element, x, y int) {
	dx, dy := x-e.Box[0], y-e.Box[1]
	for _, part := range subtree(e) {
		if part.Box != [4]int{} {
			part.Box[0], part.Box[1] = part.Box[0]+dx, part.Box[1]+dy
		}
	}
}

func hide(e *page.Element) {
	for _, part := range subtree(e) {
		part.Flags, part.Box, part.Cover = part.Flags&^page.Visible|page.Unspoken, [4]int{}, 0
	}
}

// unit is the target with whatever is there only to hold it, such as the item around a link.
func (d *draft) unit() *page.Element {
	e := d.el
	if control := enclosing(e, (*page.Element).Control); control != nil {
		e = control
	}
	for e.Up.Depth > 1 && len(e.Up.Kids) == 1 && e.Up.Own == "" && (e.Up.Role == "" || e.Up.Role == "listitem") {
		e = e.Up
	}
	return e
}

var wordedAttrs = []string{"aria-label", "title", "placeholder", "alt", "value"}

// editWords passes each text that gives an element its wording through change.
func (d *draft) editWords(e *page.Element, change func(string) string) {
	for _, name := range wordedAttrs {
		if text := e.Attrs[name]; text != "" && (name != "value" || e.Role == "button") {
			if changed := change(text); changed != text {
				set(e, name, changed)
			}
		}
	}
	var walk func(*page.Element)
	walk = func(at *page.Element) {
		if !isField(at) {
			at.Lead = change(at.Lead)
			for _, kid := range at.Kids {
				walk(kid)
				kid.Tail = change(kid.Tail)
			}
		}
	}
	walk(e)
	for _, label := range d.labels[e] {
		if label != e {
			walk(label)
		}
	}
}

// findPhrase returns the one text that makes up most of the target's wording.
func (d *draft) findPhrase() (phrase string) {
	wording := d.el.Wording()
	d.editWords(d.el, func(text string) string {
		if words := strings.Trim(text, " :*.…!?"); len(words) > len(phrase) && strings.Contains(wording, words) {
			phrase = words
		}
		return text
	})
	if len(phrase)*10 < len(wording)*6 || len(phrase) > 120 || !strings.ContainsFunc(phrase, unicode.IsLetter) {
		return ""
	}
	return phrase
}

// say gives the target and its twins other words, unless something else on the page has them.
func (d *draft) say(words string) bool {
	taken := func(e *page.Element) bool {
		return words != "" && !strings.EqualFold(words, d.phrase) && strings.EqualFold(e.Wording(), words)
	}
	if d.phrase == "" || words == d.phrase || slices.ContainsFunc(d.Elements, taken) {
		return false
	}
	// Twins may share a label, so the new words go in only once all the old ones are out.
	const gap = "\x00"
	for _, pair := range [][2]string{{d.phrase, gap}, {gap, words}} {
		for _, e := range d.kin {
			d.editWords(e, func(text string) string { return strings.Replace(text, pair[0], pair[1], 1) })
		}
	}
	for _, e := range d.kin {
		if !isField(e) && e.Box[2] < 300 && strings.Contains(e.Text, d.phrase) {
			e.Box[2] = max(16, e.Box[2]+7*(len(words)-len(d.phrase)))
		}
	}
	d.note("%q becomes %q", d.phrase, words)
	d.phrase = words
	return true
}

// showsData reports whether the target's words are content, which a change to the frontend does not reword.
func (d *draft) showsData() bool {
	return !d.target.Control() && d.target.Closest("cell", "gridcell", "code") != nil ||
		enclosing(d.target.Up, func(e *page.Element) bool { return e.Is(page.Editable) }) != nil
}
