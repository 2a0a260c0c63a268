package report

import (
	"bytes"
	"io"
	"path"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/darn-dev/darn/internal/plain"
)

func readText(label string, file io.Reader, size int64) ([]byte, error) {
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := text.ReadFrom(io.LimitReader(plain.Decode(file), MaxFileBytes+1)); err != nil {
		return nil, unreadable(label, err)
	}
	if text.Len() > MaxFileBytes {
		return nil, tooLarge(label)
	}
	return text.Bytes(), nil
}

func newPart(format string) *Report { return &Report{Sources: []Source{{Format: format}}} }

var (
	droneLogStart   = regexp.MustCompile(`^\[\s*\{\s*"(pos|out|time)"`)
	jsonObjectStart = regexp.MustCompile(`^\{\s*"`)
	jsonReportKey   = regexp.MustCompile(`"(config|suites|results|stats|reportFormat)"\s*:`)
)

// parse returns the reports in a text: none if it is something else, and an error if it is a broken report.
func (r *reader) parse(at place, text []byte) ([]*Report, error) {
	text = bytes.TrimLeft(text, "\r\n")
	trimmed := bytes.TrimSpace(text)
	head := trimmed[:min(len(trimmed), 4096)]
	switch {
	case len(trimmed) == 0:
		if extension := path.Ext(at.label); extension == ".json" || extension == ".xml" {
			return []*Report{newPart("empty file")}, nil
		}
		return nil, nil
	case droneLogStart.Match(head):
		return one(parseDroneLog(trimmed))
	case jsonObjectStart.Match(head):
		parts, err := parseJSON(trimmed)
		if err != nil && at.found && !jsonReportKey.Match(head) {
			return nil, nil
		}
		return parts, err
	case head[0] == '<' && bytes.Contains(head, []byte("<testsuite")):
		return one(parseJUnit(trimmed))
	case head[0] == '<' && bytes.Contains(trimmed, []byte("playwrightReportBase64")):
		return one(r.parseHTML(at.label, trimmed))
	}
	// A report redirected from standard output follows whatever npm or the config printed first.
	if start := printedJSON(text); start >= 0 {
		return parseJSON(text[start:])
	}
	if start := bytes.Index(text, []byte("\n<testsuites ")); start >= 0 {
		return one(parseJUnit(text[start:]))
	}
	return one(parseLog(string(text)), nil)
}

func one(part *Report, err error) ([]*Report, error) {
	if part == nil || err != nil {
		return nil, err
	}
	return []*Report{part}, nil
}

// printedJSON finds the start of a Playwright JSON report among other output, or returns -1.
func printedJSON(text []byte) int {
	key := bytes.Index(text, []byte("\n  \"config\": {"))
	if key < 0 {
		return -1
	}
	before := bytes.TrimRight(text[:key], "\r")
	if !bytes.HasSuffix(before, []byte("{")) || !bytes.Contains(text[key:], []byte(`"rootDir"`)) {
		return -1
	}
	return len(before) - 1
}

// JavaScript writes half a surrogate pair when it clips a string.
var lenientJSON = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// parseJSON reads the document at the start of text, and any Playwright reports that were appended to it.
func parseJSON(text []byte) ([]*Report, error) {
	var parts []*Report
	for {
		var document struct {
			Playwright jsonReport     `json:",inline"`
			Results    jsontext.Value `json:"results"`
			Stats      struct {
				Start     any `json:"start"`
				StartTime any `json:"startTime"`
			} `json:"stats"`
		}
		decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenientJSON)
		if err := json.UnmarshalDecode(decoder, &document, lenientJSON); err != nil {
			return nil, err
		}
		var part *Report
		var err error
		switch {
		case document.Playwright.Suites != nil:
			part, err = document.Playwright.convert(timeOf(document.Stats.StartTime))
		case document.Results.Kind() == '{':
			part, err = parseCTRF(document.Results)
		case document.Results.Kind() == '[':
			part, err = parseMochawesome(document.Results, timeOf(document.Stats.Start))
		}
		if part == nil || err != nil {
			return parts, err
		}
		parts = append(parts, part)
		text = text[decoder.InputOffset():]
		next := printedJSON(text)
		if next < 0 {
			return parts, nil
		}
		text = text[next:]
	}
}
