package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/setup"
)

func newInitCommand() *cobra.Command {
	var answers setup.Answers
	var env config.Environment
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write darn.yaml and the suite's conventions",
		Long: "Read the repository, ask for what it does not show, and write darn.yaml and TEST-CONVENTIONS.md.\n" +
			"A rerun adds what is new, and keeps what people wrote.",
		Example: "  darn init\n" +
			"  darn init --yes --frontend acme/shop --env qa --url 'https://pr-{pr}.qa.example.com' --label deploy-qa",
		Args: takesNoArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if env != (config.Environment{}) {
				if env.URL == "" {
					return fault.Input("an environment needs its address\nPass --url too")
				}
				env.Name = cmp.Or(env.Name, "qa")
				answers.Environments = []config.Environment{env}
			}
			dir, dialog, err := startDialog(cmd)
			if err != nil {
				return err
			}
			return setup.Init(cmd.Context(), dir, answers, dialog)
		},
	}
	cmd.PersistentFlags().BoolP("yes", "y", false, "ask nothing, and take the defaults")
	flags := cmd.Flags()
	flags.StringVar(&answers.Frontend, "frontend", "", "the frontend repository, as `owner/repo`")
	flags.StringVar(&env.Name, "env", "", "the `name` of an environment to add (default qa)")
	flags.StringVar(&env.URL, "url", "", "its `URL`, which may hold {pr}")
	flags.StringVar(&env.BaselineURL, "baseline-url", "", "the `URL` of a deployment on which the suite is green")
	flags.StringVar(&env.Label, "label", "", "the `label` that deploys a frontend PR there")
	cmd.AddCommand(newInitCICommand())
	return cmd
}

func newInitCICommand() *cobra.Command {
	options := setup.CIOptions{Version: version()}
	cmd := &cobra.Command{
		Use:   "ci",
		Short: "Write the workflows that run darn",
		Long: "Write the repair, follow-up and nightly workflows to .github/workflows, and the frontend's steps for Actions\n" +
			"and Drone to .github/darn. A rerun updates those that nobody has edited.",
		Example: "  darn init ci\n  darn init ci --yes --only nightly --env main --shards 4",
		Args:    takesNoArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, dialog, err := startDialog(cmd)
			if err != nil {
				return err
			}
			return setup.InitCI(cmd.Context(), dir, options, dialog)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Only, "only", "", "write one `part`: repair or nightly")
	flags.StringVar(&options.Environment, "env", "", "the `name` of the environment that runs the frontend's main branch")
	flags.StringVar(&options.Repository, "repo", "", "this repository, as `owner/repo` (default the origin remote)")
	flags.IntVar(&options.Shards, "shards", 1, "machines for the nightly tests")
	flags.IntVar(&options.RepairShards, "repair-shards", 1, "machines for one repair")
	return cmd
}

func startDialog(cmd *cobra.Command) (dir string, dialog *setup.Dialog, err error) {
	yes, err := cmd.Flags().GetBool("yes")
	if err != nil {
		return "", nil, err
	}
	switch {
	case yes:
		dialog = setup.NewDialog(nil, cmd.OutOrStdout())
	case term.IsTerminal(int(os.Stdin.Fd())):
		dialog = setup.NewDialog(os.Stdin, cmd.OutOrStdout())
	default:
		return "", nil, fault.Input("%[1]s asks questions, and there is no terminal\nPass --yes for the defaults; %[1]s --help lists the flags that change them", cmd.CommandPath())
	}
	dir, err = os.Getwd()
	return dir, dialog, err
}

func takesNoArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fault.Input("%[1]s does not take %[2]q\nSee %[1]s --help", cmd.CommandPath(), args[0])
	}
	return nil
}
