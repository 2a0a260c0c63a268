package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/darn-dev/darn/internal/plain"
)

// parseDroneLog reads the lines that Drone's API returns for a step.
func parseDroneLog(text []byte) (*Report, error) {
	var lines []struct {
		Out string `json:"out"`
	}
	if err := json.Unmarshal(text, &lines, lenientJSON); err != nil {
		return nil, err
	}
	var log strings.Builder
	for _, line := range lines {
		log.WriteString(strings.TrimSuffix(line.Out, "\n") + "\n")
	}
	return parseLog(log.String()), nil
}

var (
	// A timestamp, after the job and step columns of "gh run view --log" if they are there.
	timestamp = regexp.MustCompile(`^(?:[^\t]*\t[^\t]*\t)?\x{FEFF}?\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]? ?`)
	// Lines whose start is known, so that whatever precedes them was added by CI, Docker or a task runner.
	anchor          = regexp.MustCompile(`(?:Running \d+ tests? using \d+ workers?.*|  \d+ (?:failed|passed \([\d.]+\w+\)))$`)
	workflowCommand = regexp.MustCompile(`^(?:::(?:error|notice)(?: .*?)?::|##\[(?:error|notice)\])`)
	workflowEscapes = strings.NewReplacer("%0A", "\n", "%0D", "", "%25", "%")
)

const maxPrefixes = 64

// consoleLines returns the lines as Playwright printed them.
func consoleLines(log string) []string {
	lines := make([]string, 0, strings.Count(log, "\n")+1)
	var prefixes []string
	for line := range strings.Lines(plain.Text(log)) {
		line = strings.TrimRight(line, " \t\n")
		if head := line[:min(len(line), 32)]; strings.Contains(head, "T") && strings.Contains(head, "-") || strings.Contains(line, "\t") {
			line = line[len(timestamp.FindString(line)):]
		}
		if strings.HasPrefix(line, "::") || strings.HasPrefix(line, "##[") {
			line = workflowEscapes.Replace(line[len(workflowCommand.FindString(line)):])
			lines = append(lines, strings.Split(line, "\n")...)
			continue
		}
		lines = append(lines, line)
		if len(prefixes) == maxPrefixes || !strings.Contains(line, " worker") && !strings.HasSuffix(line, " failed") && !strings.Contains(line, " passed (") {
			continue
		}
		if at := anchor.FindStringIndex(line); at != nil && at[0] < 200 && strings.TrimSpace(line[:at[0]]) != "" && !strings.HasPrefix(line, "    ") {
			prefix := line[:at[0]]
			if !slices.ContainsFunc(prefixes, func(known string) bool { return prefixLength(prefix, known) == len(prefix) }) {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	if len(prefixes) == 0 {
		return lines
	}
	// Runs under different prefixes may have been printed at the same time, so each gets its lines together.
	streams := make([][]string, len(prefixes)+1)
	for _, line := range lines {
		stream, cut := 0, 0
		for i, prefix := range prefixes {
			if n := prefixLength(line, prefix); n > cut {
				stream, cut = i+1, n
			}
		}
		streams[stream] = append(streams[stream], line[cut:])
	}
	return slices.Concat(streams...)
}

// prefixLength says how much of line is the prefix, in which any number stands for any other. It is 0 for no match.
func prefixLength(line, prefix string) int {
	const digits = "0123456789"
	rest := line
	for prefix != "" {
		switch {
		case rest == "" && strings.TrimSpace(prefix) == "":
			return len(line)
		case rest == "":
			return 0
		case isDigit(prefix[0]) && isDigit(rest[0]):
			prefix, rest = strings.TrimLeft(prefix, digits), strings.TrimLeft(rest, digits)
		case prefix[0] == rest[0]:
			prefix, rest = prefix[1:], rest[1:]
		default:
			return 0
		}
	}
	return len(line) - len(rest)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

const separator = " › "

// heading is how the console names a test: [project] › file:line:column › titles.
type heading struct {
	project, file string
	line          int
	titles        string
}

var location = regexp.MustCompile(`^(.+):(\d+):\d+$`)

func parseHeading(text string) (h heading, ok bool) {
	text = strings.TrimLeft(text, " ")
	if project, rest, found := strings.Cut(text, "]"+separator); found && strings.HasPrefix(project, "[") && !strings.Contains(project, separator) {
		h.project, text = project[1:], rest
	}
	place, titles, found := strings.Cut(text, separator)
	if !found {
		return h, false
	}
	match := location.FindStringSubmatch(place)
	if match == nil {
		return h, false
	}
	h.file, h.line, h.titles = slashed(match[1]), number(match[2]), titles
	return h, true
}

// trimRule removes the rule that pads a heading to the terminal's width.
func trimRule(line string) string {
	for _, rule := range []string{"─", "="} {
		if text := strings.TrimRight(line, rule); text != line && strings.HasSuffix(text, " ") {
			return strings.TrimRight(text, " ")
		}
	}
	return line
}

// readBlock takes the first attempt's error out of the indented lines below a failure's heading.
func (t *Test) readBlock(lines []string) {
	var message []string
	inAttachment, retried := false, false
	t.Attachments = nil
	for _, line := range lines {
		line = strings.TrimPrefix(line, "    ")
		switch {
		case strings.HasPrefix(line, "Retry #") && trimRule(line) != line:
			t.Attempts = max(t.Attempts, number(trimRule(line)[len("Retry #"):])+1)
			retried = retried || slices.ContainsFunc(message, func(s string) bool { return s != "" })
		case retried:
		case strings.HasPrefix(line, "attachment #"):
			inAttachment = true
		case strings.HasPrefix(line, "Error Context: "):
			t.Attachments = append(t.Attachments, attachmentAt(line[len("Error Context: "):]))
		case inAttachment:
			if strings.HasSuffix(line, ".png") || strings.HasSuffix(line, ".md") {
				t.Attachments = append(t.Attachments, attachmentAt(line))
			}
		default:
			message = append(message, line)
		}
	}
	t.Error = cleanError(strings.Join(message, "\n"))
}
