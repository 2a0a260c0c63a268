// Package standin holds local stand-ins for GitHub and Drone, for tests and for darn demo.
// They follow those services' documented replies, limits and errors. Real bare git repositories are behind GitHub's.
package standin

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// APIPath is where the REST API is, as on GitHub Enterprise Server.
const APIPath = "/api/v3"

// DefaultToken belongs to DefaultUser, who may write to every repository.
const (
	DefaultToken = "ghp_standInTokenOfTheLocalGitHub0000000000"
	DefaultUser  = "maintainer"
)

// GitHub is a running stand-in. Its methods, and those of its repositories, may be called from any goroutine.
type GitHub struct {
	URL string

	dir           string
	server, blobs *httptest.Server
	routes        *http.ServeMux

	mutex     sync.Mutex
	repos     map[string]*Repo
	tokens    map[string]Token
	keys      map[string][]string
	downloads map[string][]byte
	app       *App
	faults    []*Fault
	exchanges []Exchange
	lastID    int64
}

// Exchange is one request to the API or to git, with its reply. Git's bodies are left out.
type Exchange struct {
	Method, URL   string
	Header        http.Header
	Body          []byte
	Status        int
	ReplyHeader   http.Header
	Reply         []byte
	Write, Faulty bool // Faulty: a Fault answered
}

// NewGitHub starts a stand-in on the loopback interface, which keeps its repositories in dir.
func NewGitHub(dir string) *GitHub {
	g := &GitHub{
		dir: dir, repos: map[string]*Repo{}, keys: map[string][]string{}, downloads: map[string][]byte{},
		tokens: map[string]Token{DefaultToken: {Login: DefaultUser}}, routes: http.NewServeMux(),
	}
	g.routeAccounts()
	g.routeFiles()
	g.routeIssues()
	g.routePulls()
	g.routeChecks()
	g.server, g.blobs = httptest.NewServer(http.HandlerFunc(g.serve)), httptest.NewServer(http.HandlerFunc(g.serveBlob))
	g.URL = g.server.URL
	return g
}

// Close stops the servers.
func (g *GitHub) Close() {
	g.server.Close()
	g.blobs.Close()
}

// Env returns the variables that point darn at the stand-in. They also blank any credentials for a real GitHub.
func (g *GitHub) Env() map[string]string {
	return map[string]string{
		"GITHUB_API_URL": g.URL + APIPath, "GITHUB_SERVER_URL": g.URL, "GH_TOKEN": DefaultToken,
		"GITHUB_TOKEN": "", "GH_ENTERPRISE_TOKEN": "", "GITHUB_ENTERPRISE_TOKEN": "", "DARN_APP_ID": "", "DARN_APP_PRIVATE_KEY": "",
		"GITHUB_REPOSITORY": "", "GITHUB_OUTPUT": "", "GITHUB_STEP_SUMMARY": "", "GITHUB_EVENT_PATH": "",
	}
}

// Exchanges returns every request so far.
func (g *GitHub) Exchanges() []Exchange {
	defer g.lock()()
	return slices.Clone(g.exchanges)
}

// Writes returns the method and path of every request so far that asked for a change.
func (g *GitHub) Writes() []string {
	var writes []string
	for _, exchange := range g.Exchanges() {
		if exchange.Write {
			writes = append(writes, exchange.Method+" "+strings.TrimPrefix(exchange.URL, APIPath))
		}
	}
	return writes
}

func (g *GitHub) lock() (unlock func()) {
	g.mutex.Lock()
	return g.mutex.Unlock
}

func (g *GitHub) newID() int64 {
	g.lastID++
	return g.lastID
}

