// Package actions writes a GitHub Actions step's outputs and summary. Outside Actions it writes nothing.
package actions

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// Output sets outputs of the step.
func Output(getenv func(string) string, values map[string]string) error {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if value := values[name]; strings.ContainsAny(value, "\r\n") {
			fmt.Fprintf(&text, "%s<<%s\n%s\n%[2]s\n", name, rand.Text(), value)
		} else {
			fmt.Fprintf(&text, "%s=%s\n", name, value)
		}
	}
	return appendTo(getenv, "GITHUB_OUTPUT", text.String())
}

// Summarize adds Markdown to the step's summary.
func Summarize(getenv func(string) string, markdown string) error {
	return appendTo(getenv, "GITHUB_STEP_SUMMARY", markdown+"\n")
}

func appendTo(getenv func(string) string, variable, text string) error {
	if getenv(variable) == "" {
		return nil
	}
	file, err := os.OpenFile(getenv(variable), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("could not write to %s: %w", variable, err)
	}
	return nil
}
