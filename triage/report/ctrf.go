package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/darn-dev/darn/internal/secret"
)

type ctrfResults struct {
	Tool struct {
		Name string `json:"name"`
	} `json:"tool"`
	Summary ctrfSummary `json:"summary"`
	Tests   []ctrfTest  `json:"tests"`
	Extra   struct {
		Errors  []errorText `json:"darnErrors,omitempty"`
		Stopped string      `json:"darnStopped,omitempty"`
	} `json:"extra,omitzero"`
}

type ctrfSummary struct {
	Tests   int     `json:"tests"`
	Passed  int     `json:"passed"`
	Failed  int     `json:"failed"`
	Skipped int     `json:"skipped"`
	Pending int     `json:"pending"`
	Other   int     `json:"other"`
	Flaky   int     `json:"flaky"`
	Start   float64 `json:"start"`
	Stop    float64 `json:"stop"`
}

type ctrfTest struct {
	Name        string       `json:"name"`
	Status      string       `json:"status"`
	RawStatus   string       `json:"rawStatus,omitempty"`
	Duration    float64      `json:"duration"`
	Suite       ctrfSuite    `json:"suite,omitempty"`
	FilePath    string       `json:"filePath,omitempty"`
	Line        int          `json:"line,omitzero"`
	Message     string       `json:"message,omitempty"`
	Trace       string       `json:"trace,omitempty"`
	Retries     int          `json:"retries,omitzero"`
	Flaky       bool         `json:"flaky,omitzero"`
	Tags        []string     `json:"tags,omitempty"`
	Steps       []ctrfStep   `json:"steps,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	Extra       struct {
		Annotations []annotation `json:"annotations,omitempty"`
		Framework   Framework    `json:"darnFramework,omitempty"`
	} `json:"extra,omitzero"`
}

type ctrfStep struct {
	Name   string `json:"name"`
	Status string `json:"status"`
}

// ctrfSuite is an array in the schema, and one string in Playwright's reporter.
type ctrfSuite []string

func (s *ctrfSuite) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '"' {
		return json.UnmarshalDecode(decoder, (*[]string)(s))
	}
	var joined string
	err := json.UnmarshalDecode(decoder, &joined)
	*s = strings.Split(joined, " > ")
	return err
}

func parseCTRF(text []byte) (*Report, error) {
	var results ctrfResults
	if err := json.Unmarshal(text, &results, lenientJSON); err != nil || results.Tests == nil {
		return nil, err
	}
	part := newPart("CTRF")
	part.Started, part.Stopped = timeOf(results.Summary.Start), cleanError(results.Extra.Stopped)
	for _, problem := range results.Extra.Errors {
		part.addError(string(problem))
	}
	tool := Framework(cmp.Or(strings.ToLower(results.Tool.Name), string(Other)))
	for _, known := range []Framework{Playwright, Cypress} {
		if strings.Contains(string(tool), string(known)) {
			tool = known
		}
	}
	part.Tests = make([]Test, len(results.Tests))
	for i := range results.Tests {
		if err := results.Tests[i].convert(tool, &part.Tests[i]); err != nil {
			return nil, err
		}
	}
	return part, nil
}

func (c *ctrfTest) convert(tool Framework, test *Test) error {
	*test = Test{
		Framework: cmp.Or(c.Extra.Framework, tool), Duration: milliseconds(c.Duration),
		Tags: c.Tags, Annotations: annotations(c.Extra.Annotations),
	}
	// Playwright's suite is the project, if it has a name, then the spec, then the describes.
	file, project, describes := c.FilePath, "", []string(c.Suite)
	if at := slices.IndexFunc(describes, scriptFile.MatchString); at >= 0 {
		if !SameFile(slashed(file), slashed(describes[at])) {
			file = describes[at]
		}
		project, describes = strings.TrimSpace(strings.Join(describes[:at], " ")), describes[at+1:]
	}
	test.TestRef = named(file, c.Line, project, titlePath(describes, c.Name))
	test.noteHelper(c.FilePath)

	switch status := strings.ToLower(c.Status); {
	case c.RawStatus == "interrupted", status == "other":
		test.Status = DidNotRun
	case status == "failed":
		test.Status, test.Attempts = Failed, c.Retries+1
	case status == "passed" && (c.Flaky || c.Retries > 0):
		test.Status, test.Attempts = Flaky, max(c.Retries, 1)+1
	case status == "passed":
		test.Status, test.Attempts = Passed, 1
	case status == "skipped", status == "pending" && test.Framework == Cypress:
		test.Status = Skipped
	case status == "pending":
		test.Status = DidNotRun
	default:
		return fmt.Errorf("the test %q has the unknown status %q", c.Name, c.Status)
	}
	if test.wentWrong() {
		test.Error, test.Attachments = messageAndTrace(c.Message, c.Trace), c.Attachments
		if c.Extra.Framework != "" { // darn's own message only sums up the trace
			test.Error = cleanError(c.Trace)
		}
		for _, step := range c.Steps {
			test.Steps = append(test.Steps, Step{Title: step.Name, Failed: step.Status == "failed"})
		}
	}
	return nil
}

// WriteCTRF writes the report, with its shards merged, as CTRF. The message of a failure is a one-line summary,
// and its trace the whole error, with secrets masked.
func (r *Report) WriteCTRF(w io.Writer) error {
	r = r.Redacted(secret.NewRedactor().String)
	results := ctrfResults{Tests: make([]ctrfTest, len(r.Tests))}
	results.Tool.Name, results.Extra.Stopped = string(Playwright), r.Stopped
	for _, problem := range r.Errors {
		results.Extra.Errors = append(results.Extra.Errors, errorText(problem))
	}
	var busy float64
	for i := range r.Tests {
		results.Tests[i] = toCTRF(&r.Tests[i])
		results.Tool.Name = string(r.Tests[0].Framework)
		busy += results.Tests[i].Duration
	}
	counts := r.Counts()
	start := float64(max(r.Started.UnixMilli(), 0))
	results.Summary = ctrfSummary{
		Tests: counts.Total(), Passed: counts.Passed + counts.Flaky, Failed: counts.Failed, Skipped: counts.Skipped,
		Other: counts.DidNotRun, Flaky: counts.Flaky, Start: start, Stop: start + busy,
	}
	return json.MarshalWrite(w, struct {
		ReportFormat string      `json:"reportFormat"`
		SpecVersion  string      `json:"specVersion"`
		GeneratedBy  string      `json:"generatedBy"`
		Results      ctrfResults `json:"results"`
	}{"CTRF", "0.0.0", "darn", results}, lenientJSON, jsontext.WithIndent("  "))
}

var ctrfStatus = map[Status]string{Passed: "passed", Flaky: "passed", Failed: "failed", Skipped: "skipped", DidNotRun: "other"}

func toCTRF(t *Test) ctrfTest {
	test := ctrfTest{
		Name: t.Title, Status: ctrfStatus[t.Status], Duration: float64(t.Duration.Milliseconds()), FilePath: t.File, Line: t.Line,
		Flaky: t.Status == Flaky, Trace: t.Error, Attachments: t.Attachments,
	}
	if scriptFile.MatchString(t.File) {
		test.Suite = titlePath([]string{t.Project}, t.File)
	}
	test.Suite = append(test.Suite, t.TitlePath[:max(len(t.TitlePath)-1, 0)]...)
	if t.wentWrong() {
		test.Message, test.Retries = ParseError(t.Error).Summary(), max(t.Attempts-1, 0)
	}
	for _, tag := range t.Tags {
		test.Tags = append(test.Tags, "@"+tag)
	}
	for _, step := range t.Steps {
		status := Passed
		if step.Failed {
			status = Failed
		}
		test.Steps = append(test.Steps, ctrfStep{Name: step.Title, Status: string(status)})
	}
	for _, a := range t.Annotations {
		test.Extra.Annotations = append(test.Extra.Annotations, annotation{Type: a.Type, Description: a.Description})
	}
	test.Extra.Framework = t.Framework
	return test
}
