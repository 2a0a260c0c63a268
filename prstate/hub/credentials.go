package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// credentials give the token for a repository. The zero Repo asks for any token, and may get none.
type credentials interface {
	token(ctx context.Context, repo Repo) (string, error)
}

type fixedToken string

func (t fixedToken) token(context.Context, Repo) (string, error) { return string(t), nil }

func findCredentials(ctx context.Context, host Host, getenv func(string) string, next http.RoundTripper) (credentials, string, error) {
	if id, key := getenv("DARN_APP_ID"), getenv("DARN_APP_PRIVATE_KEY"); id != "" || key != "" {
		app, err := newApp(host, id, key, next)
		return app, "the App in DARN_APP_ID", err
	}
	for _, name := range host.tokenVariables() {
		if token := strings.TrimSpace(getenv(name)); token != "" {
			return fixedToken(token), name, nil
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	out, err := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", host.Web.Host).Output()
	if token := strings.TrimSpace(string(out)); err == nil && token != "" {
		return fixedToken(token), "gh's login", nil
	}
	return fixedToken(""), "", nil
}

func errNoToken(host Host) error {
	return fault.Input("there is no token for %s\nSet %s, run `gh auth login`, or set DARN_APP_ID and DARN_APP_PRIVATE_KEY",
		host.Web.Host, strings.Join(host.tokenVariables(), " or "))
}

// Token returns the token with which git may reach repo.
func (c *Client) Token(ctx context.Context, repo Repo) (string, error) {
	return c.credentials.token(ctx, repo)
}

// app mints installation tokens, and renews them, as each lasts an hour.
type app struct {
	signer *ghinstallation.AppsTransport
	api    *github.Client

	mutex    sync.Mutex
	installs map[Repo]*install
	latest   *install
}

type install struct {
	tokens      *ghinstallation.Transport
	permissions *github.InstallationPermissions
}

func newApp(host Host, id, key string, next http.RoundTripper) (*app, error) {
	number, err := strconv.ParseInt(strings.TrimSpace(id), 10, 64)
	if err != nil || key == "" {
		return nil, fault.Input("a GitHub App needs its number in DARN_APP_ID and its key in DARN_APP_PRIVATE_KEY\nSet both, or neither")
	}
	// Secret stores often hold the key on one line.
	pem := []byte(strings.ReplaceAll(key, `\n`, "\n"))
	if file, err := plain.ReadFile(key, 64<<10); err == nil {
		pem = file
	}
	signer, err := ghinstallation.NewAppsTransport(next, number, pem)
	if err != nil {
		return nil, fault.Input("DARN_APP_PRIVATE_KEY is not an RSA key in PEM form\nSet it to the text or the path of the App's .pem file")
	}
	signer.BaseURL = host.API.String()
	return &app{signer: signer, api: newAPI(host, signer), installs: map[Repo]*install{}}, nil
}

func (a *app) install(ctx context.Context, repo Repo) (*install, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if repo == (Repo{}) {
		return a.latest, nil
	}
	if a.installs[repo] == nil {
		found, _, err := a.api.Apps.FindRepositoryInstallation(ctx, repo.Owner, repo.Name)
		if status := Status(err); status == http.StatusNotFound {
			return nil, &Error{status, fmt.Sprintf("the App in DARN_APP_ID is not installed on %s\nInstall it there", repo)}
		} else if status == http.StatusUnauthorized {
			return nil, &Error{status, "GitHub does not accept the App's key\nCheck that DARN_APP_PRIVATE_KEY belongs to DARN_APP_ID, and this machine's clock"}
		} else if err != nil {
			return nil, err
		}
		tokens := ghinstallation.NewFromAppsTransport(a.signer, found.GetID())
		// Left nil, the options are sent as null, which GitHub's description does not allow. Their type is another go-github's.
		if err := json.Unmarshal([]byte("{}"), &tokens.InstallationTokenOptions); err != nil {
			return nil, err
		}
		a.installs[repo] = &install{tokens, found.GetPermissions()}
	}
	a.latest = a.installs[repo]
	return a.latest, nil
}

func (a *app) token(ctx context.Context, repo Repo) (string, error) {
	install, err := a.install(ctx, repo)
	if install == nil {
		return "", err
	}
	return install.tokens.Token(ctx)
}

// authTransport signs requests to the API's host, and to no other.
type authTransport struct {
	next        http.RoundTripper
	api         *url.URL
	credentials credentials
}

func (t *authTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Host != t.api.Host || request.URL.Scheme != t.api.Scheme {
		return t.next.RoundTrip(request)
	}
	var repo Repo
	if parts := strings.Split(strings.TrimPrefix(request.URL.Path, t.api.Path), "/"); len(parts) >= 3 && parts[0] == "repos" {
		repo = Repo{parts[1], parts[2]}
	}
	token, err := t.credentials.token(request.Context(), repo)
	if err != nil {
		return nil, err
	}
	if token != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return t.next.RoundTrip(request)
}
