package tui

import (
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/darn-dev/darn/tui/layout"
)

const (
	minWidth, minHeight = 40, 12
	// A remote terminal can claim any size, and each cell costs the host memory.
	maxWidth, maxHeight = 500, 200
	// wideWidth is where a list and its detail fit side by side.
	wideWidth = 130
)

type rect struct{ x, y, w, h int }

func (r rect) splitLeft(w int) (left, right rect) {
	return rect{r.x, r.y, w, r.h}, rect{r.x + w, r.y, r.w - w, r.h}
}

func (r rect) splitTop(h int) (top, bottom rect) {
	return rect{r.x, r.y, r.w, h}, rect{r.x, r.y + h, r.w, r.h - h}
}

func (r rect) inner() (w, h int) { return layout.Inner(r.w, r.h) }

func (s *shell) draw() string {
	s.zones = s.zones[:0]
	if s.width < minWidth || s.height < minHeight {
		return layout.Clip(fmt.Sprintf("darn needs %dx%d; q quits", minWidth, minHeight), s.width)
	}
	lines, status := s.page.header(s.width), s.statusLines()
	lines = append(lines, s.top().draw(rect{0, len(lines), s.width, s.height - len(lines) - len(status) - 1})...)
	return strings.Join(append(append(lines, status...), s.footer()), "\n")
}

// statusLines grow to hold a question or an error, whose end says what to do.
func (s *shell) statusLines() []string {
	text := s.flash
	if s.question != nil {
		text = s.st.Warn(s.question.text)
	}
	if text == "" {
		return []string{" " + layout.Clip(s.page.status(), s.width-2)}
	}
	lines := strings.Split(layout.Fold(text, s.width-2), "\n")
	lines = lines[:min(len(lines), 3)]
	colour, _, _ := strings.Cut(text, "m")
	for i, line := range lines {
		if strings.HasPrefix(text, "\x1b") { // each line is drawn alone, so each needs the colour
			line = colour + "m" + line + "\x1b[0m"
		}
		lines[i] = " " + line
	}
	return lines
}

func (s *shell) hint(key, brief string) string { return s.st.Title(key) + " " + s.st.Dim(brief) }

func (s *shell) footer() string {
	if s.question != nil {
		return " " + s.hint("y", "yes") + "  " + s.hint("n", "no")
	}
	last := s.hint("?", "help") + "  " + s.hint("q", "quit")
	if field, ok := s.top().(interface{ typing() bool }); ok && field.typing() {
		last = s.hint("ctrl+c", "quit")
	}
	actions := s.actions()
	hints, room := make([]string, len(actions)), s.width-2-layout.Width(last)
	for _, pinned := range []bool{true, false} {
		for i, a := range actions {
			if a.pin != pinned || a.brief == "" || a.off != "" {
				continue
			}
			hint := s.hint(a.keys[0], a.brief) + "  "
			if room -= layout.Width(hint); room >= 0 {
				hints[i] = hint
			}
		}
	}
	return " " + layout.Spread(strings.TrimSuffix(strings.Join(hints, ""), "  "), last, s.width-2)
}

// banner is the first line of every screen.
func (s *shell) banner(title, note string) string {
	return layout.Spread(s.st.Badge(" darn ")+" "+s.st.Bold(title), note, s.width-1)
}

// scrolled draws a pane whose lines may not all fit.
func (s *shell) scrolled(area rect, pane layout.Pane, scroll *layout.Scroll, keys string) []string {
	_, height := area.inner()
	var below int
	if pane.Lines, below = scroll.Window(pane.Lines, height); below > 0 {
		pane.Foot = s.st.Dim(fmt.Sprintf("↓ %d more · %s", below, keys))
	}
	s.zones = append(s.zones, zone{rect: area, wheel: func(by int) { scroll.Move(3 * by) }})
	return pane.Draw(s.st, area.w, area.h)
}

// list is rows with a cursor. Only those in sight are asked for.
type list struct {
	cursor *layout.Cursor
	count  int
	move   func(by int)
	row    func(i, width int) string
	second func(i, width int) string // a second line for each row, or nil
}

// listed draws a list in a pane, below any lines that the pane has.
func (s *shell) listed(area rect, pane layout.Pane, l list) []string {
	width, height := area.inner()
	fixed, parts := len(pane.Lines), []func(i, width int) string{l.row}
	if l.second != nil {
		parts = append(parts, l.second)
	}
	from, to := l.cursor.Window(l.count, (height-fixed)/len(parts))
	for i := from; i < to; i++ {
		marker := s.st.Title("▸ ")
		for _, part := range parts {
			if line := layout.Fit(part(i, width-2), width-2); i == l.cursor.Index {
				pane.Lines, marker = append(pane.Lines, s.st.Select(marker+line)), "  "
			} else {
				pane.Lines = append(pane.Lines, "  "+line)
			}
		}
	}
	if l.count > 0 {
		pane.Foot = s.st.Dim(fmt.Sprintf("%d/%d", l.cursor.Index+1, l.count))
	}
	s.zones = append(s.zones, zone{rect: area, wheel: l.move, click: func(y int) {
		if i := from + (y-1-fixed)/len(parts); y > fixed && i < to {
			l.move(i - l.cursor.Index)
		}
	}})
	return pane.Draw(s.st, area.w, area.h)
}

// spinner turns only while a frame shows it, so that an idle console does no work.
type spinner struct {
	turn    int
	ticking bool
}

func (s *shell) spin() string {
	if !s.spinner.ticking {
		s.spinner.ticking = true
		s.after(150*time.Millisecond, func() { s.spinner = spinner{turn: s.spinner.turn + 1} })
	}
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return s.st.Accent(string(frames[s.spinner.turn%len(frames)]))
}

func (s *shell) busy(text string) string { return s.spin() + " " + s.st.Dim(text) }

func (s *shell) after(wait time.Duration, next step) {
	s.queue(tea.Tick(wait, func(time.Time) tea.Msg { return next }))
}
