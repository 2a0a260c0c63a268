// Package layout arranges painted lines. It measures in terminal cells, never in bytes or runes.
package layout

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/themes"
)

// Width is the number of cells that a painted line takes.
func Width(line string) int { return ansi.StringWidth(line) }

// Gap is n spaces.
func Gap(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Clip cuts a painted line to at most width cells.
func Clip(line string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(line, width, "…")
}

// Fit cuts or pads a painted line to exactly width cells.
func Fit(line string, width int) string {
	has := Width(line)
	if has > width {
		line = Clip(line, width)
		has = Width(line)
	}
	return line + Gap(width-has)
}

// Spread puts right at the end of a line of width cells, and cuts left to make room.
func Spread(left, right string, width int) string {
	room := width - Width(right) - 1
	if right == "" || room < 1 {
		return Fit(left, width)
	}
	return Fit(left, room) + " " + right
}

// maxWrapped bounds the work of a frame, whatever a page or a test has printed.
const maxWrapped = 32 << 10

// Wrap paints text as lines of at most width cells.
func Wrap(ink themes.Ink, text string, width int) []string {
	if text == "" {
		return nil
	}
	text = strings.ReplaceAll(plain.Text(plain.Clip(text, maxWrapped)), "\t", "  ")
	lines := strings.Split(Fold(strings.TrimRight(text, "\n"), width), "\n")
	for i, line := range lines {
		lines[i] = ink(line)
	}
	return lines
}

// Fold breaks painted text between words, or within a word that is longer than a line.
func Fold(painted string, width int) string {
	width = max(width, 2)
	return ansi.Hardwrap(ansi.Wrap(painted, width, ""), width, true)
}

// Hang wraps text to the right of a painted lead, such as a bullet or a label.
func Hang(lead string, ink themes.Ink, text string, width int) []string {
	indent := Width(lead)
	lines := Wrap(ink, text, width-indent)
	for i := range lines {
		lines[i] = lead + lines[i]
		lead = Gap(indent)
	}
	return lines
}

// Beside puts right next to left, which it fits to leftWidth, with a painted divider between them.
func Beside(left []string, leftWidth int, divider string, right []string) []string {
	lines := make([]string, max(len(left), len(right)))
	for i := range lines {
		lines[i] = Fit(at(left, i), leftWidth) + divider + at(right, i)
	}
	return lines
}

func at(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}

// Heading is a section's title with a rule to the given width.
func Heading(st *themes.Styles, title string, width int) string {
	title = Clip(st.Bold(title), width)
	return title + st.Border(Clip(" ", width-Width(title))+strings.Repeat("─", max(width-Width(title)-1, 0)))
}

// Diff colours the lines of a unified diff, without the indentation that they share.
func Diff(st *themes.Styles, text string, width int) (painted []string) {
	inks := map[byte]themes.Ink{' ': st.Dim, '+': st.Good, '-': st.Bad}
	lines := strings.FieldsFunc(plain.Text(plain.Clip(text, maxWrapped)), func(r rune) bool { return r == '\n' })
	shared := maxWrapped
	for _, line := range lines {
		if code := strings.TrimLeft(line[1:], " \t"); inks[line[0]] != nil && code != "" {
			shared = min(shared, len(line)-1-len(code))
		}
	}
	for _, line := range lines {
		switch ink := inks[line[0]]; {
		case ink == nil:
			painted = append(painted, Wrap(st.Dim, line, width)...)
		case strings.TrimSpace(line[1:]) == "":
			painted = append(painted, ink(line[:1]+" "))
		default:
			painted = append(painted, Hang(ink(line[:1]+" "), ink, line[1+shared:], width)...)
		}
	}
	return painted
}

// Pane is a box with a title. Its title, note, foot and lines are painted.
type Pane struct {
	Title, Note, Foot string
	Lines             []string
	Focused           bool
}

// Inner is the room for lines in a pane of the given size.
func Inner(width, height int) (int, int) { return max(width-4, 0), max(height-2, 0) }

// Draw returns exactly height lines of width cells.
func (p Pane) Draw(st *themes.Styles, width, height int) []string {
	lines := make([]string, max(height, 0))
	if height < 2 || width < 8 {
		return lines
	}
	border := st.Border
	if p.Focused {
		border = st.Accent
	}
	edge := func(open, left, right, end string) string {
		if right != "" {
			right = " " + Clip(right, width-8) + " "
		}
		if left = Clip(left, width-7-Width(right)); left != "" {
			left = " " + left + " "
		}
		return border(open+"─") + left + border(strings.Repeat("─", max(width-4-Width(left)-Width(right), 0))) + right + border("─"+end)
	}
	side := border("│")
	lines[0], lines[height-1] = edge("╭", p.Title, p.Note, "╮"), edge("╰", "", p.Foot, "╯")
	for i := 1; i < height-1; i++ {
		lines[i] = side + " " + Fit(at(p.Lines, i-1), width-4) + " " + side
	}
	return lines
}
