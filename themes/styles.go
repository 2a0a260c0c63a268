package themes

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/darn-dev/darn/internal/plain"
)

// Ink paints one line of text. It removes control codes first, so untrusted text is safe once painted.
type Ink func(text string) string

// Styles belong to one viewer.
type Styles struct {
	Theme   Theme
	Profile termenv.Profile

	Text, Bold, Dim, Border, Accent, Title, Code, Good, Warn, Bad, Badge Ink

	selection string
}

const reset = termenv.CSI + termenv.ResetSeq + "m"

// New builds a theme's styles for a terminal that has the given colours.
func New(theme Theme, profile termenv.Profile) *Styles {
	if theme.Colourless {
		profile = termenv.Ascii
	}
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	renderer.SetHasDarkBackground(true) // no colour here is adaptive, and the renderer must never ask
	in := func(colour string) lipgloss.Style { return renderer.NewStyle().Foreground(lipgloss.Color(colour)) }
	s := &Styles{
		Theme: theme, Profile: profile,
		Text: ink(in(theme.Text)), Bold: ink(in(theme.Text).Bold(true)), Dim: ink(in(theme.Dim)),
		Border: ink(in(theme.Border)), Accent: ink(in(theme.Accent)), Title: ink(in(theme.Accent).Bold(true)),
		Code: ink(in(theme.Code)), Good: ink(in(theme.Good)), Warn: ink(in(theme.Warn)), Bad: ink(in(theme.Bad)),
		Badge: ink(in(theme.Accent).Bold(true).Reverse(true)),
	}
	// Sixteen colours have no background soft enough to read coloured text on.
	if profile <= termenv.ANSI256 {
		s.selection = opening(renderer.NewStyle().Background(lipgloss.Color(theme.Selection)))
	}
	return s
}

// opening renders a style once, as a frame paints hundreds of strings and each Render converts its colours anew.
func opening(style lipgloss.Style) string {
	open, _, _ := strings.Cut(style.Render("x"), "x")
	return open
}

var oneLine = strings.NewReplacer("\n", " ", "\t", "  ")

func ink(style lipgloss.Style) Ink {
	open := opening(style)
	return func(text string) string {
		text = oneLine.Replace(plain.Text(text))
		if open == "" || text == "" {
			return text
		}
		return open + text + reset
	}
}

// Select puts the cursor's background behind a painted line.
func (s *Styles) Select(painted string) string {
	if s.selection == "" {
		return painted
	}
	return s.selection + strings.ReplaceAll(painted, reset, reset+s.selection) + reset
}

// Environ is a viewer's environment, as NAME=value. A later entry wins.
type Environ []string

// Environ implements termenv.Environ.
func (e Environ) Environ() []string { return e }

// Getenv implements termenv.Environ.
func (e Environ) Getenv(name string) (value string) {
	for _, entry := range e {
		if rest, ok := strings.CutPrefix(entry, name+"="); ok {
			value = rest
		}
	}
	return value
}

// Profile says which colours the terminal has, honouring NO_COLOR, CLICOLOR and CLICOLOR_FORCE. It sends no query.
func (e Environ) Profile() termenv.Profile {
	return termenv.NewOutput(io.Discard, termenv.WithEnvironment(e), termenv.WithUnsafe()).EnvColorProfile()
}

// Guess picks light or dark from COLORFGBG, for the time until the terminal answers, if it ever does.
func (e Environ) Guess() Theme {
	if colours := e.Getenv("COLORFGBG"); strings.HasSuffix(colours, ";15") || strings.HasSuffix(colours, ";7") {
		return Light()
	}
	return Dark()
}
