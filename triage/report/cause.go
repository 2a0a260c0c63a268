package report

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
)

// Cause is what an error message says went wrong. Any part may be empty.
type Cause struct {
	Headline string // the first line that says more than that the test timed out
	Message  string // the errors without call logs, source excerpts and stacks, which may quote innocent code
	Locator  string // as Playwright prints it, which is not always as the source has it
	Expected string
	Received string
	Resolved bool   // the locator found its element
	Missing  bool   // the locator found nothing
	Several  bool   // the locator found more than one element where one was needed
	Unusable string // why the element could not take an action, such as "element is not enabled"
	Source   string // the line of code that failed
	At       string // the innermost stack frame, as file:line on the machine that ran the test
}

var (
	sourceExcerpt = regexp.MustCompile(`^>?\s*\d*\s\|`)
	stackFrame    = regexp.MustCompile(`^at (?:[^/\\]*? \()?(.+?:\d+)(?::\d+)?\)?$`)
	testTimeout   = regexp.MustCompile(`^Test timeout of \d+ms exceeded`)
	waitingFor    = regexp.MustCompile(`^waiting for ((?:locator|frameLocator|getBy\w+)\(.*\))(?: to be \w+)?$`)
	severalFound  = regexp.MustCompile(`strict mode violation: (.+) resolved to \d+ elements`)
	unusable      = regexp.MustCompile(`element is not (?:enabled|visible|editable)|intercepts pointer events`)
	labelledValue = regexp.MustCompile(`^(Locator|Expected|Received)(?: \w+)?:\s+(.*)`)
)

// ParseError reads a Test's Error.
func ParseError(text string) Cause {
	var cause Cause
	var message []string
	inCallLog := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
			inCallLog = false
		case line == "Call log:" || strings.HasPrefix(line, "====") && strings.Contains(line, " logs "):
			inCallLog = true
		case inCallLog:
			cause.readCall(strings.TrimLeft(line, "- "))
		case sourceExcerpt.MatchString(line):
			if _, code, _ := strings.Cut(line, "|"); line[0] == '>' && cause.Source == "" {
				cause.Source = strings.TrimSpace(code)
			}
		case strings.HasPrefix(line, "at "):
			if frame := stackFrame.FindStringSubmatch(line); frame != nil && cause.At == "" && !strings.Contains(line, "node_modules") {
				cause.At = slashed(frame[1])
			}
		default:
			message = append(message, line)
			cause.readMessage(line)
		}
	}
	cause.Message = strings.Join(message, "\n")
	if cause.Missing || cause.Several {
		cause.Resolved = false
	}
	cause.Missing = cause.Locator != "" && !cause.Resolved && !cause.Several
	return cause
}

func (c *Cause) readCall(line string) {
	if match := waitingFor.FindStringSubmatch(line); match != nil {
		c.Locator = cmp.Or(c.Locator, match[1])
	} else if strings.Contains(line, "locator resolved to") && !strings.Contains(line, "resolved to 0 elements") {
		c.Resolved = true
	} else if state := unusable.FindString(line); state != "" {
		c.Unusable = strings.Replace(state, "intercepts pointer events", "another element covers it", 1)
	}
}

func (c *Cause) readMessage(line string) {
	if c.Headline == "" || testTimeout.MatchString(c.Headline) {
		c.Headline = strings.TrimPrefix(line, "Error: ")
	}
	if strings.Contains(line, "element(s) not found") {
		c.Missing = true
	}
	if match := severalFound.FindStringSubmatch(line); match != nil {
		c.Locator, c.Several = match[1], true
	}
	if match := labelledValue.FindStringSubmatch(line); match != nil {
		field := map[string]*string{"Locator": &c.Locator, "Expected": &c.Expected, "Received": &c.Received}[match[1]]
		*field = cmp.Or(*field, match[2])
	}
}

// Summary is the cause in one line.
func (c Cause) Summary() string {
	summary := plain.Clip(cmp.Or(c.Headline, "the report gives no error"), 200)
	if c.Locator != "" && !c.Several {
		summary = strings.TrimRight(summary, ".:") + " at " + plain.Clip(c.Locator, 200)
	}
	if c.Expected != "" && c.Received != "" {
		summary += ": expected " + plain.Clip(c.Expected, 100) + ", received " + plain.Clip(c.Received, 100)
	}
	return plain.Line(summary)
}
