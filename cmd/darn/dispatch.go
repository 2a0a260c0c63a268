package main

import (
	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/prstate/event"
)

func newDispatchCommand() *cobra.Command {
	var dispatch event.Dispatch
	cmd := &cobra.Command{
		Use:   "dispatch",
		Short: "Tell the test repository about a frontend build's failed smoke tests",
		Long: "Run this in the frontend's Drone or Actions build, after its smoke tests. It sends the event " + event.SmokeFailed + ",\n" +
			"which starts the repair workflow. With no report, no failure or no deployment label it says so, and sends nothing.",
		Example: "  darn dispatch --report playwright-report --repo acme/tests",
		Args:    takesNoArguments,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if dispatch.Config, err = config.Load("."); err != nil {
				return err
			}
			dispatch.Hub.Progress = sayTo(cmd.ErrOrStderr())
			said, err := dispatch.Send(cmd.Context())
			if err == nil {
				sayTo(cmd.OutOrStdout())(said)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&dispatch.Reports, "report", nil, "the `path` of the test report (repeatable; by default the usual places)")
	flags.StringVar(&dispatch.Repo, "repo", "", "the test repository, as `owner/repo` (by default this clone's origin)")
	flags.StringVar(&dispatch.Suite, "suite", "", "the `folder` of that repository that holds darn.yaml (by default the one nearest to the top)")
	flags.StringVar(&dispatch.Env, "env", "", "the environment's `name` (by default the one whose label the PR carries)")
	return cmd
}
