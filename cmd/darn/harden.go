package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/harden"
	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/rig"
)

// runHarden is darn quality --harden. Its JSON is quality's, with the result under "hardened".
func runHarden(cmd *cobra.Command, flags *rigFlags, quality health.Quality, asJSON bool) error {
	options, err := flags.options(cmd)
	if err != nil {
		return err
	}
	var result harden.Result
	err = flags.withRig(cmd.Context(), options, func(r *rig.Rig, queue approvals.Queue) (err error) {
		result, err = harden.Run(cmd.Context(), r, queue, quality.Brittle)
		return err
	})
	if err != nil {
		return err
	}
	if asJSON {
		return printHealthJSON(cmd.OutOrStdout(), struct {
			health.Quality
			Hardened harden.Result `json:"hardened"`
		}{quality, result})
	}
	say := sayTo(cmd.OutOrStdout())
	for _, a := range result.Queued {
		printApproval(say, a, false)
	}
	for _, left := range result.Left {
		say("Left as it is: " + plain.Line(left.Site.String()+" "+left.Locator) + "\n    " + plain.Line(left.Reason) + "\n")
	}
	say(fmt.Sprintf("Brittle locators: %d queued with a sturdier one, %d left.", len(result.Queued), len(result.Left)))
	if len(result.Queued) > 0 {
		say("No file has changed. Next: darn approvals accept ID, or --all.")
	}
	return nil
}
