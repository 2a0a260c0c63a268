// Package texts words what darn publishes. Every piece of untrusted text is redacted, clipped and escaped on its way in.
package texts

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/triage/store"
)

// maxPage leaves room within GitHub's limit for markers, links and what people add to a description.
const maxPage = 56000

// Writer words the texts of one run.
type Writer struct {
	Subject     string // the frontend PR as owner/repo#123, the issue as #12, or empty
	Issue       bool
	Commit      string // the frontend's commit that was judged
	Deployed    bool   // that commit is known to be the deployed one
	Environment string // its name or host
	// Hints say where a website's fault is likely to be, by proposal.
	Hints map[string]Hint

	Redactor *secret.Redactor
}

// Hint is a line of the website's source that has the wrong text.
type Hint struct{ Place, Has, Want string }

func (w Writer) clean(text string, limit int) string {
	return plain.Clip(cmp.Or(w.Redactor, new(secret.Redactor)).String(plain.Text(text)), limit)
}

func (w Writer) prose(text string) string { return plain.Prose(w.clean(text, 500)) }

func (w Writer) code(text string) string { return plain.Code(w.clean(text, 300)) }

// TestName is a test on one line, as plain text.
func TestName(test store.TestRef) string {
	parts := test.TitlePath
	if len(parts) == 0 && test.Title != "" && test.Title != test.File {
		parts = []string{test.Title}
	}
	name := strings.Join(append([]string{test.File}, parts...), " › ")
	if test.Project != "" {
		name += " [" + test.Project + "]"
	}
	return name
}

// few joins the first of values, and counts the rest.
func few(values []string, most int, show func(string) string, separator string) string {
	var shown []string
	for _, value := range values[:min(most, len(values))] {
		shown = append(shown, show(value))
	}
	if len(values) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(values)-most))
	}
	return strings.Join(shown, separator)
}

// bullet is a line of a list, or nothing if there is no value.
func bullet(label, value string) string {
	if value == "" {
		return ""
	}
	return "- " + label + ": " + value + "\n"
}

// section is a heading and items, each of which is whole Markdown.
type section struct {
	heading, lead string
	items         []string
}

// page joins sections within maxPage. It drops whole items, so that nothing is cut inside a fence, and shares
// the room out, so that a long section cannot crowd out another.
func page(top string, sections []section, bottom string) string {
	var text strings.Builder
	text.WriteString(top)
	sizes := make([]int, len(sections))
	for i, s := range sections {
		sizes[i] = len(strings.Join(s.items, ""))
	}
	for i, s := range sections {
		if len(s.items) == 0 {
			continue
		}
		limit := maxPage - len(bottom)
		for _, later := range sizes[i+1:] {
			limit -= min(later, maxPage/10)
		}
		fmt.Fprintf(&text, "## %s\n\n", s.heading)
		if s.lead != "" {
			text.WriteString(s.lead + "\n\n")
		}
		for n, item := range s.items {
			if text.Len()+len(item) > limit {
				fmt.Fprintf(&text, "\n%d more did not fit here.\n", len(s.items)-n)
				break
			}
			text.WriteString(item)
		}
		if !strings.HasSuffix(text.String(), "\n\n") {
			text.WriteString("\n")
		}
	}
	return strings.TrimSpace(text.String()+bottom) + "\n"
}
