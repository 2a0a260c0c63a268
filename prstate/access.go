package prstate

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/prstate/branch"
	"github.com/darn-dev/darn/prstate/builds"
	"github.com/darn-dev/darn/prstate/hub"
)

// Access is the finding on one permission.
type Access struct {
	Repo     string
	Need     hub.Need
	Optional bool  // a repair run works without it
	Err      error // with the remedy; nil if nothing speaks against it
	Certain  bool  // if not, GitHub does not say whether this kind of token may write, and only reading was tried
}

// CheckAccess tries darn's credentials on the test repository and on the frontend, without writing to either.
// source names where they came from. An error means that there is no token, or no test repository.
func CheckAccess(ctx context.Context, settings config.Config, options hub.Options) (source string, found []Access, err error) {
	client, err := hub.Connect(ctx, options)
	if err != nil {
		return "", nil, err
	}
	remote, err := branch.FindRemote(ctx, settings.Root, client, options.WithDefaults().Getenv)
	if err != nil {
		return client.Source, nil, err
	}
	found = []Access{{Repo: remote.Repo.String(), Need: hub.Need{Name: "contents", Write: true, For: "push the repair branch"}, Err: remote.CheckPush(ctx), Certain: true}}
	check := func(repo hub.Repo, optional bool, name string, write bool, purpose string) {
		access := Access{Repo: repo.String(), Need: hub.Need{Name: name, Write: write, For: purpose}, Optional: optional}
		access.Certain, access.Err = client.Has(ctx, repo, access.Need)
		found = append(found, access)
	}
	check(remote.Repo, false, "pull_requests", true, "open the repair PR")
	check(remote.Repo, true, "issues", true, "keep the nightly issue, and file bugs")
	check(remote.Repo, true, "actions", false, "fetch the recorded baseline")
	if settings.Frontend == "" {
		return client.Source, found, nil
	}
	frontend, err := hub.ParseRepo(settings.Frontend)
	if err != nil {
		return client.Source, found, err
	}
	check(frontend, false, "pull_requests", true, "read the PR and comment on it")
	check(frontend, false, "contents", false, "read the PR's diff")
	check(frontend, true, "actions", true, "read failed runs, and restart them")
	check(frontend, true, "statuses", false, "find failed Drone builds")
	check(frontend, true, "deployments", false, "learn which commit is deployed")
	return client.Source, found, nil
}

// FailingPull is an open frontend PR with failed checks. Its text is plain, and on one line.
type FailingPull struct {
	Ref                string // owner/repo#123, as Options.PR takes it
	Title, Author, URL string
	Checks             []string
}

// FailingPulls returns those of the frontend's 50 most recently updated open PRs whose head has failed checks.
func FailingPulls(ctx context.Context, settings config.Config, options hub.Options) ([]FailingPull, error) {
	const lookAt, atOnce = 50, 6
	if settings.Frontend == "" {
		return nil, fault.Input("no frontend repository is configured\nSet frontend in darn.yaml, or name a pull request")
	}
	repo, err := hub.ParseRepo(settings.Frontend)
	if err != nil {
		return nil, err
	}
	client, err := hub.Connect(ctx, options)
	if err != nil {
		return nil, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	pulls, n := make([]FailingPull, lookAt), 0
	for pull, err := range client.OpenPulls(ctx, repo) {
		if err != nil {
			group.Go(func() error { return err })
			break
		}
		found := &pulls[n]
		*found = FailingPull{
			Ref: hub.Ref{Repo: repo, Number: pull.GetNumber()}.String(), Title: plain.Line(pull.GetTitle()),
			Author: plain.Line(pull.GetUser().GetLogin()), URL: plain.Line(pull.GetHTMLURL()),
		}
		group.Go(func() (err error) {
			found.Checks, err = builds.Names(groupCtx, client, repo, pull.GetHead().GetSHA())
			return err
		})
		if n++; n == lookAt {
			break
		}
	}
	if err := group.Wait(); err != nil {
		return nil, hub.BeforeWork(err)
	}
	return slices.DeleteFunc(pulls, func(p FailingPull) bool { return len(p.Checks) == 0 }), nil
}
