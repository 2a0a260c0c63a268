package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/darn-dev/darn/themes"
	"github.com/darn-dev/darn/tui/layout"
)

// Board is a view that is a table with the selected row's detail. It loads when first shown, in the background.
type Board struct {
	Name string
	Load func(ctx context.Context) (Table, error)
	// Verbs act on the selected row, in the background. The board then loads again.
	Verbs []Verb
}

// Verb is a key of a board.
type Verb struct {
	Key, Name string
	// Do returns a sentence that says what it did.
	Do func(ctx context.Context, row string) (string, error)
}

// Table is what a board shows. Its text may be untrusted.
type Table struct {
	Summary string // a line or two above the rows, such as totals or a trend
	Columns []string
	Rows    []Row
	Empty   string // says how to get some rows
}

// Row is one line of a table.
type Row struct {
	Key    string // keeps the selection across loads, and is what a Verb gets
	Tone   Tone
	Cells  []string
	Link   string // a web address to open or copy
	Detail func() []Section
}

// Section is a part of a row's detail.
type Section struct {
	Title string
	Text  string
	Diff  bool // Text is a unified diff
}

// Tone says how a row is doing. It is shown as a glyph as well as a colour.
type Tone int

// The tones.
const (
	Neutral Tone = iota
	Good
	Warn
	Bad
)

func (t Tone) ink(st *themes.Styles) themes.Ink {
	return [...]themes.Ink{st.Dim, st.Good, st.Warn, st.Bad}[t]
}

func (t Tone) glyph(st *themes.Styles) string {
	return t.ink(st)([...]string{"·", "✓", "?", "✗"}[t])
}

// tableView is the screen of every board, and of the other lists that have a detail.
type tableView struct {
	*shell
	*filter
	board Board
	// extra adds keys for the selected row, which is nil in an empty table.
	extra func(row *Row) []action

	table         Table
	natural       []int // each column's widest cell
	shown         []*Row
	cursor        layout.Cursor
	scroll        layout.Scroll
	fresh, loaded bool
	working       bool
	err           error
}

func newTableView(s *shell, board Board) *tableView {
	v := &tableView{shell: s, board: board}
	v.filter = newFilter(v.narrow)
	return v
}

// measure is apart from set so that a board's thousands of rows are measured in the background.
func measure(table Table) []int {
	widths := make([]int, len(table.Columns))
	for i, name := range table.Columns {
		widths[i] = layout.Width(name)
		for _, row := range table.Rows {
			if len(row.Cells[i]) > widths[i] {
				widths[i] = max(widths[i], layout.Width(row.Cells[i]))
			}
		}
	}
	return widths
}

func (v *tableView) set(table Table, natural []int) {
	v.table, v.natural, v.loaded = table, natural, true
	v.narrow()
}

func (v *tableView) load() {
	v.fresh, v.working = true, true
	v.background(func() step {
		table, err := v.board.Load(v.ctx)
		natural := measure(table)
		return func() {
			v.working, v.err = false, err
			v.set(table, natural)
		}
	})
}

func (v *tableView) narrow() {
	was := v.selected()
	v.shown = nil
	for i := range v.table.Rows {
		if row := &v.table.Rows[i]; !v.active() || v.matches(row.Cells...) {
			v.shown = append(v.shown, row)
		}
	}
	if i := slices.IndexFunc(v.shown, func(row *Row) bool { return was != nil && row.Key == was.Key }); i >= 0 {
		v.cursor.Index = i
	}
	v.cursor.Move(0, len(v.shown))
}

func (v *tableView) selected() *Row {
	if len(v.shown) == 0 {
		return nil
	}
	return v.shown[v.cursor.Index]
}

func (v *tableView) move(by int) {
	v.cursor.Move(by, len(v.shown))
	v.scroll.Reset()
}

func (v *tableView) actions() (all []action) {
	row := v.selected()
	if v.extra != nil {
		all = v.extra(row)
	}
	for _, verb := range v.board.Verbs {
		all = append(all, on(verb.Key, verb.Name, func() { v.do(verb, row.Key) }).as(verb.Name).
			unless(row == nil, "Nothing is selected.").unless(v.working, "Wait for the last change to finish."))
	}
	if row != nil && row.Detail != nil && !slices.ContainsFunc(all, func(a action) bool { return a.keys[0] == "enter" }) {
		all = append(all, on("enter", "read the detail in full", func() {
			v.open(&reader{shell: v.shell, title: v.board.Name, lines: func(width, _ int) []string { return v.detail(row, width) }})
		}).as("detail"))
	}
	if row != nil && row.Link != "" {
		all = append(all, on("o", "open the link", func() { v.openOutside(row.Link) }).as("open"),
			on("y", "copy the link", func() { v.copy("the link", row.Link) }))
	}
	if v.board.Load != nil {
		all = append(all, on("ctrl+r", "load again", v.load).as("reload").unless(v.working, "It is loading."))
	}
	all = append(append(all, moves(v.move, v.cursor.Page())...), detailKeys(&v.scroll)...)
	return v.around(all, v.move)
}

