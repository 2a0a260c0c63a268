package hub

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
)

// Repo names a repository.
type Repo struct{ Owner, Name string }

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// Is compares names as GitHub does, ignoring case.
func (r Repo) Is(other Repo) bool { return strings.EqualFold(r.String(), other.String()) }

// Ref names a pull request or an issue.
type Ref struct {
	Repo
	Number int
}

func (r Ref) String() string { return fmt.Sprintf("%s#%d", r.Repo, r.Number) }

var (
	repoName = regexp.MustCompile(`^([A-Za-z0-9][\w-]{0,99})/([\w.-]{1,100})$`)
	shortRef = regexp.MustCompile(`^(?:([^#]*)#)?([1-9]\d{0,8})$`)
	pullPath = regexp.MustCompile(`^/([^/]+/[^/]+)/pull/([1-9]\d{0,8})(?:/.*)?$`)
)

// ParseRepo reads owner/name.
func ParseRepo(text string) (Repo, error) {
	m := repoName.FindStringSubmatch(text)
	if m == nil || strings.Trim(m[2], ".") == "" {
		return Repo{}, fault.Input("%.100q is not a repository\nWrite it as owner/name", text)
	}
	return Repo{m[1], m[2]}, nil
}

// ParseRef reads a pull request's URL, owner/repo#123, or a bare number in the repository fallback.
func (h Host) ParseRef(text, fallback string) (Ref, error) {
	text = strings.TrimSpace(text)
	m := shortRef.FindStringSubmatch(text)
	if address, err := url.Parse(text); err == nil && (address.Scheme == "https" || address.Scheme == "http") {
		if m = pullPath.FindStringSubmatch(address.Path); m != nil && !h.serves(address.Host) {
			return Ref{}, fault.Input("that pull request is on %q, but darn is set up for %s\n"+
				"For GitHub Enterprise, set GH_HOST or GITHUB_API_URL", address.Host, h.Web.Host)
		}
	}
	if m == nil || m[1] == "" && fallback == "" {
		return Ref{}, fault.Input("%.200q does not name a pull request\nPass its URL, or owner/repo#123", text)
	}
	if m[1] == "" {
		m[1] = fallback
	}
	repo, err := ParseRepo(m[1])
	if err != nil {
		return Ref{}, err
	}
	number, err := strconv.Atoi(m[2])
	return Ref{repo, number}, err
}

// RepoOfRemote reads the repository from the last two parts of a git remote's address.
func RepoOfRemote(remote string) (Repo, bool) {
	parts := strings.FieldsFunc(remote, func(r rune) bool { return r == '/' || r == ':' })
	if len(parts) < 2 {
		return Repo{}, false
	}
	repo, err := ParseRepo(strings.TrimSuffix(strings.Join(parts[len(parts)-2:], "/"), ".git"))
	return repo, err == nil
}
