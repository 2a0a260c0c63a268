package themes

import (
	"regexp"
	"strings"

	"github.com/charmbracelet/glamour"
	"github.com/charmbracelet/glamour/ansi"
	"github.com/charmbracelet/glamour/styles"
	"github.com/muesli/termenv"

	"github.com/darn-dev/darn/internal/plain"
)

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// codeOrDollar finds the escaped dollar signs outside code, whose backslash GitHub drops and Glamour would show.
var codeOrDollar = regexp.MustCompile("(?s)(```.*?```|`[^`\n]*`)|\\\\([$])")

// Markdown renders untrusted Markdown as painted lines. It takes milliseconds, so call it off the UI's goroutine.
func (s *Styles) Markdown(source string, width int) ([]string, error) {
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(s.markdownStyle()), glamour.WithColorProfile(s.Profile),
		glamour.WithWordWrap(width), glamour.WithInlineTableLinks(true))
	if err != nil {
		return nil, err
	}
	text, err := renderer.Render(codeOrDollar.ReplaceAllString(plain.Text(source), "$1$2"))
	if err != nil {
		return nil, err
	}
	// Glamour decodes entities, and &#27; is an escape: of what it writes, only colour codes may stay.
	var safe strings.Builder
	from := 0
	for _, code := range colourCode.FindAllStringIndex(text, -1) {
		safe.WriteString(plain.Text(text[from:code[0]]))
		if s.Profile != termenv.Ascii {
			safe.WriteString(text[code[0]:code[1]])
		}
		from = code[1]
	}
	safe.WriteString(plain.Text(text[from:]))
	lines := strings.Split(strings.Trim(strings.ReplaceAll(safe.String(), "\t", "  "), "\n"), "\n")
	// Glamour's highlighter knows no palette of ours, so the lines of a diff, which it indents as code, are painted here.
	for i, line := range lines {
		switch bare := colourCode.ReplaceAllString(line, ""); {
		case strings.HasPrefix(bare, "  +"):
			lines[i] = s.Good(bare)
		case strings.HasPrefix(bare, "  -") && !strings.HasPrefix(bare, "  --"):
			lines[i] = s.Bad(bare)
		}
	}
	return lines, nil
}

// markdownStyle starts from Glamour's plain style, whose code blocks need no process-wide palette.
func (s *Styles) markdownStyle() ansi.StyleConfig {
	style := styles.ASCIIStyleConfig
	style.Document.Margin = new(uint(0))
	style.Table = ansi.StyleTable{CenterSeparator: new("┼"), ColumnSeparator: new("│"), RowSeparator: new("─")}
	style.HorizontalRule.Format = "\n────────\n"
	style.BlockQuote.Indent, style.BlockQuote.IndentToken = new(uint(2)), new(" ") // Glamour takes a token for one cell
	if s.Profile == termenv.Ascii {
		return style
	}
	in := func(colour string) ansi.StylePrimitive {
		if colour == "" {
			return ansi.StylePrimitive{}
		}
		return ansi.StylePrimitive{Color: &colour}
	}
	style.Document.Color = in(s.Theme.Text).Color
	style.Heading.Color, style.Heading.Bold = in(s.Theme.Accent).Color, new(true)
	style.H1, style.H2, style.H3, style.H4 = ansi.StyleBlock{}, ansi.StyleBlock{}, ansi.StyleBlock{}, ansi.StyleBlock{}
	style.Strong, style.Emph = ansi.StylePrimitive{Bold: new(true)}, ansi.StylePrimitive{Italic: new(true)}
	style.Code.StylePrimitive, style.CodeBlock.StylePrimitive = in(s.Theme.Code), in(s.Theme.Code)
	style.Link, style.LinkText = in(s.Theme.Dim), in(s.Theme.Accent)
	return style
}
