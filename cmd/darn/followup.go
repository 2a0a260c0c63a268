package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/setup/survey"
	"github.com/darn-dev/darn/prstate/followup"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/triage/store"
)

func newFollowupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "followup [PR]",
		Short: "Act on a repair PR or a frontend PR that was merged or closed",
		Long: "When a repair PR has merged, restart the frontend PR's failed builds. When a frontend PR has merged, propose\n" +
			"removing its bridges. When one was abandoned, say so on its repair PR.\n" +
			"With no PR, take it from $GITHUB_EVENT_PATH. If that names none, look at every recent repair PR.",
		Example: "  darn followup\n  darn followup acme/shop#123",
		Args:    takesOnePullRequest,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options := followup.Options{
				PR: strings.Join(args, ""), EventFile: os.Getenv("GITHUB_EVENT_PATH"),
				Hub: hub.Options{Progress: sayTo(cmd.ErrOrStderr())}, Say: sayTo(cmd.OutOrStdout()),
			}
			if options.Config, err = config.Load("."); err != nil {
				return err
			}
			if options.Config, err = survey.WithGates(options.Config); err != nil {
				return err
			}
			if options.StateDir, err = store.StateDir(); err != nil {
				return err
			}
			return followup.Run(cmd.Context(), options)
		},
	}
}