func detailKeys(scroll *layout.Scroll) []action {
	return []action{
		on("J shift+down", "scroll the detail down", func() { scroll.Move(scroll.Page()) }),
		on("K shift+up", "scroll the detail up", func() { scroll.Move(-scroll.Page()) }),
	}
}

func (v *tableView) do(verb Verb, key string) {
	v.working = true
	v.background(func() step {
		done, err := verb.Do(v.ctx, key)
		return func() {
			v.report(done, err)
			v.load()
		}
	})
}

func (v *tableView) draw(area rect) []string {
	if v.board.Load != nil && !v.fresh && !v.working {
		v.load()
	}
	row := v.selected()
	if row == nil || row.Detail == nil {
		return v.drawRows(area)
	}
	drawDetail := func(area rect) []string {
		width, _ := area.inner()
		return v.scrolled(area, layout.Pane{Title: v.st.Bold("Detail"), Lines: v.detail(row, width)}, &v.scroll, "J/K")
	}
	if area.w >= wideWidth {
		left, right := area.splitLeft(min(max(v.rowWidth()+8, area.w*2/5), area.w*3/5))
		return layout.Beside(v.drawRows(left), left.w, "", drawDetail(right))
	}
	top, bottom := area.splitTop(min(len(v.shown)+3+len(layout.Wrap(v.st.Text, v.table.Summary, area.w-4)), max(area.h*3/5, 6)))
	return append(v.drawRows(top), drawDetail(bottom)...)
}

// rowWidth is what a row takes with no cell cut.
func (v *tableView) rowWidth() (width int) {
	for _, column := range v.natural {
		width += column + 2
	}
	return width
}

func (v *tableView) drawRows(area rect) []string {
	width, _ := area.inner()
	pane := layout.Pane{Title: v.title(v.st, v.board.Name, width), Focused: true}
	if v.working {
		pane.Note = v.busy("working")
	}
	widths := share(v.natural, width-4)
	cells := func(texts []string, ink themes.Ink) (line string) {
		for i, w := range widths {
			line += layout.Fit(ink(texts[i]), w) + "  "
		}
		return line[:max(len(line)-2, 0)]
	}
	pane.Lines = layout.Wrap(v.st.Text, v.table.Summary, width)
	switch {
	case v.err != nil:
		pane.Lines = layout.Hang(v.st.Bad("✗ "), v.st.Bad, v.err.Error(), width)
	case !v.loaded:
		pane.Lines = []string{v.st.Dim("Loading…")}
	case len(v.table.Rows) == 0:
		pane.Lines = append(pane.Lines, layout.Wrap(v.st.Dim, v.table.Empty, width)...)
	case len(v.shown) == 0:
		pane.Lines = append(pane.Lines, v.st.Dim("Nothing matches the filter. Esc clears it."))
	default:
		pane.Lines = append(pane.Lines, "    "+cells(v.table.Columns, v.st.Dim))
	}
	return v.listed(area, pane, list{cursor: &v.cursor, count: len(v.shown), move: v.move, row: func(i, _ int) string {
		return v.shown[i].Tone.glyph(v.st) + " " + cells(v.shown[i].Cells, v.st.Text)
	}})
}

// share narrows the widest columns until all fit, two cells apart.
func share(natural []int, width int) []int {
	widths, total := slices.Clone(natural), 2*(len(natural)-1)
	for i := range widths {
		widths[i] = min(widths[i], width)
		total += widths[i]
	}
	for ; total > width && len(widths) > 0; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

func (v *tableView) detail(row *Row, width int) (lines []string) {
	for _, section := range row.Detail() {
		if section.Text == "" {
			continue
		}
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		if section.Title != "" {
			lines = append(lines, layout.Heading(v.st, section.Title, width))
		}
		if section.Diff {
			lines = append(lines, layout.Diff(v.st, section.Text, width)...)
			continue
		}
		for line := range strings.Lines(section.Text) { // an outline keeps its indentation when it wraps
			text := strings.TrimLeft(line, " ")
			lines = append(lines, layout.Hang(layout.Gap(min(len(line)-len(text), width/2)), v.st.Text, text, width)...)
		}
	}
	return lines
}
