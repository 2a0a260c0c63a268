package tui

import (
	"strings"

	"github.com/darn-dev/darn/tui/layout"
)

// reader is a screen of text that scrolls.
type reader struct {
	*shell
	title  string
	lines  func(width, height int) []string
	extra  []action
	scroll layout.Scroll
}

func (r *reader) actions() []action {
	return append(moves(r.scroll.Move, r.scroll.Page()), r.extra...)
}

func (r *reader) draw(area rect) []string {
	return r.scrolled(area, layout.Pane{Title: r.st.Title(r.title), Lines: r.lines(area.inner()), Focused: true}, &r.scroll, "j/k")
}

const helpTitle = "Keys"

func (s *shell) toggleHelp() {
	if open, ok := s.top().(*reader); ok && open.title == helpTitle {
		s.dismiss(open)
		return
	}
	actions, about := s.actions(), s.top()
	s.open(&reader{shell: s, title: helpTitle, lines: func(width, _ int) []string {
		lines := s.help(actions, width)
		if marked, ok := about.(interface{ legend(width int) []string }); ok {
			lines = append(append(lines, ""), marked.legend(width)...)
		}
		return lines
	}})
}

// help lists actions in as many columns as fit. Keys that are off are dim; pressing one says why.
func (s *shell) help(actions []action, width int) []string {
	const keyWidth, columnWidth = 9, 37
	columns := min(max((width+2)/(columnWidth+2), 1), 2)
	each := (width+2)/columns - 2
	arrows := strings.NewReplacer("down", "↓", "up", "↑", "left", "←", "right", "→")
	var entries [][]string
	for _, a := range actions {
		if a.help == "" {
			continue
		}
		keys, keyInk, ink := a.keys[0], s.st.Title, s.st.Text
		if len(a.keys) > 1 && layout.Width(arrows.Replace(a.keys[1])) == 1 {
			keys += " " + arrows.Replace(a.keys[1])
		}
		if a.off != "" {
			keyInk, ink = s.st.Dim, s.st.Dim
		}
		entries = append(entries, layout.Hang(layout.Fit(keyInk(keys), keyWidth-1)+" ", ink, a.help, each))
	}
	var sides [2][]string
	for i, entry := range entries {
		side := i * columns / len(entries)
		sides[side] = append(sides[side], entry...)
	}
	return layout.Beside(sides[0], each, "  ", sides[1])
}
