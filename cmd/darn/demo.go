package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/chromium"
	"github.com/darn-dev/darn/internal/demo"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

type demoFlags struct {
	console     consoleFlags
	auto, model bool
	keep        string
}

func newDemoCommand() *cobra.Command {
	flags := &demoFlags{}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try darn on a small shop whose redesign breaks its tests",
		Long: "Serve a shop before and after a redesign, open the redesign as a pull request on a local stand-in for GitHub,\n" +
			"and triage it: in the console on a terminal, and otherwise headless. It needs Node.js and git, and no key or account.\n" +
			"The first run installs Playwright into darn's cache. Your repositories, tokens and saved runs are not touched.",
		Example: "  darn demo\n  darn demo --auto --keep /tmp/darn-demo",
		Args:    takesNoArguments,
		RunE:    func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	cmd.Flags().BoolVar(&flags.auto, "auto", false, "run without the console, as when there is no terminal")
	cmd.Flags().BoolVar(&flags.model, "model", false, "also ask the model that your key and variables name")
	cmd.Flags().StringVar(&flags.keep, "keep", "", "work in this new `folder`, and leave the suite and the evidence there")
	cmd.Flags().StringVar(&flags.console.theme, "theme", "", "the console's `theme`, as for darn itself")
	return cmd
}

func (f *demoFlags) run(cmd *cobra.Command) (err error) {
	ctx, say := cmd.Context(), sayTo(cmd.ErrOrStderr())
	dir, err := f.folder()
	if err != nil {
		return err
	}
	if f.keep == "" {
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	}
	shop, err := demo.Start(ctx, filepath.Join(dir, "suite"), say)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()
	github, err := shop.Host(ctx, filepath.Join(dir, "github"))
	if err != nil {
		return err
	}
	defer github.Close()
	if err := enterDemo(shop, github, filepath.Join(dir, "state")); err != nil {
		return err
	}

	run := &runFlags{dir: shop.Dir, noModel: !f.model}
	run.intake.PR = github.Pull
	say(fmt.Sprintf("%s redesigns a sock shop, and its smoke tests have failed. GitHub is a stand-in on this machine.", github.Pull))
	if !f.model {
		say("No model is asked. To ask yours, set OPENAI_API_KEY and pass --model.")
	}
	if f.auto || !onTerminal() {
		err = f.unattended(ctx, run, cmd)
	} else {
		err = runConsole(cmd, run, &f.console)
	}
	// The regression is planted, so finding it is the demo's success.
	if err != nil && !errors.Is(err, fault.ErrNeedsPerson) {
		return err
	}
	showPublished(sayTo(cmd.OutOrStdout()), github)
	if f.keep == "" {
		say("The demo's servers and files are gone now. To keep its suite and evidence, pass --keep FOLDER.")
	}
	return nil
}

func (f *demoFlags) folder() (string, error) {
	if f.keep == "" {
		return os.MkdirTemp("", "darn-demo-")
	}
	if entries, _ := os.ReadDir(f.keep); len(entries) > 0 {
		return "", fault.Input("%s is not empty\nGive --keep a folder of its own", f.keep)
	}
	if err := os.MkdirAll(f.keep, 0o700); err != nil {
		return "", fault.Input("%w\nGive --keep a folder that you can write to", err)
	}
	return filepath.Abs(f.keep)
}

func (f *demoFlags) unattended(ctx context.Context, run *runFlags, cmd *cobra.Command) error {
	w, err := run.wire(ctx, false)
	if err != nil {
		return err
	}
	summary, err := triageUnattended(ctx, w, cmd.ErrOrStderr())
	if err == nil && f.keep != "" && summary.EvidencePage != "" {
		sayTo(cmd.ErrOrStderr())("Evidence: " + summary.EvidencePage)
	}
	return err
}

var (
	// usersOwn matches the variables that would lead darn, git or Playwright to the user's own work.
	usersOwn = regexp.MustCompile(`^(DARN|GH|GITHUB|GIT|DRONE|PLAYWRIGHT)_`)
	ofTaste  = regexp.MustCompile(`^(DARN_(THEME|EDITOR|MODEL)|GIT_EDITOR|GIT_EXEC_PATH)$`)
)

// enterDemo points this process, and all that it starts, at the demo alone.
func enterDemo(shop *demo.Demo, github *demo.Hosted, state string) (err error) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); usersOwn.MatchString(name) && !ofTaste.MatchString(name) {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	env := map[string]string{
		chromium.Variable: shop.Chromium, "XDG_STATE_HOME": state, "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"no_proxy": strings.Trim(os.Getenv("NO_PROXY")+","+os.Getenv("no_proxy")+",127.0.0.1", ","),
	}
	maps.Copy(env, github.Env())
	for name, value := range env {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// hiddenMarker matches what darn leaves in a text to find it again, which GitHub does not show.
var hiddenMarker = regexp.MustCompile(`(?m)^<!--.*-->\n*`)

// showPublished prints what the stand-in now holds, as Markdown.
func showPublished(say func(string), github *demo.Hosted) {
	show := func(heading, text string) {
		say(fmt.Sprintf("\n=== %s ===\n\n%s\n", heading, strings.TrimSpace(hiddenMarker.ReplaceAllString(plain.Text(text), ""))))
	}
	for _, pull := range github.Suite.Issues() {
		kind := "PR"
		if pull.Draft {
			kind = "Draft PR"
		}
		show(fmt.Sprintf("%s %s#%d", kind, demo.SuiteRepo, pull.Number), "# "+pull.Title+"\n\n"+pull.Body)
	}
	for _, comment := range github.Frontend.Issues()[0].Comments {
		show("Comment on "+github.Pull, comment.Body)
	}
}
