package hub

import (
	"context"
	"net/http"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/plain"
)

// MaxBody is the most bytes that darn posts. GitHub refuses more than 65,536 characters.
const MaxBody = 65000

// Marker is the hidden first line by which a post is found again.
func Marker(key string) string {
	return "<!-- darn:" + strings.NewReplacer("--", "-\u2010", ">", "").Replace(plain.Line(key)) + " -->"
}

func marked(key, body string) string { return plain.Clip(Marker(key)+"\n"+body, MaxBody) }

// CanWrite reports whether a person has write access to repo.
func (c *Client) CanWrite(ctx context.Context, repo Repo, login string) (bool, error) {
	level, _, err := c.Repositories.GetPermissionLevel(ctx, repo.Owner, repo.Name, login)
	if Hidden(err) {
		return false, nil
	}
	return level.GetPermission() == "admin" || level.GetPermission() == "write", c.Explain(err, "look up %s's access to %s", login, repo)
}

// Ours reports whether darn wrote a post, here or under other credentials. Anyone can type a marker, so the
// author has to be an installed App, this token's user, or someone with write access.
func (c *Client) Ours(ctx context.Context, repo Repo, key, body string, author *github.User) (bool, error) {
	if !strings.HasPrefix(body, Marker(key)) {
		return false, nil
	}
	if author.GetType() == "Bot" {
		return true, nil
	}
	me, _, err := c.Users.Get(ctx, "")
	if err != nil && !Hidden(err) {
		return false, c.Explain(err, "look up the token's user")
	}
	if err == nil && me.GetLogin() == author.GetLogin() {
		return true, nil
	}
	return c.CanWrite(ctx, repo, author.GetLogin())
}

// UpsertComment keeps one comment under key on a pull request or an issue, and returns its address.
func (c *Client) UpsertComment(ctx context.Context, on Ref, key, body string) (string, error) {
	comment := &github.IssueComment{Body: new(marked(key, body))}
	for earlier, err := range All(func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return c.Issues.ListComments(ctx, on.Owner, on.Name, on.Number, &github.IssueListCommentsOptions{ListOptions: page})
	}) {
		if err != nil {
			return "", c.Explain(err, "read the comments on %s", on)
		}
		if ours, err := c.Ours(ctx, on.Repo, key, earlier.GetBody(), earlier.User); err != nil {
			return "", err
		} else if !ours {
			continue
		}
		if earlier.GetBody() == comment.GetBody() {
			return earlier.GetHTMLURL(), nil
		}
		// One that is deleted by now, or that these credentials may not edit, gives way to a new one.
		if _, _, err := c.Issues.EditComment(ctx, on.Owner, on.Name, earlier.GetID(), comment); !Hidden(err) {
			return earlier.GetHTMLURL(), c.Explain(err, "update the comment on %s", on)
		}
	}
	created, _, err := c.Issues.CreateComment(ctx, on.Owner, on.Name, on.Number, comment)
	return created.GetHTMLURL(), c.Explain(err, "comment on %s", on)
}

// Issue is an issue that darn keeps up to date. Title is plain text, and Body is Markdown.
type Issue struct {
	Key    string // tells it from darn's other issues
	Title  string
	Body   string
	Labels []string
}

// FindIssue returns darn's open issue under key, or nil. It does not filter by label, because GitHub silently
// drops the labels of an author without push access.
func (c *Client) FindIssue(ctx context.Context, repo Repo, key string) (*github.Issue, error) {
	for issue, err := range All(func(page github.ListOptions) ([]*github.Issue, *github.Response, error) {
		return c.Issues.ListByRepo(ctx, repo.Owner, repo.Name, &github.IssueListByRepoOptions{State: "open", ListOptions: page})
	}) {
		if err != nil {
			return nil, c.Explain(err, "list the issues of %s", repo)
		}
		if ours, err := c.Ours(ctx, repo, key, issue.GetBody(), issue.User); err != nil {
			return nil, err
		} else if ours && !issue.IsPullRequest() {
			return issue, nil
		}
	}
	return nil, nil
}

// UpsertIssue updates the open issue that has this one's key, or opens it.
func (c *Client) UpsertIssue(ctx context.Context, repo Repo, issue Issue) (saved *github.Issue, created bool, err error) {
	earlier, err := c.FindIssue(ctx, repo, issue.Key)
	if err != nil {
		return nil, false, err
	}
	saved, err = c.SaveIssue(ctx, repo, earlier, issue)
	return saved, earlier == nil, err
}

// SaveIssue updates earlier, which FindIssue returned, or opens a new issue if that is nil.
func (c *Client) SaveIssue(ctx context.Context, repo Repo, earlier *github.Issue, issue Issue) (*github.Issue, error) {
	request := &github.IssueRequest{Title: new(title(issue.Title)), Body: new(marked(issue.Key, issue.Body))}
	if earlier == nil {
		if len(issue.Labels) > 0 {
			request.Labels = &issue.Labels
		}
		saved, _, err := c.Issues.Create(ctx, repo.Owner, repo.Name, request)
		return saved, c.Explain(err, "open an issue in %s", repo)
	}
	if earlier.GetTitle() == request.GetTitle() && earlier.GetBody() == request.GetBody() {
		return earlier, nil
	}
	saved, _, err := c.Issues.Edit(ctx, repo.Owner, repo.Name, earlier.GetNumber(), request)
	return saved, c.Explain(err, "update %s", Ref{repo, earlier.GetNumber()})
}

func title(text string) string { return plain.Clip(plain.Line(text), 250) }

// PublicKeys returns a user's SSH keys, each a line of an authorized_keys file. It needs no token.
func PublicKeys(ctx context.Context, options Options, login string) ([]string, error) {
	if _, err := ParseRepo(login + "/keys"); err != nil {
		return nil, BeforeWork(&Error{http.StatusNotFound, "that is not a GitHub login\nPass the name alone, as in octocat"})
	}
	c, err := connect(ctx, options)
	if err != nil {
		return nil, err
	}
	keys, err := Collect(func(page github.ListOptions) ([]*github.Key, *github.Response, error) {
		return c.Users.ListKeys(ctx, login, &page)
	})
	if Status(err) == http.StatusNotFound {
		err = &Error{http.StatusNotFound, "there is no such user\nCheck the login"}
	}
	lines := make([]string, len(keys))
	for i, key := range keys {
		lines[i] = key.GetKey()
	}
	return lines, BeforeWork(c.Explain(err, "read the public keys of %s", login))
}
