package doctor

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/triage/store"
)

const (
	oldestNode   = 18
	suiteTimeout = 2 * time.Minute
)

func (e exam) settings(ctx context.Context) []Finding {
	findings := []Finding{finding(OK, "Settings", "%s", e.cfg.File)}
	if e.cfg.File == "" {
		findings[0].Detail = "the defaults; darn init writes a darn.yaml"
	}
	if version, err := e.output(ctx, "git", "--version"); err != nil {
		findings = append(findings, finding(Failed, "git", "git does not run: %v\nInstall it", err))
	} else if _, err := e.output(ctx, "git", "rev-parse", "--git-dir"); err != nil {
		findings = append(findings, finding(Warning, "git", "this is not a git repository, so darn cannot publish\nRun git init, or pass --no-publish"))
	} else {
		findings = append(findings, finding(OK, "git", "%s", strings.TrimPrefix(version, "git version ")))
	}
	return findings
}

func (e exam) output(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = e.found.Root, secret.ChildEnv(e.cfg.PassEnv)
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

// suite stops at its first failure, as each check needs the one before.
func (e exam) suite(ctx context.Context) []Finding {
	ctx, cancel := context.WithTimeoutCause(ctx, suiteTimeout,
		errors.New("Playwright did not answer within two minutes\nFind out what holds up `playwright test --list`"))
	defer cancel()

	var major int
	version, err := e.output(ctx, "node", "--version")
	if err == nil {
		_, err = fmt.Sscanf(version, "v%d", &major)
	}
	if err != nil {
		return []Finding{finding(Failed, "Node", "node does not run: %v\nInstall Node.js %d or newer", err, oldestNode)}
	} else if major < oldestNode {
		return []Finding{finding(Failed, "Node", "%s is too old for Playwright\nInstall Node.js %d or newer", version, oldestNode)}
	}
	findings := []Finding{finding(OK, "Node", "%s", version)}

	state, err := store.StateDir()
	if err != nil {
		return append(findings, failure("State folder", err))
	}
	open := func(config string) (*probe.Suite, error) {
		return probe.Open(e.found.Root, config, state, secret.ChildEnv(e.cfg.PassEnv))
	}
	suite, err := open(e.found.Config)
	if err != nil {
		return append(findings, failure("Playwright", err))
	}
	url := e.anyURL()
	listed, loads := e.list(ctx, suite, url)
	if findings = append(findings, listed...); !loads {
		return findings
	}
	browsers, err := e.startBrowsers(ctx, open, url)
	if err != nil {
		return append(findings, failure("Browser", err))
	}
	return append(findings, finding(OK, "Browser", "%s started", strings.Join(browsers, ", ")))
}

// list loads the suite once if all is well, as that takes most of the time in a large one.
func (e exam) list(ctx context.Context, suite *probe.Suite, url string) (findings []Finding, loads bool) {
	if e.cfg.Smoke != "" {
		if tests, err := suite.List(ctx, url, []string{"--grep", e.cfg.Smoke}); err == nil {
			return []Finding{finding(OK, "Playwright", "%s loads; smoke tests: %d", e.found.Config, len(tests))}, true
		}
		findings = []Finding{finding(Failed, "Smoke tests", "no test matches %q\nCorrect smoke in darn.yaml, or remove it", e.cfg.Smoke)}
	}
	tests, err := suite.List(ctx, url, nil)
	if err != nil {
		return []Finding{failure("Playwright", err)}, false
	}
	return slices.Insert(findings, 0, finding(OK, "Playwright", "%s loads; tests: %d", e.found.Config, len(tests))), true
}

// anyURL lets a config load that insists on a deployment.
func (e exam) anyURL() string {
	for _, name := range append([]string{""}, e.cfg.EnvironmentNames()...) {
		if env, err := e.cfg.Resolve(name, max(e.pr, 1)); err == nil && env.URL != "" {
			return env.URL
		}
	}
	return ""
}

//go:embed launch.cjs
var launchScript []byte

// startBrowsers starts each browser with the suite's own launch options, and runs none of its tests or set-up.
func (e exam) startBrowsers(ctx context.Context, open func(string) (*probe.Suite, error), url string) ([]string, error) {
	scratch, err := os.MkdirTemp("", "darn-doctor-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text) // a string always encodes
		return quoted
	}
	theirs, script := filepath.Join(e.found.Root, e.found.Config), filepath.Join(scratch, "launch.cjs")
	wrapper := "import darn from %s;\nimport * as theirs from %s;\nexport default darn.configure(theirs);\n"
	if strings.HasPrefix(filepath.Ext(theirs), ".c") {
		wrapper = "module.exports = require(%s).configure(require(%s));\n"
	}
	// Only beside their config does the wrapper find the same packages and module type.
	ours := filepath.Join(filepath.Dir(theirs), fmt.Sprintf("%sdoctor-%d%s", probe.SiblingPrefix, os.Getpid(), filepath.Ext(theirs)))
	defer func() { _ = os.Remove(ours) }()
	err = errors.Join(
		os.WriteFile(script, launchScript, 0o600),
		os.WriteFile(filepath.Join(scratch, "launch.spec.cjs"), fmt.Appendf(nil, "require('./launch.cjs').declare(%s);\n", quote(theirs)), 0o600),
		os.WriteFile(ours, fmt.Appendf(nil, wrapper, quote(script), quote("./"+filepath.Base(theirs))), 0o600),
	)
	if err != nil {
		return nil, err
	}
	suite, err := open(ours)
	if err != nil {
		return nil, err
	}
	outcome, err := suite.Run(ctx, probe.Run{URL: url})
	if err != nil {
		return nil, err
	}
	var started []string
	for _, test := range outcome.Tests {
		if result := outcome.First(test); !result.Green() {
			return nil, fmt.Errorf("%s opens no page: %s\nRun `%s playwright install --with-deps`", test.Project, result.Error(), e.found.Tools.Exec)
		}
		started = append(started, test.Project)
	}
	return started, nil
}

func (e exam) origins(context.Context) []Finding {
	const shown = 20
	var places []string
	for _, found := range e.found.Origins {
		if !slices.ContainsFunc(e.cfg.ThirdParty, func(allowed string) bool { return sameOrigin(allowed, found.Origin) }) {
			places = append(places, fmt.Sprintf("%s:%d names %s", found.File, found.Line, found.Origin))
		}
	}
	if len(places) == 0 {
		return []Finding{finding(OK, "Origins", "none is hard-coded")}
	}
	if len(places) > shown {
		places = append(places[:shown], fmt.Sprintf("and %d more", len(places)-shown))
	}
	return []Finding{finding(Warning, "Origins", "%s\nUse a relative path, so that the test runs on any deployment, or list the origin under third_party in %s",
		strings.Join(places, "\n"), config.FileName)}
}

func sameOrigin(allowed, origin string) bool {
	u, err := config.ParseURL(allowed)
	return err == nil && strings.EqualFold(u.Scheme+"://"+u.Host, origin)
}
