// Package doctor checks everything that a repair needs, and gives the remedy for what is missing.
package doctor

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/internal/setup/survey"
)

// Status is how a check ended.
type Status string

// Only Failed stops darn from working.
const (
	OK      Status = "ok"
	Warning Status = "warn"
	Failed  Status = "FAIL"
	Skipped Status = "skip"
)

// Finding is the result of one check. Where something is amiss, the last line of Detail is the remedy.
type Finding struct {
	Status  Status `json:"status"`
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
}

func finding(status Status, subject, format string, args ...any) Finding {
	return Finding{status, subject, fmt.Sprintf(format, args...)}
}

func failure(subject string, err error) Finding { return Finding{Failed, subject, err.Error()} }

// Print writes the finding as a row of a table.
func (f Finding) Print(w io.Writer) {
	const row = "%-4s  %-16s  "
	detail := strings.ReplaceAll(f.Detail, "\n", "\n"+fmt.Sprintf(row, "", ""))
	fmt.Fprintln(w, plain.Log(fmt.Sprintf(row, f.Status, f.Subject)+detail))
}

type exam struct {
	cfg      config.Config
	found    *survey.Survey
	pr       int
	redactor *secret.Redactor
}

// Examine runs the checks side by side, and reports their findings in a fixed order. It changes nothing in the
// repository or on GitHub. pr fills in {pr}, and may be 0. If a check failed, the error is a fault.Environment.
func Examine(ctx context.Context, dir string, pr int, report func(Finding)) error {
	cfg, found, err := survey.Load(dir)
	if err != nil {
		return err
	}
	e := exam{cfg, found, pr, secret.NewRedactor()}
	var pending []chan []Finding
	for _, check := range []func(context.Context) []Finding{e.settings, e.suite, e.origins, e.environments, e.github, e.model} {
		done := make(chan []Finding, 1)
		pending = append(pending, done)
		go func() { done <- check(ctx) }()
	}
	failed := 0
	for _, done := range pending {
		for _, f := range <-done {
			if f.Detail = e.redactor.String(f.Detail); ctx.Err() == nil {
				report(f)
			}
			if f.Status == Failed {
				failed++
			}
		}
	}
	if err := ctx.Err(); err != nil || failed == 0 {
		return err
	}
	return fault.Environment("%d of the checks failed\nFollow the remedy under each, and run darn doctor again", failed)
}
