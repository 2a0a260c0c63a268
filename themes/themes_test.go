package themes

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"golang.org/x/text/encoding/unicode"

	"github.com/darn-dev/darn/internal/fault"
)

func load(t *testing.T, text string) (*Theme, error) {
	path := filepath.Join(t.TempDir(), "theme.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestThemeFileAsPeopleSaveIt(t *testing.T) {
	const clean = "base: light\naccent: \"#ff00aa\"\nbad: 160\n"
	want := Light()
	want.Name, want.Accent, want.Bad = "custom", "#ff00aa", "160"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), utf16, "# caf\xe9\n" + clean} {
		if got, err := load(t, text); err != nil || *got != want {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestBadThemeNamesTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"accent: #ff00aa": "in quotes", "acent: 1": `unknown key "acent"`, "bad: red": `"red" is neither`, "bad: 256": "0 to 255",
		"bad: 1\ngood:\u00a02": ":2: this line holds a no-break space", "```yaml\nbad: 1": "Markdown fence",
		"base: sepia": "not one of: dark", "": "empty", "- a": "line 1", strings.Repeat("#\n", maxFileSize): "larger than",
	} {
		if _, err := load(t, text); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q: %v, want %q", text, err, cause)
		}
	}
	if _, err := Load("drak"); err == nil || !strings.Contains(err.Error(), "dark, light") {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestColourSettings(t *testing.T) {
	for env, want := range map[string]termenv.Profile{
		"TERM=xterm-256color": termenv.ANSI256, "TERM=xterm COLORTERM=truecolor": termenv.TrueColor, "TERM=dumb": termenv.Ascii,
		"TERM=xterm NO_COLOR=1": termenv.Ascii, "TERM=xterm CLICOLOR=0": termenv.Ascii, "TERM=dumb CLICOLOR_FORCE=1": termenv.ANSI,
	} {
		if got := Environ(strings.Fields(env)).Profile(); got != want {
			t.Errorf("%s gives %s, want %s", env, got.Name(), want.Name())
		}
	}
	none, _ := Named("none")
	if st := New(none, termenv.TrueColor); st.Select(st.Title("a")) != "a" {
		t.Error("the theme without colour paints")
	}
}

// The ratios are WCAG's: 4.5 for text, and 7 for enhanced contrast.
func TestTextIsReadable(t *testing.T) {
	luminance := func(colour string) float64 {
		r, g, b := termenv.ConvertToRGB(termenv.TrueColor.Color(colour)).LinearRgb()
		return 0.2126*r + 0.7152*g + 0.0722*b + 0.05
	}
	for name, tc := range map[string]struct {
		background string
		least      float64
	}{"dark": {"#1e1e1e", 4.5}, "light": {"#ffffff", 4.5}, "contrast": {"#000000", 7}, "contrast-light": {"#ffffff", 7}} {
		theme, _ := Named(name)
		for _, colour := range []string{theme.Dim, theme.Accent, theme.Code, theme.Good, theme.Warn, theme.Bad} {
			for _, behind := range []string{tc.background, theme.Selection} {
				if colour == "" {
					continue
				}
				if ratio := luminance(colour) / luminance(behind); math.Max(ratio, 1/ratio) < tc.least {
					t.Errorf("%s: %s on %s has a contrast of %.2f", name, colour, behind, math.Max(ratio, 1/ratio))
				}
			}
		}
	}
}

func TestMarkdownShowsPricesAsGitHubDoes(t *testing.T) {
	lines, err := New(Dark(), termenv.Ascii).Markdown("costs \\$24, see `/\\$/`", 40)
	if err != nil || !strings.Contains(lines[0], "costs $24") || !strings.Contains(lines[0], `/\$/`) {
		t.Errorf("got %q, %v", lines, err)
	}
}

func TestMarkdownFollowsEachViewer(t *testing.T) {
	const source = "# Title\n\n`code` &#27;]52;c;eA==&#7;\n\n```ts\nconst a = 1\n```\n"
	rendered := map[string]bool{}
	for _, theme := range []Theme{Dark(), Light()} {
		lines, err := New(theme, termenv.TrueColor).Markdown(source, 40)
		text := strings.Join(lines, "\n")
		if err != nil || !strings.Contains(ansi.Strip(text), "const a = 1") || strings.Contains(text, "\x1b]") {
			t.Errorf("%s: %q, %v", theme.Name, text, err)
		}
		rendered[text] = true
	}
	if len(rendered) != 2 {
		t.Error("dark and light look the same")
	}
}
