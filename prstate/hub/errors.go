package hub

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// Error is a refusal by GitHub, worded with its remedy.
type Error struct {
	Status int
	Text   string
}

func (e *Error) Error() string { return e.Text }

// Status returns the HTTP status behind err, or 0.
func Status(err error) int {
	if explained, ok := errors.AsType[*Error](err); ok {
		return explained.Status
	}
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

// Hidden reports whether the token may not see what was asked for.
func Hidden(err error) bool {
	return Status(err) == http.StatusForbidden || Status(err) == http.StatusNotFound
}

// Explain words a failed call: doing completes "could not". It passes nil through.
func (c *Client) Explain(err error, doing string, args ...any) error {
	if err == nil {
		return nil
	}
	doing = fmt.Sprintf(doing, args...)
	if explained, ok := errors.AsType[*Error](err); ok {
		return fmt.Errorf("could not %s: %w", doing, explained)
	}
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return fmt.Errorf("could not %s: %w\nCheck that %s can be reached, and run darn again; it repeats nothing",
			doing, withoutURL(err), c.Host.API.Host)
	}
	status := refusal.Response.StatusCode
	return &Error{status, fmt.Sprintf("could not %s: GitHub answered %d %s\n%s", doing, status, said(refusal), c.remedy(refusal))}
}

// said joins the parts of a refusal, as the field that holds the reason differs between endpoints.
func said(err error) string {
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return ""
	}
	parts := []string{refusal.Message}
	for _, detail := range refusal.Errors {
		if detail.Message != "" {
			parts = append(parts, detail.Message)
		}
	}
	return plain.Clip(plain.Line(strings.Join(parts, ": ")), 500)
}

func (c *Client) remedy(refusal *github.ErrorResponse) string {
	status, header := refusal.Response.StatusCode, refusal.Response.Header
	switch needed := plain.Line(header.Get("X-Accepted-GitHub-Permissions")); {
	case status == http.StatusUnauthorized:
		return fmt.Sprintf("Renew the token from %s; an App's installation token lasts one hour", c.Source)
	case strings.Contains(refusal.Message, "not permitted to create"):
		return `Turn on "Allow GitHub Actions to create and approve pull requests" in the repository's Actions settings, ` +
			"or use a GitHub App, and run darn again; the branch is pushed"
	case status == http.StatusForbidden && needed != "":
		return fmt.Sprintf("Give the token from %s the permission %s on that repository", c.Source, needed)
	case status == http.StatusForbidden:
		return fmt.Sprintf("Give the token from %s access to that repository; darn doctor shows what is missing", c.Source)
	case status == http.StatusNotFound:
		return fmt.Sprintf("Check the name, and that the token from %s can see that repository; "+
			"a workflow's own GITHUB_TOKEN reaches no other repository", c.Source)
	default:
		return "Run darn again; it repeats nothing"
	}
}

// BeforeWork sorts a refusal that came before any test was judged: a wrong name is bad input, and a token that
// does not work is a fault of the set-up.
func BeforeWork(err error) error {
	switch Status(err) {
	case http.StatusNotFound, http.StatusGone:
		return fault.Input("%w", err)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fault.Environment("%w", err)
	}
	return err
}

// withoutURL drops the address from a transport error, as a signed one is a secret.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
