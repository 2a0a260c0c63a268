package standin

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// DefaultBranch is every repository's default branch.
const DefaultBranch = "main"

// Repo is a private repository.
type Repo struct {
	Name string // owner/name
	Dir  string // the bare repository, which git can use directly and without a token

	hub         *GitHub
	id          int64
	writers     map[string]bool
	noDrafts    bool
	issues      []*Issue
	runs        []*Run
	statuses    []Status
	deployments []Deployment
	dispatches  []Dispatch
}

// AddRepo creates an empty repository.
func (g *GitHub) AddRepo(name string) (*Repo, error) {
	defer g.lock()()
	repo := &Repo{Name: name, Dir: filepath.Join(g.dir, name+".git"), hub: g, id: g.newID(), writers: map[string]bool{DefaultUser: true}}
	if err := os.MkdirAll(repo.Dir, 0o700); err != nil {
		return nil, err
	}
	g.repos[strings.ToLower(name)] = repo
	_, err := repo.Git("init", "--bare", "--template=", "--initial-branch="+DefaultBranch)
	return repo, err
}

// URL is the address to clone, which takes a token.
func (r *Repo) URL() string { return r.hub.URL + "/" + r.Name + ".git" }

// AddWriter gives a user write access.
func (r *Repo) AddWriter(login string) {
	defer r.hub.lock()()
	r.writers[login] = true
}

// RefuseDrafts puts the repository on a plan without draft pull requests.
func (r *Repo) RefuseDrafts() {
	defer r.hub.lock()()
	r.noDrafts = true
}

// Git runs git in the bare repository, and returns its output without the last newline.
func (r *Repo) Git(args ...string) (string, error) { return r.gitWith("", args...) }

func (r *Repo) gitWith(input string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.Command("git", args...)
	command.Dir, command.Stdin, command.Stderr = r.Dir, strings.NewReader(input), &stderr
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=" + DefaultUser, "GIT_AUTHOR_EMAIL=maintainer@example.com",
		"GIT_COMMITTER_NAME=" + DefaultUser, "GIT_COMMITTER_EMAIL=maintainer@example.com",
	}
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// Clone makes a working copy in dir whose origin is URL.
func (r *Repo) Clone(dir string) error {
	if _, err := r.Git("clone", "--quiet", r.Dir, dir); err != nil {
		return err
	}
	_, err := r.Git("-C", dir, "remote", "set-url", "origin", r.URL())
	return err
}

// Commit writes files to a branch as a person would, and returns the commit. A new branch starts at the default one.
func (r *Repo) Commit(branch, message string, files map[string]string) (string, error) {
	defer r.hub.lock()()
	var stream strings.Builder
	fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter %s <maintainer@example.com> now\ndata %d\n%s\n", branch, DefaultUser, len(message), message)
	tips := r.tips()
	if parent, ok := tips[branch]; ok {
		fmt.Fprintf(&stream, "from %s\n", parent)
	} else if parent, ok := tips[DefaultBranch]; ok {
		fmt.Fprintf(&stream, "from %s\n", parent)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(files[name]), files[name])
	}
	if _, err := r.gitWith(stream.String(), "fast-import", "--quiet", "--date-format=now"); err != nil {
		return "", err
	}
	return r.tips()[branch], r.followBranches()
}

func (r *Repo) tips() map[string]string {
	tips := map[string]string{}
	listed, _ := r.Git("for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/heads")
	for line := range strings.Lines(listed) {
		name, sha, _ := strings.Cut(strings.TrimSpace(line), " ")
		tips[name] = sha
	}
	return tips
}

// followBranches moves the head of each open pull request. A closed one keeps the head that it had.
func (r *Repo) followBranches() error {
	tips := r.tips()
	for _, pull := range r.issues {
		if tip := tips[pull.Branch]; !pull.Closed && tip != "" && tip != pull.Head {
			pull.Head, pull.baseSHA = tip, tips[pull.Base]
			if _, err := r.Git("update-ref", fmt.Sprintf("refs/pull/%d/head", pull.Number), tip); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *GitHub) routeFiles() {
	g.route("GET", "/git/trees/{ref}", "contents=read", func(c call) answer {
		args := []string{"ls-tree", "-z"}
		if c.FormValue("recursive") != "" {
			args = append(args, "-r")
		}
		listed, err := c.repo.Git(append(args, "--end-of-options", c.PathValue("ref"))...)
		if err != nil {
			return notFound()
		}
		entries := []object{}
		for line := range strings.FieldsFuncSeq(listed, func(r rune) bool { return r == 0 }) {
			about, path, _ := strings.Cut(line, "\t")
			fields := strings.Fields(about)
			entries = append(entries, object{"path": path, "mode": fields[0], "type": fields[1], "sha": fields[2]})
		}
		return answer{http.StatusOK, object{"sha": c.PathValue("ref"), "url": c.repo.api(), "truncated": false, "tree": entries}}
	})
	g.route("GET", "/git/blobs/{sha}", "contents=read", func(c call) answer {
		text, err := c.repo.Git("cat-file", "blob", "--end-of-options", c.PathValue("sha"))
		if err != nil {
			return notFound()
		}
		content := []byte(text + "\n")
		return answer{http.StatusOK, with(node(1), object{"sha": c.PathValue("sha"), "url": c.repo.api(), "size": len(content), "encoding": "base64", "content": content})}
	})
}

// serveGit is git's smart HTTP protocol, by git itself.
func (g *GitHub) serveGit(w http.ResponseWriter, r *http.Request) {
	name, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), ".git/")
	_, password, _ := r.BasicAuth()
	token, known := g.tokens[password]
	repo, pushing := g.repos[strings.ToLower(name)], strings.HasSuffix(r.URL.RequestURI(), "git-receive-pack")
	git, err := exec.LookPath("git")
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case len(r.Header.Values("Authorization")) > 1:
		http.Error(w, `Duplicate header: "Authorization"`, http.StatusBadRequest)
	case !known:
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
	case repo == nil || !token.sees(repo):
		http.Error(w, "Repository not found.", http.StatusNotFound)
	case !token.may("contents=read") || pushing && !token.may("contents=write"):
		http.Error(w, fmt.Sprintf("Permission to %s.git denied to %s.", name, token.Login), http.StatusForbidden)
	default:
		backend := cgi.Handler{Path: git, Args: []string{"http-backend"}, Dir: g.dir, InheritEnv: []string{"PATH"},
			Env: []string{"GIT_PROJECT_ROOT=" + g.dir, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1", "REMOTE_USER=" + token.Login}}
		backend.ServeHTTP(w, r)
		if pushing && r.Method == http.MethodPost {
			_ = repo.followBranches()
		}
	}
}
