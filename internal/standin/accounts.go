package standin

import (
	"crypto/rsa"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

// Token is what a token stands for.
type Token struct {
	Login       string            // one that ends in [bot] is an App's installation
	Permissions map[string]string // such as {"contents": "read"}; nil grants all
	Repos       []string          // nil reaches all
	Scopes      string            // makes it a classic token
}

func (t Token) sees(repo *Repo) bool { return t.Repos == nil || slices.Contains(t.Repos, repo.Name) }

func (t Token) may(permissions string) bool {
	for permission := range strings.SplitSeq(permissions, "; ") {
		name, level, _ := strings.Cut(permission, "=")
		if t.Permissions == nil || name == "metadata" || t.Permissions[name] == "write" || t.Permissions[name] == level {
			return true
		}
	}
	return false
}

// App is a GitHub App with one installation.
type App struct {
	ID  int64
	Key *rsa.PublicKey
	// Installation is what the tokens that it mints may do. Its Permissions must be set.
	Installation Token
}

// AddToken makes a token valid.
func (g *GitHub) AddToken(value string, token Token) {
	defer g.lock()()
	g.tokens[value] = token
}

// SetApp installs an App.
func (g *GitHub) SetApp(app App) {
	defer g.lock()()
	g.app = &app
}

// AddKeys gives a user public SSH keys.
func (g *GitHub) AddKeys(login string, keys ...string) {
	defer g.lock()()
	g.keys[login] = append(g.keys[login], keys...)
}

func (g *GitHub) routeAccounts() {
	for pattern, handle := range map[string]func(call) answer{
		"GET /user":                                  g.currentUser,
		"GET /users/{login}/keys":                    g.listKeys,
		"GET /repos/{owner}/{repo}/installation":     g.asApp(g.findInstallation),
		"POST /app/installations/{id}/access_tokens": g.asApp(g.mintToken),
	} {
		g.routes.HandleFunc(strings.Replace(pattern, " ", " "+APIPath, 1), func(w http.ResponseWriter, r *http.Request) {
			handle(call{Request: r, header: w.Header(), token: g.tokens[bearer(r)]}).write(w)
		})
	}
	g.route("GET", "", "metadata=read", func(c call) answer {
		return answer{http.StatusOK, with(c.repo.view(), object{"permissions": object{"admin": false, "pull": true, "push": c.repo.writers[c.token.Login]}})}
	})
	g.route("GET", "/collaborators/{login}/permission", "metadata=read", func(c call) answer {
		level := "read"
		if c.repo.writers[c.PathValue("login")] {
			level = "write"
		}
		return answer{http.StatusOK, object{"permission": level, "role_name": level, "user": with(g.user(c.PathValue("login")), object{"role_name": level})}}
	})
}

func (g *GitHub) currentUser(c call) answer {
	switch {
	case c.token.Login == "":
		return answer{http.StatusUnauthorized, problem("Bad credentials")}
	case isBot(c.token.Login):
		return answer{http.StatusForbidden, problem("Resource not accessible by integration")}
	}
	return answer{http.StatusOK, with(g.user(c.token.Login), dated(), object{"user_view_type": "public"},
		each(nil, "bio blog company email hireable location name"), each(0, "followers following public_gists public_repos"))}
}

func (g *GitHub) listKeys(c call) answer {
	keys, known := g.keys[c.PathValue("login")]
	if !known {
		return notFound()
	}
	var views []object
	for i, key := range keys {
		views = append(views, object{"id": i + 1, "key": key})
	}
	return answer{http.StatusOK, c.page(views)}
}

// asApp admits a request whose JSON Web Token the App's key signed, for ten minutes at most.
func (g *GitHub) asApp(handle func(call) answer) func(call) answer {
	return func(c call) answer {
		var claims jwt.RegisteredClaims
		if g.app != nil {
			_, err := jwt.ParseWithClaims(bearer(c.Request), &claims, func(*jwt.Token) (any, error) { return g.app.Key, nil }, jwt.WithValidMethods([]string{"RS256"}))
			if err == nil && claims.Issuer == strconv.FormatInt(g.app.ID, 10) && claims.ExpiresAt != nil && time.Until(claims.ExpiresAt.Time) <= 10*time.Minute {
				return handle(c)
			}
		}
		return answer{http.StatusUnauthorized, problem("A JSON web token could not be decoded")}
	}
}

func (g *GitHub) findInstallation(c call) answer {
	repo := g.repos[strings.ToLower(c.PathValue("owner")+"/"+c.PathValue("repo"))]
	if repo == nil || !g.app.Installation.sees(repo) {
		return notFound()
	}
	return answer{http.StatusOK, with(dated(), urls(g.URL, "access_tokens html repositories"), each(nil, "single_file_name suspended_by suspended_at account"), object{
		"id": 1, "app_id": g.app.ID, "app_slug": strings.TrimSuffix(g.app.Installation.Login, "[bot]"), "target_id": 1, "target_type": "Organization",
		"repository_selection": "selected", "events": []string{}, "permissions": g.app.Installation.Permissions,
	})}
}

func (g *GitHub) mintToken(call) answer {
	token := fmt.Sprintf("ghs_%d_standInInstallationToken%d", g.app.ID, g.newID())
	g.tokens[token] = g.app.Installation
	return answer{http.StatusCreated, object{"token": token, "expires_at": time.Now().Add(time.Hour).UTC().Format(time.RFC3339)}}
}
