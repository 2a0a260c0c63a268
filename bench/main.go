// Bench measures darn from the outside: it runs the binary on the cases, and judges its edits with plain Playwright.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/npmcache"
)

// errFaults ends a benchmark that ran to its end and has printed what darn did wrong.
var errFaults = errors.New("the benchmark found faults")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := newRootCommand().ExecuteContext(ctx)
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "bench:", err)
	if errors.Is(err, errFaults) {
		os.Exit(1)
	}
	os.Exit(2)
}

// everything is what runs when no benchmark is named.
var everything = [][]string{
	{"cases", "--evidence=full"}, {"cases", "--evidence=diff"}, {"cases", "--evidence=none"},
	{"baits", "--evidence=full"}, {"baits", "--evidence=diff"}, {"baits", "--evidence=none"},
	{"mutations"}, {"speed"}, {"page"}, {"scale"}, {"repeat"}, {"model"},
}

func newRootCommand() *cobra.Command {
	b := &bench{out: os.Stdout}
	root := &cobra.Command{
		Use:           "bench",
		Short:         "Measure darn. With no command, run every benchmark, which takes hours",
		Example:       "  go run ./bench cases --case quill -vv\n  go run ./bench cases --healer reference",
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          func(root *cobra.Command, _ []string) error { return b.runEverything(root) },
	}
	root.CompletionOptions.DisableDefaultCmd = true
	flags := root.PersistentFlags()
	flags.StringVar(&b.healer, "healer", "bin/darn", "path of darn; 'reference' or 'none' check the cases themselves")
	flags.StringVar(&b.casesDir, "cases-dir", "bench/cases", "the folder of cases")
	flags.StringArrayVar(&b.caseNames, "case", nil, "a case's name; repeatable (default all)")
	flags.StringVar(&b.playwright, "playwright", npmcache.PlaywrightCurrent, "the version of @playwright/test")
	flags.DurationVar(&b.limit, "limit", 30*time.Minute, "the most that one run of darn may take")
	flags.CountVarP(&b.verbose, "verbose", "v", "once: each miss; twice: the diff too; three times: darn's output too")
	root.AddCommand(newCasesCommand(b), newSpeedCommand(b), newScaleCommand(b), newRepeatCommand(b), newModelCommand(b))
	root.AddCommand(newRecordCommand(b), newMutationsCommand(b), newPageCommand(b), newBaitsCommand(b))
	return root
}

func (b *bench) runEverything(root *cobra.Command) error {
	var verdict error
	for _, args := range everything {
		command, flags, err := root.Find(args)
		if err != nil {
			return err
		}
		if err := command.ParseFlags(flags); err != nil {
			return err
		}
		b.printf("\n== %s: %s", args, command.Short)
		command.SetContext(root.Context())
		if err := command.RunE(command, nil); errors.Is(err, errFaults) {
			verdict = err
		} else if err != nil {
			return err
		}
	}
	return verdict
}
