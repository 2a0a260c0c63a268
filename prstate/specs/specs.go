// Package specs turns failing tests, from flags, reports, events and issues alike, into the tests of a job.
package specs

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// Spec is a test that someone saw fail, or a whole file of them.
type Spec struct {
	File      string           `json:"file"`
	Line      int              `json:"line,omitempty"`
	Title     string           `json:"title,omitempty"`
	TitlePath []string         `json:"title_path,omitempty"`
	Project   string           `json:"project,omitempty"`
	Error     string           `json:"error,omitempty"`
	Framework report.Framework `json:"framework,omitempty"` // empty for Playwright
}

var position = regexp.MustCompile(`^(.+?):([1-9]\d{0,6})(?::\d+)?$`)

// Parse reads FILE or FILE:LINE.
func Parse(text string) Spec {
	text = strings.TrimSpace(text)
	if m := position.FindStringSubmatch(text); m != nil {
		line, _ := strconv.Atoi(m[2])
		return Spec{File: m[1], Line: line}
	}
	return Spec{File: text}
}

// UnmarshalJSON takes FILE[:LINE] as well as an object.
func (s *Spec) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*s = Parse(text)
		return nil
	}
	type fields Spec
	return json.Unmarshal(data, (*fields)(s))
}

var drive = regexp.MustCompile(`^[A-Za-z]:`)

// Check refuses a spec from an event that could lead outside the repository, or pass for an option.
func (s Spec) Check() error {
	file := strings.ReplaceAll(s.File, `\`, "/")
	if file == "" || len(file) > 1000 || s.Line < 0 || path.IsAbs(file) || drive.MatchString(file) || file[0] == '-' ||
		slices.Contains(strings.Split(file, "/"), "..") || strings.ContainsFunc(file, unicode.IsControl) {
		return fault.Input("the spec %.200q is not a path inside the repository\nName specs relative to the suite, as in tests/cart.spec.ts:12", s.File)
	}
	return nil
}

// Ref names the test.
func (s Spec) Ref() store.TestRef {
	return store.TestRef{File: s.File, Line: s.Line, Title: s.Title, TitlePath: append([]string{}, s.TitlePath...), Project: s.Project}
}

// FromReport returns the tests to triage: those that went wrong, then those that they kept from running.
func FromReport(run *report.Report) []Spec {
	tests := run.Failures()
	if run.Counts().Failed > 0 {
		tests = append(tests, run.Blocked()...)
	}
	list := make([]Spec, len(tests))
	for i, test := range tests {
		list[i] = Spec{test.File, test.Line, test.Title, test.TitlePath, test.Project, test.Error, test.Framework}
		if test.Framework == report.Playwright {
			list[i].Framework = ""
		}
	}
	return list
}

var outerFolders = regexp.MustCompile(`^(?:[A-Za-z]:|/|\.\./)+`)

// Fit prepares specs to travel, with relative paths and no secrets, and gives up detail until size is within
// limit: first the errors, then all but the files. If even those are too many it returns none, which means the suite.
func Fit(list []Spec, limit int, size func([]Spec) (int, error)) ([]Spec, error) {
	redactor := secret.NewRedactor()
	list = slices.Clone(list)
	for _, trim := range []func(s Spec) Spec{
		func(s Spec) Spec {
			s.File, s.Error = outerFolders.ReplaceAllString(path.Clean(s.File), ""), plain.Clip(redactor.String(s.Error), 2000)
			return s
		},
		func(s Spec) Spec { s.Error = ""; return s },
		func(s Spec) Spec { return Spec{File: s.File, Framework: s.Framework} },
	} {
		var trimmed []Spec
		seen := map[string]bool{}
		for _, spec := range list {
			spec = trim(spec)
			if key := fmt.Sprint(spec); !seen[key] {
				seen[key], trimmed = true, append(trimmed, spec)
			}
		}
		if bytes, err := size(trimmed); err != nil || bytes <= limit {
			return trimmed, err
		}
		list = trimmed
	}
	return []Spec{}, nil
}
