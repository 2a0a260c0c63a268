// Package themes holds the console's palettes, and builds styles from them for each viewer.
package themes

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// Auto is the setting that follows the terminal's background.
const Auto = "auto"

// Theme is a palette. A colour is #rrggbb or an ANSI number; an empty one is the terminal's own.
type Theme struct {
	Name      string
	Text      string
	Dim       string
	Border    string
	Accent    string
	Code      string
	Good      string
	Warn      string
	Bad       string
	Selection string // the background of the cursor's row
	// Colourless themes send no styling at all, pictures included.
	Colourless bool
}

// Dark suits a dark terminal.
func Dark() Theme {
	return Theme{Name: "dark", Dim: "#9aa2b2", Border: "#585858", Accent: "#c4a7ff", Code: "#7fd1f0",
		Good: "#8bd58b", Warn: "#f0c674", Bad: "#ff8787", Selection: "#303030"}
}

// Light suits a light terminal.
func Light() Theme {
	return Theme{Name: "light", Dim: "#626262", Border: "#b2b2b2", Accent: "#6f36c9", Code: "#005f9e",
		Good: "#14702c", Warn: "#875f00", Bad: "#bf1d2d", Selection: "#e4e4e4"}
}

// Builtin lists the themes that need no file, in the order in which the console cycles through them.
func Builtin() []Theme {
	return []Theme{
		Dark(), Light(),
		{Name: "contrast", Accent: "14", Code: "15", Good: "10", Warn: "11", Bad: "#ff8787", Selection: "#00005f"},
		{Name: "contrast-light", Accent: "#0000af", Code: "#000000", Good: "#005f00", Warn: "#5f0000", Bad: "#af0000", Selection: "#ffffaf"},
		{Name: "none", Colourless: true},
	}
}

// Named returns a built-in theme.
func Named(name string) (Theme, bool) {
	for _, theme := range Builtin() {
		if strings.EqualFold(theme.Name, strings.TrimSpace(name)) {
			return theme, true
		}
	}
	return Theme{}, false
}

func names() string {
	var all []string
	for _, theme := range Builtin() {
		all = append(all, theme.Name)
	}
	return strings.Join(all, ", ")
}

const maxFileSize = 64 << 10

// Load resolves a setting: the name of a built-in theme, or the path of a YAML file. Auto gives nil.
func Load(setting string) (*Theme, error) {
	if setting == "" || strings.EqualFold(setting, Auto) {
		return nil, nil
	}
	if theme, ok := Named(setting); ok {
		return &theme, nil
	}
	text, err := plain.ReadFile(setting, maxFileSize)
	if err != nil {
		return nil, fault.Input("theme: %w\nGive a YAML file, or one of: %s, %s", err, Auto, names())
	}
	clean := plain.Text(string(text))
	theme, err := parse(clean)
	if err != nil {
		if slip := plain.YAMLSlip(setting, clean); slip != nil {
			return nil, fault.Input("theme %w", slip)
		}
		return nil, fault.Input("theme %s: %w\nSee docs/console.md for the format", setting, err)
	}
	return &theme, nil
}

var colour = regexp.MustCompile(`^(#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}|1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])$`)

func parse(text string) (Theme, error) {
	var given map[string]string
	if err := yaml.NewDecoder(strings.NewReader(text)).Decode(&given); errors.Is(err, io.EOF) {
		return Theme{}, errors.New("the file is empty")
	} else if err != nil {
		return Theme{}, err
	}
	theme := Dark()
	if base, ok := given["base"]; ok {
		if theme, ok = Named(base); !ok {
			return Theme{}, fmt.Errorf("base %q is not one of: %s", base, names())
		}
		delete(given, "base")
	}
	theme.Name, theme.Colourless = "custom", false
	slots := map[string]*string{
		"text": &theme.Text, "dim": &theme.Dim, "border": &theme.Border, "accent": &theme.Accent, "code": &theme.Code,
		"good": &theme.Good, "warn": &theme.Warn, "bad": &theme.Bad, "selection": &theme.Selection,
	}
	for key, value := range given {
		slot, ok := slots[key]
		switch {
		case !ok:
			return Theme{}, fmt.Errorf("unknown key %q", key)
		case value == "":
			return Theme{}, fmt.Errorf(`%s has no value: # starts a comment in YAML, so write "#rrggbb" in quotes`, key)
		case !colour.MatchString(value):
			return Theme{}, fmt.Errorf("%s: %q is neither #rrggbb nor a number from 0 to 255", key, value)
		}
		*slot = value
	}
	return theme, nil
}
