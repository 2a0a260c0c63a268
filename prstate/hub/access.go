package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Need is a permission that darn uses.
type Need struct {
	Name  string // as GitHub's API spells it, such as pull_requests
	Write bool
	For   string
}

func (n Need) String() string {
	if n.Write {
		return n.Name + ": write"
	}
	return n.Name + ": read"
}

// readProbes are the cheapest calls that take each permission.
var readProbes = map[string]string{
	"pull_requests": "pulls", "issues": "issues", "actions": "actions/runs", "deployments": "deployments",
	"statuses": "commits/HEAD/status", "contents": "commits",
}

// Has checks a permission without writing. GitHub lists the permissions of an App and the scopes of a classic
// token, but no other token's, so a nil error with certain unset means only that nothing speaks against it.
func (c *Client) Has(ctx context.Context, repo Repo, need Need) (certain bool, err error) {
	if app, ok := c.credentials.(*app); ok {
		return true, app.has(ctx, repo, need)
	}
	if probe := readProbes[need.Name]; probe != "" {
		request, err := c.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/%s?per_page=1", repo, probe), nil)
		if err != nil {
			return false, err
		}
		if _, err := c.Do(ctx, request, nil); err != nil {
			return true, c.Explain(err, "read %s in %s", need.Name, repo)
		}
	}
	if !need.Write {
		return true, nil
	}
	found, response, err := c.Repositories.Get(ctx, repo.Owner, repo.Name)
	if err != nil {
		return true, c.Explain(err, "read %s", repo)
	}
	if _, classic := response.Header["X-Oauth-Scopes"]; !classic {
		return false, nil
	}
	// Whoever can read a repository may comment and open issues there.
	mayWrite := found.Permissions["push"] || need.Name == "issues" || need.Name == "pull_requests"
	scopes := strings.Split(strings.ReplaceAll(response.Header.Get("X-OAuth-Scopes"), " ", ""), ",")
	for _, scope := range scopes {
		if mayWrite && (scope == "repo" || scope == "public_repo" && !found.GetPrivate()) {
			return true, nil
		}
	}
	return true, &Error{http.StatusForbidden, fmt.Sprintf("the token from %s lacks %s on %s\n"+
		"Give it the repo scope, and its user write access", c.Source, need, repo)}
}

func (a *app) has(ctx context.Context, repo Repo, need Need) error {
	install, err := a.install(ctx, repo)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(install.permissions)
	if err != nil {
		return err
	}
	var levels map[string]string
	if err := json.Unmarshal(encoded, &levels); err != nil {
		return err
	}
	if level := levels[need.Name]; level == "write" || level == "read" && !need.Write {
		return nil
	}
	return &Error{http.StatusForbidden, fmt.Sprintf("the App lacks %s on %s\n"+
		"Add it in the App's settings, and accept the change on the installation", need, repo)}
}
