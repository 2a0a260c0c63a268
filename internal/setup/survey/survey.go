// Package survey learns how a Playwright repository is built by reading it. It runs none of its code.
package survey

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// Survey is what a repository shows of itself. Paths use slashes and start at Root, unless said otherwise.
type Survey struct {
	Root   string // absolute: the suite's folder, where darn.yaml belongs
	Top    string // absolute: the top of the git repository, or else Root
	Config string // the Playwright config

	Tools Tools

	Projects        []string
	Browsers        []string // as playwright install names them
	TestIDAttribute string
	URLVariable     string // the variable from which the config takes baseURL
	URL             string // the baseURL that the config spells out, perhaps as a fallback
	StartsApp       bool   // the config has a webServer

	Tests       int
	Locators    map[string]int // calls, by the names of the prefer setting
	Smoke       string         // a --grep pattern
	Editable    []string       // globs that cover the suite's own code
	PageObjects []string
	Fixtures    []string
	Auth        []string // files that save a login
	Mocks       []string // files that answer requests in the server's place
	Credentials []string // variables that the suite needs to log in
	Origins     []Origin
}

// Origin is a deployment's address that is written into a test.
type Origin struct {
	Origin string
	File   string
	Line   int
}

// Load surveys the suite that dir belongs to or, failing that, the only one below dir, and gives its configuration.
func Load(dir string) (config.Config, *Survey, error) {
	cfg, err := config.Load(dir)
	if err != nil {
		return cfg, nil, err
	}
	s, err := read(cfg)
	if err == nil && s.Root != cfg.Root {
		cfg, err = config.Load(s.Root)
		cfg.Root = s.Root
	}
	return cfg, s, err
}

// CustomConfig is the Playwright config if Playwright would not find it unasked.
func (s *Survey) CustomConfig() string {
	if slices.Contains(config.PlaywrightConfigs, s.Config) {
		return ""
	}
	return s.Config
}

// Remote is the repository that the origin remote names.
func (s *Survey) Remote(ctx context.Context) (hub.Repo, bool) {
	return hub.RepoOfRemote(s.git(ctx, "remote", "get-url", "origin"))
}

// DefaultBranch is origin's, or else main unless only master exists.
func (s *Survey) DefaultBranch(ctx context.Context) string {
	if head := s.git(ctx, "symbolic-ref", "--short", "refs/remotes/origin/HEAD"); head != "" {
		return strings.TrimPrefix(head, "origin/")
	}
	if s.git(ctx, "branch", "--list", "--format=%(refname:short)", "main", "master") == "master" {
		return "master"
	}
	return "main"
}

// git is empty when git fails, as a repository may lack a remote or be none yet.
func (s *Survey) git(ctx context.Context, args ...string) string {
	out, _ := exec.CommandContext(ctx, "git", append([]string{"-C", s.Root}, args...)...).Output()
	return strings.TrimSpace(string(out))
}

func read(cfg config.Config) (*Survey, error) {
	configPath, err := findConfig(cfg)
	if err != nil {
		return nil, err
	}
	s := &Survey{Root: cfg.Root, Locators: map[string]int{}}
	if cfg.File == "" && cfg.Playwright == "" {
		s.Root = filepath.Dir(configPath)
	}
	s.Config, s.Top = Relative(s.Root, configPath), findTop(s.Root)
	if s.Tools, err = readTools(filepath.Dir(configPath), s.Top); err != nil {
		return nil, err
	}
	suite := syntax.Open(s.Root)
	file, err := suite.File(s.Config)
	if err != nil {
		return nil, fault.Input("cannot read the Playwright config: %w\nCheck playwright_config in darn.yaml", err)
	}
	s.readConfig(suite, file)
	s.readSource(suite, file)
	return s, nil
}

// Relative is the slash-separated way from one absolute path to another.
func Relative(from, to string) string {
	if way, err := filepath.Rel(from, to); err == nil {
		return filepath.ToSlash(way)
	}
	return to
}

var configName = regexp.MustCompile(`playwright.*\.config\.[cm]?[jt]s$`)

func findConfig(cfg config.Config) (string, error) {
	if cfg.Playwright != "" {
		return cfg.Path(cfg.Playwright), nil
	}
	for _, name := range config.PlaywrightConfigs {
		if exists(cfg.Path(name)) {
			return cfg.Path(name), nil
		}
	}
	found := slices.DeleteFunc(slices.Clone(syntax.Open(cfg.Root).Paths()), func(name string) bool { return !configName.MatchString(path.Base(name)) })
	switch {
	case len(found) == 0:
		return "", fault.Input("there is no Playwright config in or below %s\nRun darn in the test repository, or name the config in DARN_PLAYWRIGHT_CONFIG", cfg.Root)
	case cfg.File != "":
		return "", fault.Input("there is no playwright.config.* beside darn.yaml\nAdd this line to it: playwright_config: %s", found[0])
	case len(found) > 1:
		return "", fault.Input("there are %d Playwright configs here: %s\nGo to the folder of one, or name it in DARN_PLAYWRIGHT_CONFIG",
			len(found), strings.Join(found[:min(len(found), 10)], ", "))
	}
	return cfg.Path(found[0]), nil
}

func findTop(root string) string {
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return root
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// add keeps a list free of repeats and blanks.
func add(list *[]string, item string) {
	if item != "" && !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}
