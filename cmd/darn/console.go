package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/prstate"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/themes"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/analyze"
	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/health/routes"
	"github.com/darn-dev/darn/tui"
	"github.com/darn-dev/darn/tui/boards"
	"github.com/darn-dev/darn/tui/pair"
)

// consoleFlags are the flags that only the console has. The zero value is its default.
type consoleFlags struct {
	theme          string
	apps, sitemaps []string
}

func (c *consoleFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&c.theme, "theme", "", "the console's `theme`: auto, dark, light, contrast, contrast-light, none, or a file")
	flags.StringArrayVar(&c.apps, "app", nil, "the `folder` of the frontend's source, for the console's Gaps view (repeatable)")
	flags.StringArrayVar(&c.sitemaps, "sitemap", nil, "a sitemap `file`, for the console's Gaps view (repeatable)")
}

func onTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("TERM") != "dumb"
}

func (c *consoleFlags) viewer() (tui.Viewer, error) {
	theme, err := themes.Load(cmp.Or(c.theme, os.Getenv("DARN_THEME")))
	if err == nil && !onTerminal() {
		err = fault.Input("the console needs a terminal\nRun darn --auto, which triages without one")
	}
	return tui.Viewer{In: os.Stdin, Out: os.Stdout, Env: os.Environ(), Theme: theme}, err
}

func runConsole(cmd *cobra.Command, flags *runFlags, console *consoleFlags) error {
	viewer, err := console.viewer()
	if err != nil {
		return err
	}
	return console.attend(cmd, flags, viewer, nil)
}

// attend runs a session for as long as the console is open. server is nil unless guests may join.
func (c *consoleFlags) attend(cmd *cobra.Command, flags *runFlags, viewer tui.Viewer, server *pair.Server) error {
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	if chosen, err := flags.pick(ctx, viewer); !chosen {
		return err
	}
	w, err := flags.wire(ctx, true)
	if err != nil {
		return err
	}
	options := tui.Options{Engine: w.Session, Host: w.Session, Author: personName(ctx, w.config.Root), Boards: c.boards(ctx, flags, w)}
	var work sync.WaitGroup
	var runErr, serveErr error
	work.Go(func() { runErr = w.Run(ctx) })
	if server != nil {
		options.Room = server.Room
		work.Go(func() { serveErr = server.Serve(w.Session) })
	}
	err = tui.Run(ctx, viewer, options)

	last := w.State() // stopping changes the phase
	if server != nil {
		server.Close()
	}
	stop()
	work.Wait()
	if err = errors.Join(err, runErr, serveErr, w.Close()); err != nil {
		return err
	}
	return farewell(cmd, w, last, flags)
}

// farewell leaves the result on the screen that the console gives back. Quitting half-way is no error.
func farewell(cmd *cobra.Command, w *wired, last triage.State, flags *runFlags) error {
	say := sayTo(cmd.ErrOrStderr())
	if last.Phase != triage.Published {
		if len(last.Proposals)+len(last.Tests) > 0 && flags.dir == "" { // the demo names its own folder, and starts afresh each time
			say("No repair is applied yet, and your decisions are saved. Run the same command to resume.")
		}
		return nil
	}
	if flags.dryRun {
		_, _ = io.WriteString(cmd.OutOrStdout(), plain.Text(w.Patch()))
	}
	summary := w.Summary()
	printSummary(say, summary, last.Links)
	if len(summary.Regressions)+len(summary.NeedsReview) > 0 {
		return fault.ErrNeedsPerson
	}
	return nil
}

// pick asks for a pull request, unless the command line already says what to triage.
func (f *runFlags) pick(ctx context.Context, viewer tui.Viewer) (chosen bool, err error) {
	given := f.intake
	if cmp.Or(given.PR, given.EventFile, given.URL, given.DiffFile, f.dir) != "" || given.Issue+len(given.Specs)+len(given.Reports)+len(f.playwrightArgs) > 0 {
		return true, nil
	}
	settings, err := f.settings()
	if err != nil {
		return false, err
	}
	f.intake.PR, chosen, err = tui.Pick(ctx, viewer, func(ctx context.Context) (offers []tui.PullRequest, err error) {
		pulls, err := prstate.FailingPulls(ctx, settings, hub.Options{})
		for _, pull := range pulls {
			offers = append(offers, tui.PullRequest{Ref: pull.Ref, Title: pull.Title, Author: pull.Author, URL: pull.URL, Failing: pull.Checks})
		}
		return offers, err
	})
	return chosen, err
}

// personName is the name that the host's decisions carry.
func personName(ctx context.Context, dir string) string {
	git := exec.CommandContext(ctx, "git", "config", "user.name")
	git.Dir, git.Env = dir, secret.ChildEnv(nil)
	name, _ := git.Output() // not set, or no git
	return plain.Line(cmp.Or(strings.TrimSpace(string(name)), os.Getenv("USER"), "the host"))
}

func (c *consoleFlags) boards(ctx context.Context, flags *runFlags, w *wired) []tui.Board {
	views := sync.OnceValue(func() analyze.Views {
		return analyze.Views{Store: w.store, Suite: analyze.SuiteName(ctx, w.config.Root)}
	})
	history := boards.History{Views: views, Settle: func(ctx context.Context, id string, accept bool) (string, error) {
		return w.settleQueued(ctx, views().Suite, id, accept)
	}}
	suite := boards.Health{
		Suite:  func() (*health.Suite, error) { return enrichedSuite(w.config.Root, flags.intake.Baseline) },
		Routes: func() ([]routes.Route, error) { return knownRoutes(c.apps, c.sitemaps) },
	}
	return append(history.Boards(), suite.Boards()...)
}
