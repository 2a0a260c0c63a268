package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

type mochaSuite struct {
	Title       string       `json:"title"`
	File        string       `json:"file"`
	FullFile    string       `json:"fullFile"`
	Tests       []mochaTest  `json:"tests"`
	BeforeHooks []mochaTest  `json:"beforeHooks"`
	AfterHooks  []mochaTest  `json:"afterHooks"`
	Suites      []mochaSuite `json:"suites"`
}

type mochaTest struct {
	Title    string  `json:"title"`
	State    string  `json:"state"`
	Duration float64 `json:"duration"`
	Pass     bool    `json:"pass"`
	Fail     bool    `json:"fail"`
	Pending  bool    `json:"pending"`
	Err      struct {
		Message string `json:"message"`
		Stack   string `json:"estack"`
	} `json:"err"`
}

// mochaRoot is an entry of "results", which is false for a spec without tests.
type mochaRoot struct{ suite mochaSuite }

func (r *mochaRoot) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return decoder.SkipValue()
	}
	return json.UnmarshalDecode(decoder, &r.suite)
}

func (r *mochaRoot) isSuite() bool {
	return r != nil && (r.suite.Tests != nil || r.suite.Suites != nil)
}

func parseMochawesome(results []byte, started time.Time) (*Report, error) {
	var roots []*mochaRoot
	err := json.Unmarshal(results, &roots, lenientJSON)
	if started.IsZero() && (err != nil || !slices.ContainsFunc(roots, (*mochaRoot).isSuite)) {
		return nil, nil // some other tool's "results"
	}
	if err != nil {
		return nil, err
	}
	part := newPart("mochawesome")
	part.Started = started
	for _, root := range roots {
		if root.isSuite() {
			if err := root.suite.addTo(part, "", nil); err != nil {
				return nil, err
			}
		}
	}
	return part, nil
}

func (s *mochaSuite) addTo(part *Report, file string, describes []string) error {
	if len(describes) > maxSuiteDepth {
		return errTooDeep
	}
	file, describes = cmp.Or(s.File, s.FullFile, file), append(describes, s.Title)
	// A failed hook is the only failure in a suite whose tests it stopped.
	failedHooks := slices.DeleteFunc(slices.Concat(s.BeforeHooks, s.AfterHooks), func(hook mochaTest) bool { return hook.status() != Failed })
	for _, written := range slices.Concat(s.Tests, failedHooks) {
		test := Test{
			TestRef:   named(file, 0, "", titlePath(describes, written.Title)),
			Framework: Cypress, Status: written.status(), Duration: milliseconds(written.Duration),
			Error: messageAndTrace(written.Err.Message, written.Err.Stack),
		}
		if test.Status == Passed || test.Status == Failed {
			test.Attempts = 1
		}
		part.Tests = append(part.Tests, test)
	}
	for i := range s.Suites {
		if err := s.Suites[i].addTo(part, file, describes); err != nil {
			return err
		}
	}
	return nil
}

// status follows Mocha, where a pending test was meant to be skipped and a skipped one was blocked by a hook.
func (t *mochaTest) status() Status {
	switch {
	case t.Fail || t.State == "failed":
		return Failed
	case t.Pass || t.State == "passed":
		return Passed
	case t.Pending || t.State == "pending":
		return Skipped
	}
	return DidNotRun
}

// messageAndTrace joins the two without repeating a message that the trace starts with.
func messageAndTrace(message, trace string) string {
	if message == "" && trace == "" {
		return ""
	}
	message, trace = cleanError(message), cleanError(trace)
	if strings.Contains(trace, message) {
		return trace
	}
	return cleanError(message, trace)
}
