package health

import (
	"regexp"
	"strings"

	"github.com/darn-dev/darn/triage/source/syntax"
)

// vocabulary finds whole words. It remembers its answers, as a suite names the same elements in many tests.
type vocabulary struct {
	pattern *regexp.Regexp
	found   syntax.Memo[string, string]
}

// newVocabulary takes patterns that are separated by spaces.
func newVocabulary(list string) *vocabulary {
	return &vocabulary{pattern: regexp.MustCompile(`(?i)\b(` + strings.Join(strings.Fields(list), "|") + `)\b`)}
}

func (v *vocabulary) find(text string) string {
	return v.found.Get(text, func() string { return v.pattern.FindString(text) })
}

func (v *vocabulary) in(text string) bool { return v.find(text) != "" }
