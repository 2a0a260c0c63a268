package hub

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/plain"
)

// Pull reads a pull request.
func (c *Client) Pull(ctx context.Context, ref Ref) (*github.PullRequest, error) {
	pull, _, err := c.PullRequests.Get(ctx, ref.Owner, ref.Name, ref.Number)
	return pull, c.Explain(err, "read %s", ref)
}

// OpenPulls walks a repository's open pull requests, the last updated first.
func (c *Client) OpenPulls(ctx context.Context, repo Repo) iter.Seq2[*github.PullRequest, error] {
	return All(func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		pulls, response, err := c.PullRequests.List(ctx, repo.Owner, repo.Name,
			&github.PullRequestListOptions{State: "open", Sort: "updated", Direction: "desc", ListOptions: page})
		return pulls, response, c.Explain(err, "list the pull requests of %s", repo)
	})
}

// Merged reads merged_at, as lists leave the merged field out.
func Merged(pull *github.PullRequest) bool { return pull.MergedAt != nil }

// HasLabel reports whether a pull request carries label, in any case.
func HasLabel(pull *github.PullRequest, label string) bool {
	return slices.ContainsFunc(pull.Labels, func(l *github.Label) bool { return strings.EqualFold(l.GetName(), label) })
}

// Diff returns a pull request's unified diff. One that is too large for a single call is put together from its
// files, without those for which GitHub has no patch.
func (c *Client) Diff(ctx context.Context, ref Ref) ([]byte, error) {
	whole, _, err := c.PullRequests.GetRaw(ctx, ref.Owner, ref.Name, ref.Number, github.RawOptions{Type: github.Diff})
	if status := Status(err); status != http.StatusNotAcceptable && status != http.StatusUnprocessableEntity && status < 500 {
		return []byte(whole), c.Explain(err, "read the diff of %s", ref)
	}
	var diff bytes.Buffer
	for file, err := range All(func(page github.ListOptions) ([]*github.CommitFile, *github.Response, error) {
		return c.PullRequests.ListFiles(ctx, ref.Owner, ref.Name, ref.Number, &page)
	}) {
		if err != nil {
			return nil, c.Explain(err, "list the files of %s", ref)
		}
		if file.GetPatch() == "" {
			continue
		}
		before, after := "a/"+plain.Line(cmp.Or(file.GetPreviousFilename(), file.GetFilename())), "b/"+plain.Line(file.GetFilename())
		fmt.Fprintf(&diff, "diff --git %s %s\n", before, after)
		switch file.GetStatus() {
		case "added":
			diff.WriteString("new file mode 100644\n")
			before = "/dev/null"
		case "removed":
			diff.WriteString("deleted file mode 100644\n")
			after = "/dev/null"
		case "renamed":
			fmt.Fprintf(&diff, "rename from %s\nrename to %s\n", before[2:], after[2:])
		}
		fmt.Fprintf(&diff, "--- %s\n+++ %s\n%s\n", before, after, strings.TrimSuffix(file.GetPatch(), "\n"))
	}
	return diff.Bytes(), nil
}

// PullsFrom returns every pull request that was ever opened from a branch of repo, oldest first.
func (c *Client) PullsFrom(ctx context.Context, repo Repo, branch string) ([]*github.PullRequest, error) {
	pulls, err := Collect(func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		return c.PullRequests.List(ctx, repo.Owner, repo.Name,
			&github.PullRequestListOptions{State: "all", Head: repo.Owner + ":" + branch, ListOptions: page})
	})
	pulls = slices.DeleteFunc(pulls, func(p *github.PullRequest) bool { return p.GetHead().GetRef() != branch })
	slices.SortFunc(pulls, func(a, b *github.PullRequest) int { return a.GetNumber() - b.GetNumber() })
	return pulls, c.Explain(err, "list the pull requests of %s", repo)
}

// Open picks the open one of a branch's pull requests, or nil.
func Open(pulls []*github.PullRequest) *github.PullRequest {
	if i := slices.IndexFunc(pulls, func(p *github.PullRequest) bool { return p.GetState() == "open" }); i >= 0 {
		return pulls[i]
	}
	return nil
}

// Draft is a pull request that darn keeps up to date.
type Draft struct {
	Branch, Base string
	Title, Body  string
	Retitle      bool // otherwise an open pull request keeps its title, which a person may have changed
}

// UpsertPull updates the branch's open pull request, or opens a draft.
func (c *Client) UpsertPull(ctx context.Context, repo Repo, draft Draft) (*github.PullRequest, error) {
	pulls, err := c.PullsFrom(ctx, repo, draft.Branch)
	if err != nil {
		return nil, err
	}
	open := Open(pulls)
	if open == nil {
		return c.openPull(ctx, repo, draft)
	}
	change := &github.PullRequest{Body: new(splice(open.GetBody(), draft.Body))}
	if draft.Retitle && title(draft.Title) != open.GetTitle() {
		change.Title = new(title(draft.Title))
	} else if change.GetBody() == open.GetBody() {
		return open, nil
	}
	_, _, err = c.PullRequests.Edit(ctx, repo.Owner, repo.Name, open.GetNumber(), change)
	return open, c.Explain(err, "update %s", Ref{repo, open.GetNumber()})
}

func (c *Client) openPull(ctx context.Context, repo Repo, draft Draft) (*github.PullRequest, error) {
	request := &github.NewPullRequest{
		Title: new(title(draft.Title)), Body: new(splice("", draft.Body)), Head: &draft.Branch, Base: &draft.Base, Draft: new(true),
	}
	pull, _, err := c.PullRequests.Create(ctx, repo.Owner, repo.Name, request)
	if strings.Contains(strings.ToLower(said(err)), "draft pull requests are not supported") {
		request.Draft, request.Title = new(false), new(title("[Draft] "+draft.Title))
		pull, _, err = c.PullRequests.Create(ctx, repo.Owner, repo.Name, request)
	}
	if strings.Contains(said(err), "already exists") {
		if pulls, listErr := c.PullsFrom(ctx, repo, draft.Branch); listErr == nil && Open(pulls) != nil {
			return Open(pulls), nil
		}
	}
	return pull, c.Explain(err, "open a pull request in %s", repo)
}

// splice replaces darn's part of a description, and keeps what people wrote around it.
func splice(current, ours string) string {
	begin, end := Marker("begin"), Marker("end")
	before, rest, found := strings.Cut(current, begin)
	_, after, closed := strings.Cut(rest, "\n"+end)
	if !closed {
		after = ""
	}
	if !found && before != "" {
		before += "\n\n"
	}
	ours = strings.ReplaceAll(strings.TrimSpace(ours), "\n"+end, "\n "+end)
	ours = plain.Clip(ours, MaxBody-len(before+begin+end+after)-3)
	return before + begin + "\n" + ours + "\n\n" + end + after
}
