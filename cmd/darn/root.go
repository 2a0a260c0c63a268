package main

import (
	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/fault"
)

func newRootCommand() *cobra.Command {
	flags := &runFlags{}
	console := &consoleFlags{}
	var auto bool
	var summaryFile, shard string
	root := &cobra.Command{
		Use:           "darn [PR] [flags] [-- playwright args]",
		Short:         "Mend a Playwright suite without hiding a bug",
		SilenceUsage:  true,
		SilenceErrors: true,
		Long: "darn runs failing Playwright tests on a live deployment, tells selector rot from real regressions,\n" +
			"rewrites the rotten locators and proves the edits. PR is a URL or owner/repo#123.\n\n" +
			"Exit codes: 0 nothing needs a person; 1 a regression or a review does; 2 bad usage or input;\n" +
			"3 environment failure; 4 darn could not finish.",
		Example: "  darn acme/shop#123\n  darn --auto acme/shop#123\n" +
			"  darn --auto --no-publish --url https://pr-12.qa.example.com --baseline-url https://qa.example.com",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := flags.takeArgs(cmd, args)
			if err == nil && cmd.Flags().Changed("shard") {
				err = flags.takeShard(shard, auto)
			}
			if auto {
				return runAuto(cmd, flags, summaryFile, err)
			}
			if err != nil {
				return err
			}
			return runConsole(cmd, flags, console)
		},
	}
	flags.register(root.Flags())
	console.register(root.Flags())
	root.Flags().BoolVar(&auto, "auto", false, "run without the console, and accept what is proved")
	root.Flags().StringVar(&summaryFile, "summary", "repair-summary.json", "the `file` to which --auto writes its results")
	root.Flags().StringVar(&shard, "shard", "", "with --auto, triage only the part `i/n` of the tests, and leave the rest to darn merge")
	root.AddCommand(newDemoCommand())
	root.AddCommand(newMergeCommand())
	root.AddCommand(newRecordCommand())
	root.AddCommand(newPairCommand())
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
	root.AddCommand(newApprovalsCommand(), newWriteCommand())
	return root
}