func (g *GitHub) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	defer g.lock()()
	exchange := Exchange{Method: r.Method, URL: r.URL.RequestURI(), Header: r.Header.Clone()}
	exchange.Write = r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "/git-upload-pack") && !strings.HasSuffix(r.URL.Path, "/access_tokens")
	reply, isAPI := httptest.NewRecorder(), strings.HasPrefix(r.URL.Path, APIPath+"/")
	fault := g.faultFor(exchange)
	switch {
	case fault != nil && !fault.Applied:
	case isAPI:
		g.routes.ServeHTTP(reply, r)
	default:
		g.serveGit(reply, r)
	}
	if exchange.Faulty = fault != nil; exchange.Faulty {
		reply = httptest.NewRecorder()
		maps.Copy(reply.Header(), fault.Header)
		answer{fault.Status, problem(fault.Message)}.write(reply)
	}
	if exchange.Status, exchange.ReplyHeader = reply.Code, reply.Header(); isAPI {
		exchange.Body, exchange.Reply = body, reply.Body.Bytes()
	}
	g.exchanges = append(g.exchanges, exchange)
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes())
}

// serveBlob is the storage host behind artifacts and logs, which refuses a request that carries a token.
func (g *GitHub) serveBlob(w http.ResponseWriter, r *http.Request) {
	defer g.lock()()
	if content, ok := g.downloads[r.URL.Path]; ok && r.Header.Get("Authorization") == "" {
		_, _ = w.Write(content)
		return
	}
	http.Error(w, "AuthenticationFailed", http.StatusForbidden)
}

type object = map[string]any

// answer is a status and a body: nil, a string, or a value that is sent as JSON.
type answer struct {
	status int
	body   any
}

func (a answer) write(w http.ResponseWriter) {
	switch body := a.body.(type) {
	case nil:
		w.WriteHeader(a.status)
	case string:
		w.WriteHeader(a.status)
		_, _ = io.WriteString(w, body)
	default:
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		w.WriteHeader(a.status)
		_ = json.NewEncoder(w).Encode(body)
	}
}

func problem(message string) object {
	return object{"message": message, "documentation_url": "https://docs.github.com/rest"}
}

func notFound() answer { return answer{http.StatusNotFound, problem("Not Found")} }

func invalid(message string) answer {
	body := problem("Validation Failed")
	body["errors"] = []object{{"code": "custom", "message": message}}
	return answer{http.StatusUnprocessableEntity, body}
}

// call is an authenticated request.
type call struct {
	*http.Request
	header http.Header // of the reply
	token  Token
	repo   *Repo
}

func (c call) number(name string) int64 {
	number, _ := strconv.ParseInt(c.PathValue(name), 10, 64)
	return number
}

// wants reports whether a list's filter is absent or equals value.
func (c call) wants(filter, value string) bool {
	return c.FormValue(filter) == "" || strings.EqualFold(c.FormValue(filter), value)
}

// page cuts a list as GitHub does, and sets the Link header.
func (c call) page(items []object) []object {
	size, err := strconv.Atoi(c.FormValue("per_page"))
	if err != nil {
		size = 30
	}
	number, _ := strconv.Atoi(c.FormValue("page"))
	size, number = min(max(size, 1), 100), max(number, 1)
	if number*size < len(items) {
		query := c.URL.Query()
		query.Set("page", strconv.Itoa(number+1))
		c.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, c.URL.Path, query.Encode()))
	}
	return append([]object{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...)
}

// route serves a path under /repos/{owner}/{repo} to tokens that hold one of the permissions, as in "issues=write".
func (g *GitHub) route(method, path, permissions string, handle func(call) answer) {
	g.routes.HandleFunc(method+" "+APIPath+"/repos/{owner}/{repo}"+path, func(w http.ResponseWriter, r *http.Request) {
		token, known := g.tokens[bearer(r)]
		repo := g.repos[strings.ToLower(r.PathValue("owner")+"/"+r.PathValue("repo"))]
		w.Header().Set("X-Accepted-GitHub-Permissions", permissions)
		switch {
		case !known:
			answer{http.StatusUnauthorized, problem("Bad credentials")}.write(w)
		case repo == nil || !token.sees(repo):
			notFound().write(w)
		case !token.may(permissions):
			answer{http.StatusForbidden, problem("Resource not accessible by integration")}.write(w)
		default:
			if token.Scopes != "" {
				w.Header().Set("X-OAuth-Scopes", token.Scopes)
			}
			handle(call{r, w.Header(), token, repo}).write(w)
		}
	})
}

func bearer(r *http.Request) string {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token
}
