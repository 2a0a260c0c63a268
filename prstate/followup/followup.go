// Package followup closes the loop once a repair PR or its frontend PR is merged or closed.
package followup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/prstate/branch"
	"github.com/darn-dev/darn/prstate/builds"
	"github.com/darn-dev/darn/prstate/drone"
	"github.com/darn-dev/darn/prstate/event"
	"github.com/darn-dev/darn/prstate/hub"
)

// Options say what to follow up. With neither a PR nor an event that names one, all recent repair PRs are looked at:
// a frontend's events do not reach the test repository, so a scheduled run has to find them.
type Options struct {
	Config    config.Config
	StateDir  string
	PR        string // a repair PR or a frontend PR; a bare number is in the test repository
	EventFile string
	Hub       hub.Options
	Say       func(string) // is told what was done
}

type run struct {
	Options
	client *hub.Client
	remote *branch.Remote
}

// Run does what is due. Repeating it repeats no comment and no pull request.
func Run(ctx context.Context, options Options) (err error) {
	r := run{Options: options}
	r.Hub = r.Hub.WithDefaults()
	if r.PR == "" && r.EventFile != "" {
		file, err := event.Read(r.EventFile)
		if err != nil {
			return err
		}
		r.PR = file.PR()
	}
	if r.client, err = hub.Connect(ctx, r.Hub); err != nil {
		return err
	}
	if r.remote, err = branch.FindRemote(ctx, r.Config.Root, r.client, r.Hub.Getenv); err != nil {
		return err
	}
	if r.PR == "" {
		return r.sweep(ctx)
	}
	ref, err := r.client.Host.ParseRef(r.PR, r.remote.Repo.String())
	if err != nil {
		return err
	}
	pull, err := r.client.Pull(ctx, ref)
	if err != nil {
		return hub.BeforeWork(err)
	}
	frontend, isRepair := r.frontendOf(pull)
	switch {
	case isRepair && hub.Merged(pull):
		return r.repairMerged(ctx, frontend)
	case isRepair:
		return r.settle(ctx, frontend)
	}
	if repo, err := hub.ParseRepo(pull.GetBase().GetRepo().GetFullName()); err == nil {
		ref.Repo = repo
	}
	return r.settle(ctx, ref)
}

// frontendOf reads a repair PR's frontend PR from its branch, which only people with write access can name.
func (r run) frontendOf(pull *github.PullRequest) (hub.Ref, bool) {
	ref, named := branch.PullOf(pull.GetHead().GetRef())
	return ref, named && strings.EqualFold(pull.GetHead().GetRepo().GetFullName(), r.remote.Repo.String()) &&
		(r.Config.Frontend == "" || strings.EqualFold(r.Config.Frontend, ref.Repo.String()))
}

func (r run) repairMerged(ctx context.Context, ref hub.Ref) error {
	pull, err := r.client.Pull(ctx, ref)
	if err != nil {
		return err
	} else if pull.GetState() != "open" {
		return r.settle(ctx, ref)
	}
	failed, err := builds.Find(ctx, r.client, drone.New(r.Hub.Getenv), ref.Repo, pull.GetHead().GetSHA())
	if err != nil {
		return err
	}
	if !failed.Any() {
		r.Say(fmt.Sprintf("%s has no failed build to restart.", ref))
	} else if note := failed.UnreadNote(); note != "" {
		r.Say(note)
	}
	restarted, err := failed.Restart(ctx)
	for _, name := range restarted {
		r.Say(fmt.Sprintf("Restarted %s for %s.", name, ref))
	}
	return err
}

// sweep settles the frontend PR of every open repair PR, and of those among the 100 last closed.
func (r run) sweep(ctx context.Context) error {
	repo := r.remote.Repo
	pulls, _, err := r.client.PullRequests.List(ctx, repo.Owner, repo.Name,
		&github.PullRequestListOptions{State: "closed", Sort: "updated", Direction: "desc", ListOptions: github.ListOptions{PerPage: 100}})
	if err != nil {
		return hub.BeforeWork(r.client.Explain(err, "list the pull requests of %s", repo))
	}
	for pull, err := range r.client.OpenPulls(ctx, repo) {
		if err != nil {
			return err
		}
		pulls = append(pulls, pull)
	}
	var failures []error
	seen := map[hub.Ref]bool{}
	for _, pull := range pulls {
		if ref, isRepair := r.frontendOf(pull); isRepair && !seen[ref] {
			seen[ref], failures = true, append(failures, r.settle(ctx, ref))
		}
	}
	if len(seen) == 0 {
		r.Say(fmt.Sprintf("%s has no repair PR to follow up.", repo))
	}
	return errors.Join(failures...)
}

// settle acts on what has become of a frontend PR.
func (r run) settle(ctx context.Context, ref hub.Ref) error {
	repairs, err := r.client.PullsFrom(ctx, r.remote.Repo, branch.ForPull(ref))
	if err != nil {
		return err
	} else if len(repairs) == 0 {
		r.Say(fmt.Sprintf("%s is not a repair PR and has none, so there is nothing to do.", ref))
		return nil
	}
	pull, err := r.client.Pull(ctx, ref)
	if err != nil {
		return err
	}
	// A bridge's marker has the name as GitHub spells it, and a branch has it in lower case.
	if repo, err := hub.ParseRepo(pull.GetBase().GetRepo().GetFullName()); err == nil {
		ref.Repo = repo
	}
	if pull.GetState() == "open" {
		r.Say(fmt.Sprintf("%s is still open, so there is nothing to do.", ref))
		return nil
	}
	if err := r.tellRepairs(ctx, ref, hub.Merged(pull), repairs); err != nil {
		return err
	}
	if hub.Merged(pull) && slices.ContainsFunc(repairs, hub.Merged) {
		return r.unbridge(ctx, ref)
	}
	return nil
}

// tellRepairs comments where someone has to act. darn neither closes nor merges a pull request.
func (r run) tellRepairs(ctx context.Context, ref hub.Ref, merged bool, repairs []*github.PullRequest) error {
	for _, repair := range repairs {
		var text string
		switch open := repair.GetState() == "open"; {
		case merged && open:
			text = fmt.Sprintf("%s has been merged, so the suite needs this repair now.", ref)
		case !merged && open:
			text = fmt.Sprintf("%s was closed without being merged, so this repair is no longer needed. Close it, unless that PR comes back.", ref)
		case !merged && hub.Merged(repair):
			text = fmt.Sprintf("%s was closed without being merged, but this repair for it was merged. Revert it, unless that PR comes back.", ref)
		default:
			continue
		}
		link, err := r.client.UpsertComment(ctx, hub.Ref{Repo: r.remote.Repo, Number: repair.GetNumber()}, "followup", text)
		if err != nil {
			return err
		}
		r.Say(text + " " + link)
	}
	return nil
}
