package model

import (
	"fmt"
	"strings"

	"github.com/darn-dev/darn/triage/store"
)

// pageBytes is about 2,000 tokens.
const pageBytes = 6500

// WritingNotice is Notice for the writing of a test.
func (c *Client) WritingNotice() string {
	return fmt.Sprintf("Page text, and some of the suite's code without its data, will be sent to %s at %s.", c.name, c.endpoint.host)
}

// DescribePage writes a page's elements as fenced data, as many as fit. Values are blanked, as those of a Question are.
func (c *Client) DescribePage(place string, elements []store.Signals, values []string) string {
	q := Question{Values: values}
	for _, signals := range elements {
		q.Elements = append(q.Elements, Element{Signals: signals})
	}
	blanker := q.valueBlanker()
	clean := func(text string) string { return blanker.Replace(c.redactor.String(text)) }
	lines, room := []string{"at " + clean(place)}, pageBytes
	for i, signals := range elements {
		line := strings.TrimSpace(describeSignals(signals, clean))
		if room -= len(line) + 1; room < 0 {
			lines = append(lines, fmt.Sprintf("(%d more elements are left out)", len(elements)-i))
			break
		}
		lines = append(lines, line)
	}
	return Fence("live-page", strings.Join(lines, "\n"))
}
