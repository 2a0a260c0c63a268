package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/prstate/texts"
)

func newRecordCommand() *cobra.Command {
	flags := &runFlags{noModel: true}
	var output string
	cmd := &cobra.Command{
		Use:   "record [flags] [-- playwright args]",
		Short: "Save a green run as a baseline file",
		Long: "Run the suite on a deployment where it is green, and save what each step saw, for --baseline.\n" +
			"Tests that fail are left out, and the command then exits with 1.",
		Example: "  darn record --url https://main.qa.example.com\n  darn --auto --baseline darn-baseline.json.gz --url https://pr-12.qa.example.com",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.takeArgs(cmd, args); err != nil || flags.intake.PR != "" {
				return fault.Input("darn record takes no pull request\nPut Playwright's arguments after --")
			}
			w, err := flags.wire(cmd.Context(), false)
			if err != nil {
				return err
			}
			showProgress(w, cmd.ErrOrStderr())
			green, red, err := w.Record(cmd.Context(), output)
			if err := errors.Join(err, w.Close()); err != nil {
				return err
			}
			say := sayTo(cmd.OutOrStdout())
			say(fmt.Sprintf("Recorded %s in %s. Pass it as --baseline, or name it as an environment's baseline in darn.yaml.", plain.Count(green, "test"), output))
			for _, test := range red {
				say("Left out, as it is not green: " + texts.TestName(test))
			}
			if len(red) > 0 {
				return fault.ErrNeedsPerson
			}
			return nil
		},
	}
	flags.registerTarget(cmd.Flags())
	cmd.Flags().StringVarP(&output, "output", "o", "darn-baseline.json.gz", "the baseline `file` to write")
	return cmd
}
