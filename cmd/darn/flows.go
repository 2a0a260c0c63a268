package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/triage/health/flows"
)

func newFlowsCommand() *cobra.Command {
	var recorded string
	var check, asJSON bool
	cmd := &cobra.Command{
		Use:   "flows",
		Short: "Describe the tests in plain language and diagrams",
		Long: "Write a Markdown page with Mermaid diagrams beside each spec, and the index " + flows.IndexFile + ", for people who do not\n" +
			"read code. It runs no test. With --check it writes nothing, and exits with 1 if a page is out of date.",
		Example: "  darn flows\n  darn flows --check",
		Args:    takesNoArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, suite, err := readHealth(cmd, recorded)
			if err != nil {
				return err
			}
			result, err := flows.Compare(root, suite)
			if err == nil && !check {
				err = result.Write(root)
			}
			if err != nil {
				return err
			}
			if asJSON {
				err = printHealthJSON(cmd.OutOrStdout(), result)
			} else {
				err = printFlows(cmd.OutOrStdout(), result, check)
			}
			if err == nil && check && len(result.Changed()) > 0 {
				return fault.ErrNeedsPerson
			}
			return err
		},
	}
	cmd.Flags().StringVar(&recorded, "baseline", "", "a `file` from darn record, for the pages that tests reach")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if a page is out of date")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the pages and their flows as JSON")
	return cmd
}

func printFlows(out io.Writer, result flows.Result, check bool) error {
	done := map[flows.Status]string{flows.Missing: "wrote", flows.Stale: "updated", flows.Obsolete: "removed"}
	changed, table := result.Changed(), newHealthTable(out)
	for _, page := range changed {
		if check {
			table.row(page.Status, page.File)
		} else {
			table.row(done[page.Status], page.File)
		}
	}
	err := table.Flush()
	if check && len(changed) > 0 {
		fmt.Fprintln(out, "The flows are out of date. Run darn flows, and commit the result.")
	} else {
		fmt.Fprintf(out, "The flows are up to date. Start at %s.\n", flows.IndexFile)
	}
	return err
}
