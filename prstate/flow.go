// Package prstate joins the engine to the pull requests. A Flow turns a frontend PR, an event, an issue or
// plain flags into a job, and turns the finished job into a commit, a draft PR and a comment.
package prstate

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/prstate/branch"
	"github.com/darn-dev/darn/prstate/event"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/prstate/specs"
	"github.com/darn-dev/darn/prstate/texts"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
)

// Options are the flags of a run. With no PR, event or issue the job is local, and needs neither git nor a token.
type Options struct {
	Config   config.Config
	Dir      string // the suite's folder in the user's tree; Config.Root by default
	StateDir string // store.StateDir() by default

	PR        string // a URL, owner/repo#123, or a number in the configured frontend
	EventFile string // a repository_dispatch or workflow_dispatch event; PR and Env beat its fields
	Issue     int
	SHA       string // the frontend commit that has to be the PR's head still

	Env                        string
	URL, BaselineURL, Baseline string // each beats the environment's
	Specs, Reports             []string
	DiffFile                   string

	NoPublish bool // work in Dir itself, and write nothing to GitHub
	Bridge    bool
	// Shards is set for a merge. They have chosen the tests, so the job lists none.
	Shards *Origin

	// Each of these may be nil.
	Redactor *secret.Redactor
	Getenv   func(string) string // for GitHub's, Drone's and Actions' variables
	Sleep    func(context.Context, time.Duration) error
}

// Flow is the intake and the publisher of one run. Close it when the run ends.
type Flow struct {
	options Options
	request event.Request
	named   []specs.Spec
	diff    []byte
	pr      hub.Ref // the frontend PR, if there is one

	// Prepare sets the rest.
	progress func(string)
	client   *hub.Client
	remote   *branch.Remote
	branch   *branch.Branch
	site     target
	writer   texts.Writer
	answerOn hub.Ref // where the comment goes
	answerAs string  // its key
}

var (
	_ triage.Intake    = (*Flow)(nil)
	_ triage.Publisher = (*Flow)(nil)
)

const maxDiffFile = 100 << 20

// New checks the options and reads the files that they name. It does not use the network.
func New(_ context.Context, options Options) (*Flow, error) {
	f := &Flow{options: options, progress: func(string) {}}
	for _, step := range []func() error{f.fillDefaults, f.readRequest, f.readFlags} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *Flow) fillDefaults() (err error) {
	o := &f.options
	defaults := hub.Options{Getenv: o.Getenv, Sleep: o.Sleep}.WithDefaults()
	o.Getenv, o.Sleep = defaults.Getenv, defaults.Sleep
	if o.Redactor == nil {
		o.Redactor = secret.NewRedactor()
	}
	f.writer.Redactor = o.Redactor
	o.Dir, err = filepath.Abs(cmp.Or(o.Dir, o.Config.Root))
	return err
}

func (f *Flow) readRequest() error {
	o := f.options
	if o.EventFile != "" && o.PR == "" {
		file, err := event.Read(o.EventFile)
		if err != nil {
			return err
		}
		if f.request, err = file.Request(o.Config.Frontend); err != nil {
			return err
		}
	}
	f.request.PR, f.request.Environment = cmp.Or(o.PR, f.request.PR), cmp.Or(o.Env, f.request.Environment)
	f.request.SHA = cmp.Or(o.SHA, f.request.SHA)
	switch {
	case o.Issue < 0 || o.Issue > 0 && f.request.PR != "":
		return fault.Input("--issue takes the number of an issue, and no pull request beside it\nPass one or the other")
	case o.Bridge && f.request.PR == "":
		return fault.Input("--bridge marks each locator with the frontend PR that it waits for, and none was given\nName that pull request")
	case f.request.PR == "":
		return nil
	}
	host, err := hub.FindHost(o.Getenv)
	if err == nil {
		f.pr, err = host.ParseRef(f.request.PR, o.Config.Frontend)
	}
	return err
}

func (f *Flow) readFlags() (err error) {
	o := f.options
	for _, address := range []string{o.URL, o.BaselineURL} {
		if _, err := config.ParseURL(address); address != "" && err != nil {
			return err
		}
	}
	if f.named, err = specs.FromFlags(o.Specs, o.Dir); err != nil {
		return err
	}
	if len(f.named) == 0 {
		f.named = f.request.Specs
	}
	if o.DiffFile != "" {
		f.diff, err = event.ReadText(o.DiffFile, "the frontend's diff", maxDiffFile)
	}
	return err
}

func (f *Flow) local() bool { return f.pr.Number == 0 && f.options.Issue == 0 }

// CanPublish reports whether Publish writes anything. If not, the job's folder is the user's own tree.
func (f *Flow) CanPublish() bool { return !f.local() && !f.options.NoPublish }

// Origin is what a prepared job is about. Given back as Options, it lets another machine take up the same job.
type Origin struct {
	PR    string `json:"pr,omitempty"`
	SHA   string `json:"sha,omitempty"`
	Issue int    `json:"issue,omitempty"`
	Env   string `json:"env,omitempty"`
	Site  string `json:"site,omitempty"` // the deployment's host, to compare with and never to visit
}

// Origin is known once Prepare has succeeded.
func (f *Flow) Origin() Origin {
	origin := Origin{SHA: f.writer.Commit, Issue: f.options.Issue, Env: cmp.Or(f.site.Name, f.request.Environment), Site: hostOf(f.site.URL)}
	if f.pr.Number > 0 {
		origin.PR = f.pr.String()
	}
	return origin
}

// Close removes darn's worktree. Edits that were not published stay in the reflog of refs/darn/saved/<branch>.
func (f *Flow) Close() error {
	open := f.branch
	if f.branch = nil; open == nil {
		return nil
	}
	return open.Close()
}

func (f *Flow) stateDir() (string, error) {
	if f.options.StateDir != "" {
		return f.options.StateDir, nil
	}
	return store.StateDir()
}

func (f *Flow) connect(ctx context.Context) (err error) {
	f.client, err = hub.Connect(ctx, hub.Options{Getenv: f.options.Getenv, Sleep: f.options.Sleep, Progress: func(line string) { f.progress(line) }})
	return err
}
