package tui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/darn-dev/darn/themes"
	"github.com/darn-dev/darn/tui/layout"
)

// field is a line of text being typed. Bubbles edits it; it is drawn here, in the viewer's own styles.
type field struct{ textinput.Model }

func newField() field {
	input := textinput.New()
	input.CharLimit = 2000
	input.KeyMap.Paste.SetEnabled(false) // it reads the clipboard of the machine that runs darn, which a guest must not
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	return field{input}
}

// edit reports whether the key changed the text.
func (f *field) edit(key tea.KeyMsg) bool {
	before := f.Value()
	f.Model, _ = f.Update(key)
	return f.Value() != before
}

// draw marks the caret with a glyph, which shows without colour too, and keeps it in sight.
func (f *field) draw(st *themes.Styles, width int) string {
	text := []rune(f.Value())
	before, after := text[:f.Position()], text[f.Position():]
	before = before[max(len(before)-width, 0):]
	for len(before) > 0 && layout.Width(string(before)) > width-2 {
		before = before[1:]
	}
	if len(before) < f.Position() {
		before = append([]rune("…"), before...)
	}
	return layout.Clip(st.Code(string(before))+st.Accent("▏")+st.Code(string(after)), width)
}

// filter narrows a list to the rows that hold every typed word.
type filter struct {
	field   field
	editing bool
	changed func()
}

func newFilter(changed func()) *filter { return &filter{field: newField(), changed: changed} }

func (f *filter) active() bool { return strings.TrimSpace(f.field.Value()) != "" }

func (f *filter) matches(texts ...string) bool {
	all := strings.ToLower(strings.Join(texts, "\n"))
	for word := range strings.FieldsSeq(strings.ToLower(f.field.Value())) {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}

func (f *filter) typing() bool { return f.editing }

func (f *filter) typed(key tea.KeyMsg) bool {
	if !f.editing || key.Type == tea.KeyEnter || key.Type == tea.KeyEsc || key.Type == tea.KeyUp || key.Type == tea.KeyDown {
		return false
	}
	if f.field.edit(key) {
		f.changed()
	}
	return true
}

// around returns a list's actions with the filter's own, or only those that work while typing.
func (f *filter) around(actions []action, move func(by int)) []action {
	drop := on("esc", "clear the filter", func() {
		f.editing = false
		f.field.Reset()
		f.changed()
	}).as("clear").pinned()
	if f.editing {
		return []action{on("enter", "keep the filter", func() { f.editing = false }).as("keep"), drop,
			on("down", "down", func() { move(1) }), on("up", "up", func() { move(-1) })}
	}
	actions = append(actions, on("/", "filter", func() { f.editing = true }).as("filter"))
	if f.active() {
		actions = append(actions, drop)
	}
	return actions
}

// title adds the filter to a pane's title.
func (f *filter) title(st *themes.Styles, name string, width int) string {
	switch {
	case f.editing:
		return st.Title(name) + st.Dim(" /") + f.field.draw(st, width/2)
	case f.active():
		return st.Title(name) + st.Dim(" /") + st.Code(f.field.Value())
	}
	return st.Title(name)
}
