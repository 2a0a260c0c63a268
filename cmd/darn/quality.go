package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/health"
)

func newQualityCommand() *cobra.Command {
	var recorded string
	var asJSON, harden bool
	live := &rigFlags{}
	cmd := &cobra.Command{
		Use:   "quality",
		Short: "Grade each test file, and name brittle locators",
		Long: "Grade each test file from A to D on journey coverage (35%), assertion quality (25%), interaction depth (20%)\n" +
			"and error and edge cases (20%), with suggestions, and name the locators that will break first. It runs no test.\n\n" +
			"With --harden it does: it finds sturdier locators for the same live elements, proves them and queues them for approval.",
		Example: "  darn quality\n  darn quality --json\n  darn quality --harden --url https://qa.example.com -- --project chromium",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := takesNoArguments(cmd, live.ownArgs(cmd, args)); err != nil {
				return err
			}
			if !harden && (live.url+live.env+live.history != "" || len(args) > 0) {
				return fault.Input("--url, --env, --history and Playwright's arguments serve --harden\nAdd --harden, or leave them out")
			}
			_, suite, err := readHealth(cmd, recorded)
			if err != nil {
				return err
			}
			quality := suite.Quality()
			if harden {
				return runHarden(cmd, live, quality, asJSON)
			}
			if asJSON {
				return printHealthJSON(cmd.OutOrStdout(), quality)
			}
			return printQuality(cmd.OutOrStdout(), quality)
		},
	}
	cmd.Flags().StringVar(&recorded, "baseline", "", "a `file` from darn record, for the pages that tests reach and the data that they send")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	cmd.Flags().BoolVar(&harden, "harden", false, "queue sturdier locators for the brittle ones; needs --url or --env")
	live.registerTarget(cmd.Flags())
	live.registerHistory(cmd.Flags())
	return cmd
}

func printQuality(out io.Writer, quality health.Quality) error {
	grades := map[string]int{}
	for _, file := range quality.Files {
		grades[file.Grade]++
		scores := file.Scores
		fmt.Fprintf(out, "%s  %s\n   %d of 100: journey %d, assertions %d, interaction %d, edge cases %d\n",
			file.Grade, plain.Log(plain.Line(file.File)), file.Score, scores.Journey, scores.Assertions, scores.Interaction, scores.Edges)
		for _, suggestion := range file.Suggestions {
			fmt.Fprintf(out, "   line %d: %s\n", suggestion.Line, plain.Log(plain.Line(suggestion.Text)))
		}
		fmt.Fprintln(out)
	}
	const mostShown = 25
	table := newHealthTable(out)
	for i, brittle := range quality.Brittle[:min(len(quality.Brittle), mostShown)] {
		if i == 0 {
			table.row("BRITTLE", "WHERE", "TESTS", "LOCATOR")
		}
		table.row(brittle.Severity, brittle.Site, len(brittle.Tests), plain.Clip(brittle.Source, 70)+" "+brittle.Reason)
	}
	err := table.Flush()
	if hidden := len(quality.Brittle) - mostShown; hidden > 0 {
		fmt.Fprintf(out, "and %d more, which --json lists\n", hidden)
	}
	if len(quality.Brittle) > 0 {
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "Files: %d A, %d B, %d C, %d D. Brittle locators: %d.\n", grades["A"], grades["B"], grades["C"], grades["D"], len(quality.Brittle))
	return err
}
