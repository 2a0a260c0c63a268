package main

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/setup/doctor"
)

func newDoctorCommand() *cobra.Command {
	var pr int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to mend it",
		Long: "Check Node, Playwright, the browser, each environment, the GitHub permissions and the model, and name\n" +
			"origins that are hard-coded in tests. It runs no test, and exits with 3 if a check fails.",
		Example: "  darn doctor\n  darn doctor --pr 123",
		Args:    takesNoArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if pr < 0 {
				return fault.Input("--pr cannot be %d\nGive the number of a frontend pull request", pr)
			}
			var findings []doctor.Finding
			err := doctor.Examine(cmd.Context(), ".", pr, func(f doctor.Finding) {
				if findings = append(findings, f); !asJSON {
					f.Print(cmd.OutOrStdout())
				}
			})
			if asJSON && findings != nil {
				err = errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(findings))
			}
			return err
		},
	}
	cmd.Flags().IntVar(&pr, "pr", 0, "a deployed frontend PR's `number`, for URLs that hold {pr}")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}
