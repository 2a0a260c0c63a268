package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/darn-dev/darn/internal/secret"
)

// attempt is one result of a test, as both the JSON and the HTML report write it.
type attempt struct {
	Status      string       `json:"status"`
	Duration    float64      `json:"duration"`
	StartTime   string       `json:"startTime"`
	Error       errorText    `json:"error"`
	Errors      []errorText  `json:"errors"`
	Attachments []Attachment `json:"attachments"`
	Steps       []struct {
		Title    string  `json:"title"`
		Subtitle string  `json:"subtitle"`
		Error    present `json:"error"`
	} `json:"steps"`
}

// errorText is an error that some versions write as a string and others as an object.
type errorText string

func (e *errorText) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return json.UnmarshalDecode(decoder, (*string)(e))
	}
	var object struct {
		Message string `json:"message"`
		Value   string `json:"value"`
	}
	err := json.UnmarshalDecode(decoder, &object)
	*e = errorText(cmp.Or(object.Message, object.Value))
	return err
}

// present records that a value is there, without keeping it.
type present bool

func (p *present) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*p = decoder.PeekKind() != 'n'
	return decoder.SkipValue()
}

// annotation allows for suites that put numbers or objects in a description.
type annotation struct {
	Type        any `json:"type"`
	Description any `json:"description"`
}

func annotations(written []annotation) []Annotation {
	var all []Annotation
	for _, a := range written {
		all = append(all, Annotation{Type: textOf(a.Type), Description: textOf(a.Description)})
	}
	return all
}

func textOf(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// timeOf reads an RFC 3339 time or Unix milliseconds. Anything else is the zero time.
func timeOf(value any) time.Time {
	switch value := value.(type) {
	case string:
		parsed, _ := time.Parse(time.RFC3339, value)
		return parsed.UTC()
	case float64:
		if value > 0 {
			return time.UnixMilli(int64(value)).UTC()
		}
	}
	return time.Time{}
}

var (
	stoppedEarly = regexp.MustCompile(`^(Testing stopped early after \d+ maximum allowed failures|Timed out waiting [\d.]+s for the (entire test run|.* to run))`)
	builtInStep  = regexp.MustCompile(`^((Before|After) Hooks|Worker Cleanup)$`)
	titleTag     = regexp.MustCompile(`(?:^|\s)@(\S+)`)
	// Playwright titles a step with the text that it types, passwords too.
	typedText = regexp.MustCompile(`(?s)^(Fill|Type|Insert|Press sequentially|keyboard\.(?:type|insertText))(?: ".*"|\(.*\))`)
)

const interrupted = "it was interrupted"

// conclude fills in what follows from Playwright's outcome and the attempts.
func (t *Test) conclude(outcome string, meantToSkip bool, attempts []attempt) error {
	t.Framework, t.Attempts = Playwright, len(attempts)
	for _, a := range attempts {
		t.Duration += milliseconds(a.Duration)
	}
	switch outcome {
	case "expected":
		t.Status = Passed
	case "unexpected":
		t.Status = Failed
	case "flaky":
		t.Status = Flaky
	case "skipped":
		t.Status, t.Attempts = DidNotRun, 0
		if meantToSkip {
			t.Status = Skipped
		}
	default:
		return fmt.Errorf("the test %q has the unknown status %q", t.Title, outcome)
	}
	if t.wentWrong() {
		t.describeFailure(attempts)
	}
	return nil
}

func (t *Test) describeFailure(attempts []attempt) {
	first := slices.IndexFunc(attempts, func(a attempt) bool { return len(a.Errors) > 0 || a.Error != "" })
	if first < 0 {
		if t.annotated("fail") {
			t.Error = "Expected to fail, but passed."
		}
		return
	}
	failed := attempts[first]
	// After a test timeout only the second error names the locator.
	messages := []string{string(failed.Error)}
	if len(failed.Errors) > 0 {
		messages = messages[:0]
		for _, message := range failed.Errors {
			messages = append(messages, string(message))
		}
	}
	t.Error, t.Attachments = cleanError(messages...), failed.Attachments
	for _, step := range failed.Steps {
		if bool(step.Error) || !builtInStep.MatchString(step.Title) {
			title := typedText.ReplaceAllString(step.Title, "$1 "+secret.Mask)
			t.Steps = append(t.Steps, Step{Title: strings.TrimSpace(title + " " + step.Subtitle), Failed: bool(step.Error)})
		}
	}
}

func (r *Report) addPlaywright(test Test, attempts []attempt) {
	for _, a := range attempts {
		if a.Status == "interrupted" && r.Stopped == "" {
			r.Stopped = interrupted
		}
	}
	if len(attempts) > 0 {
		r.startedBy(timeOf(attempts[0].StartTime))
	}
	r.Tests = append(r.Tests, test)
}

// startedBy moves the start of the run back to a moment at which it was running.
func (r *Report) startedBy(moment time.Time) {
	if moment.Unix() > 0 && (r.Started.IsZero() || moment.Before(r.Started)) {
		r.Started = moment
	}
}

// noteHelper drops a line number that belongs to another file than the spec.
func (t *Test) noteHelper(declaredIn string) {
	if declaredIn = slashed(declaredIn); declaredIn != "" && !SameFile(t.File, declaredIn) {
		t.declaredIn, t.Line = declaredIn, 0
	}
}

func (t *Test) annotated(types ...string) bool {
	return slices.ContainsFunc(t.Annotations, func(a Annotation) bool { return slices.Contains(types, a.Type) })
}

// allTags joins the declared tags and those in the titles, which only some formats list.
func allTags(t *Test) []string {
	var tags []string
	add := func(tag string) {
		if tag = strings.TrimPrefix(tag, "@"); !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	for _, tag := range t.Tags {
		add(tag)
	}
	for _, title := range t.TitlePath {
		if strings.Contains(title, "@") {
			for _, match := range titleTag.FindAllStringSubmatch(title, 50) {
				add(match[1])
			}
		}
	}
	return tags
}
