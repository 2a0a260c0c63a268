package tui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/darn-dev/darn/themes"
)

// action is one key. The same value runs it, fills the footer and writes the help.
type action struct {
	keys  []string // the first is the one shown
	brief string   // the footer's word; empty for keys that only the help lists
	pin   bool     // stays in the footer however narrow it is
	help  string
	off   string // why the key does nothing now
	run   func()
}

func on(keys, help string, run func()) action {
	return action{keys: strings.Fields(keys), help: help, run: run}
}

// as puts the action in the footer.
func (a action) as(brief string) action {
	a.brief = brief
	return a
}

func (a action) pinned() action {
	a.pin = true
	return a
}

// unless turns the action off. The first reason given is the one that the person sees.
func (a action) unless(blocked bool, reason string) action {
	if blocked && a.off == "" {
		a.off = reason
	}
	return a
}

const far = 1 << 30

// moves are the keys that go through a list or a document.
func moves(move func(by int), page int) []action {
	return []action{
		on("j down", "down", func() { move(1) }),
		on("k up", "up", func() { move(-1) }),
		on("g home", "top", func() { move(-far) }),
		on("G end", "bottom", func() { move(far) }),
		on("ctrl+d pgdown", "half a page down", func() { move(page) }),
		on("ctrl+u pgup", "half a page up", func() { move(-page) }),
	}
}

// question waits for y before something that is hard to take back, or easy to do by accident.
type question struct {
	text string
	yes  func()
}

func (s *shell) confirm(text string, yes func()) { s.question = &question{text, yes} }

func (s *shell) actions() []action {
	all := s.top().actions()
	if len(s.covers) > 0 {
		all = append(all, on("esc", "go back", func() { s.dismiss(s.top()) }).as("back").pinned())
	} else {
		all = append(all, s.page.common()...)
	}
	return append(all,
		on("T", "next theme", s.nextTheme),
		on("?", "help", s.toggleHelp),
		on("q ctrl+c", "quit (decisions are saved)", s.quit))
}

func (s *shell) quit() { s.queue(tea.Quit) }

// keys takes a message apart, as Bubble Tea joins letters that arrive together. A paste stays whole.
func (s *shell) keys(msg tea.KeyMsg) {
	if msg.Type != tea.KeyRunes || msg.Paste {
		s.press(msg)
		return
	}
	for _, letter := range msg.Runes {
		s.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{letter}, Alt: msg.Alt})
	}
}

func (s *shell) press(msg tea.KeyMsg) {
	if msg.Type == tea.KeyCtrlC {
		s.quit()
		return
	}
	if s.readBackdrop(msg) {
		return
	}
	s.flash = ""
	s.presses++
	if asked := s.question; asked != nil {
		s.question = nil
		if strings.EqualFold(msg.String(), "y") {
			asked.yes()
		} else {
			s.flash = s.st.Dim("Cancelled.")
		}
		return
	}
	if field, ok := s.top().(typist); ok && field.typed(msg) {
		return
	}
	name := msg.String()
	if msg.Type == tea.KeySpace {
		name = "space"
	}
	for _, a := range s.actions() {
		if !slices.Contains(a.keys, name) {
			continue
		}
		if a.off != "" {
			s.flash = s.st.Warn(a.off)
		} else {
			a.run()
		}
		return
	}
}

func (s *shell) nextTheme() {
	all := themes.Builtin()
	if own := s.viewer.Theme; own != nil && !slices.Contains(all, *own) {
		all = append(all, *own)
	}
	s.wear(all[(slices.Index(all, s.st.Theme)+1)%len(all)])
	s.flash = s.st.Dim("Theme: " + s.st.Theme.Name)
}

// zone is a part of the last frame that the mouse can use.
type zone struct {
	rect
	wheel func(by int)
	click func(row int)
}

func (s *shell) mouse(msg tea.MouseMsg) {
	if msg.Action != tea.MouseActionPress || s.question != nil {
		return
	}
	for _, z := range s.zones {
		if msg.X < z.x || msg.X >= z.x+z.w || msg.Y < z.y || msg.Y >= z.y+z.h {
			continue
		}
		switch {
		case msg.Button == tea.MouseButtonWheelUp && z.wheel != nil:
			z.wheel(-1)
		case msg.Button == tea.MouseButtonWheelDown && z.wheel != nil:
			z.wheel(1)
		case msg.Button == tea.MouseButtonLeft && z.click != nil:
			z.click(msg.Y - z.y)
		}
		return
	}
}
