package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/store"
)

const (
	// questionBytes is what a question and the conventions share. With the instructions that makes about 2,000 tokens:
	// o200k_base takes 3.2 bytes of these lines for a token, and 4 of prose.
	questionBytes = 5200
	// leastElementBytes are kept for the likeliest elements, however long the rest is.
	leastElementBytes = 2000
	hunkBytes         = 1800
	signalBytes       = 100
	// minValueBytes keeps a value such as "1" from blanking half of the page.
	minValueBytes = 3
)

// describe writes the question as fenced data, and returns the IDs of the elements that fitted. The model sees them
// numbered from 1, so that the same page makes the same question, and meets the cache, in another run.
func (q Question) describe(budget int, redact func(string) string) (text string, shown []int) {
	values := q.valueBlanker()
	// Cleaning comes before any cutting or quoting, which would leave a secret unrecognisable.
	clean := func(text string) string { return values.Replace(redact(text)) }

	step, _, _ := strings.Cut(q.Step, "(")
	facts := []string{
		fmt.Sprintf("test: %q", plain.Clip(clean(q.Test), 200)),
		"step: " + plain.Clip(plain.Line(clean(step)), signalBytes),
		"broken locator: " + plain.Clip(plain.Line(clean(q.Locator)), maxLocatorBytes),
	}
	if q.Before != nil {
		facts = append(facts, "the element when the test last passed:"+describeSignals(*q.Before, clean))
	}
	if q.Leading != nil {
		facts = append(facts, fmt.Sprintf("leading candidate: %s, which finds id=1%s",
			plain.Clip(plain.Line(clean(q.Leading.Locator)), maxLocatorBytes), describeSignals(q.Leading.Signals, clean)))
		shown = append(shown, q.Leading.ID)
	}
	text = Fence("break", strings.Join(facts, "\n")) + "\n"
	if q.Hunk != nil {
		text += Fence("frontend-diff", plain.Clip(clean(q.Hunk.File+"\n"+q.Hunk.Text), hunkBytes)) + "\n"
	}

	var lines []string
	room := max(budget-len(text), leastElementBytes)
	for i, element := range q.Elements {
		if q.Leading != nil && element.ID == q.Leading.ID {
			continue
		}
		line := fmt.Sprintf("id=%d%s", len(shown)+1, describeSignals(element.Signals, clean))
		if room -= len(line) + 1; room < 0 {
			lines = append(lines, fmt.Sprintf("(%d less relevant elements are left out)", len(q.Elements)-i))
			break
		}
		lines, shown = append(lines, line), append(shown, element.ID)
	}
	return text + Fence("live-elements", strings.Join(lines, "\n")), shown
}

func describeSignals(s store.Signals, clean func(string) string) string {
	if s.Text == s.Name || holdsValue(s) {
		s.Text = ""
	}
	var line strings.Builder
	add := func(key string, values ...string) {
		for _, value := range values[:min(len(values), 3)] {
			if value != "" {
				fmt.Fprintf(&line, " %s=%q", key, plain.Clip(plain.Line(clean(value)), signalBytes))
			}
		}
	}
	add("tag", s.Tag)
	add("role", s.Role)
	if s.Label == s.Name {
		add("name,label", s.Name)
	} else {
		add("name", s.Name)
		add("label", s.Label)
	}
	add("placeholder", s.Placeholder)
	add("text", s.Text)
	add("alt", s.Alt)
	add("title", s.Title)
	add("testid", s.TestID)
	add("state", strings.Join(s.State, ","))
	add("in", s.Surroundings...)
	return line.String()
}

// holdsValue reports whether the element's text is what someone entered or chose.
func holdsValue(s store.Signals) bool {
	switch s.Role {
	case "textbox", "searchbox", "spinbutton", "combobox", "slider":
		return true
	case "button":
		return false
	}
	return slices.Contains([]string{"input", "textarea", "select"}, strings.ToLower(s.Tag))
}

func (q Question) valueBlanker() *strings.Replacer {
	values := slices.Clone(q.Values)
	for _, element := range q.Elements {
		if holdsValue(element.Signals) && element.Text != element.Name {
			values = append(values, element.Text)
		}
	}
	// The longest goes first, or a value that starts with another would show its end.
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, value := range values {
		if flat := plain.Line(value); len(flat) >= minValueBytes {
			pairs = append(pairs, value, "[value]", flat, "[value]")
		}
	}
	return strings.NewReplacer(pairs...)
}
