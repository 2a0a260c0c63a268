package texts

import (
	"fmt"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/report"
)

// Nightly lists a run's failures in at most limit bytes. link leads to the workflow's run, if there is one.
func (w Writer) Nightly(run *report.Report, link string, limit int) string {
	var text strings.Builder
	if link == "" {
		fmt.Fprintf(&text, "The nightly run: %s.\n", run.Counts())
	} else {
		fmt.Fprintf(&text, "[The nightly run](%s): %s.\n", link, run.Counts())
	}
	failures := run.Failures()
	if len(failures) > 0 {
		text.WriteString("\n| Test | Result | Failure |\n|---|---|---|\n")
	}
	for i, test := range failures {
		row := fmt.Sprintf("| %s | %s | %s |\n", plain.Cell(w.code(TestName(test.TestRef))), test.Status,
			plain.Cell(w.prose(report.ParseError(w.clean(test.Error, len(test.Error))).Summary())))
		if text.Len()+len(row) > limit {
			fmt.Fprintf(&text, "\n%d more did not fit here.\n", len(failures)-i)
			break
		}
		text.WriteString(row)
	}
	return text.String()
}
