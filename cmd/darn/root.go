package main

import (
	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/fault"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "darn [PR] [flags] [-- playwright args]",
		Short:         "Mend a Playwright suite without hiding a bug",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fault.Input("%w\nSee %s --help", err, cmd.CommandPath())
	})
	root.Version = version()
	root.AddCommand(newInitCommand())
	root.AddCommand(newDoctorCommand())
	root.AddCommand(newFailuresCommand(), newDispatchCommand(), newNightlyCommand(), newFollowupCommand())
	root.AddCommand(newAnalyzeCommand())
	root.AddCommand(newGapsCommand())
	root.AddCommand(newQualityCommand())
	root.AddCommand(newFlowsCommand())
	return root
}
