package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/prstate"
	"github.com/darn-dev/darn/prstate/texts"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

func newFailuresCommand() *cobra.Command {
	var options prstate.Options
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "failures [PR]",
		Short: "List the failed and flaky tests that darn would triage",
		Long: "List the failed and flaky tests in a report, or in a frontend PR's failed Actions runs and Drone builds.\n" +
			"It runs no test. A report that is empty or has a load error exits with 2.",
		Example: "  darn failures acme/shop#123\n  darn failures --report playwright-report --json",
		Args:    takesOnePullRequest,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options.PR = strings.Join(args, "")
			if options.Config, err = config.Load("."); err != nil {
				return err
			}
			flow, err := prstate.New(cmd.Context(), options)
			if err != nil {
				return err
			}
			run, err := flow.Failures(cmd.Context(), sayTo(cmd.ErrOrStderr()))
			if err != nil {
				return err
			}
			if asJSON {
				err = printFailuresAsJSON(cmd.OutOrStdout(), run)
			} else {
				printFailures(sayTo(cmd.OutOrStdout()), run)
			}
			printTally(sayTo(cmd.ErrOrStderr()), run)
			return err
		},
	}
	cmd.Flags().StringArrayVar(&options.Reports, "report", nil, "a test report: the `path` of a file, a folder or a zip (repeatable)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}

func takesOnePullRequest(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fault.Input("%s takes one pull request at most, and got %d arguments\nSee %[1]s --help", cmd.CommandPath(), len(args))
	}
	return nil
}

// sayTo prints lines that may hold untrusted text.
func sayTo(w io.Writer) func(string) {
	redactor := secret.NewRedactor()
	return func(line string) { _, _ = fmt.Fprintln(w, plain.Log(redactor.String(line))) }
}

func printFailures(say func(string), run *report.Report) {
	for _, test := range run.Failures() {
		say(fmt.Sprintf("%-6s  %s\n        %s", test.Status, plain.Line(texts.TestName(test.TestRef)), report.ParseError(test.Error).Summary()))
	}
}

func printFailuresAsJSON(w io.Writer, run *report.Report) error {
	type failure struct {
		store.TestRef
		Status    report.Status    `json:"status"`
		Framework report.Framework `json:"framework"`
	}
	failures := []failure{}
	for _, test := range run.Failures() {
		failures = append(failures, failure{test.TestRef, test.Status, test.Framework})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(failures)
}

func printTally(say func(string), run *report.Report) {
	if run.Counts().Total() == 0 {
		say("No check has failed.")
		return
	}
	say(fmt.Sprintf("Read %s: %s.", plain.Count(run.Counts().Total(), "test"), run.Counts()))
	others := map[report.Framework]int{}
	for _, test := range run.Failures() {
		others[test.Framework]++
	}
	if n := others[report.Cypress]; n > 0 {
		say(fmt.Sprintf("darn repairs Playwright only, and would hand %s to people.", plain.Count(n, "Cypress failure")))
	}
	if n := others[report.Other]; n > 0 {
		say(fmt.Sprintf("darn repairs Playwright only, and would hand %s of another framework to people.", plain.Count(n, "failure")))
	}
}
