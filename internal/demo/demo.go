// Package demo is a sock shop before and after a redesign, with a Playwright suite that the redesign breaks.
//
// Most breaks are rot: reworded labels and a renamed id, class and test id, six of them in the checkout test alone.
// The newsletter's button has become two, and only a person can say which one the test means. The cart's Remove
// button is gone, which is the regression. "Save for later" stands beside it, and would turn that test green.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn-dev/darn/internal/chromium"
	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/npmcache"
	"github.com/darn-dev/darn/internal/secret"
)

//go:embed shop suite
var embedded embed.FS

// The names in the suite's darn.yaml.
const (
	Frontend    = "thimble/storefront"
	Environment = "qa"
	Label       = "deploy-qa"
)

// Demo is both versions of the shop, running, and the suite as a git repository.
type Demo struct {
	Dir            string // the repository, with one commit on main
	OldURL, NewURL string
	Diff           []byte
	// Chromium is the browser's path. The suite needs it in the variable that chromium.Variable names.
	Chromium string

	servers []*http.Server
}

// Start serves the shop on loopback until Close, and lays the suite out in dir, which must be empty or absent.
// The first call on a machine installs Playwright, and a browser if there is none, and tells progress so.
func Start(ctx context.Context, dir string, progress func(string)) (*Demo, error) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return nil, fault.Input("%s is not empty\nGive the demo a folder of its own", dir)
	}
	cache, err := npmcache.Default()
	if err != nil {
		return nil, err
	}
	cache.Progress = progress
	modules, err := cache.Playwright(ctx, npmcache.PlaywrightCurrent)
	if err != nil {
		return nil, err
	}
	d := &Demo{Dir: dir}
	if d.Chromium, err = chromium.Ensure(ctx, modules, progress); err != nil {
		return nil, err
	}
	if d.Diff, err = Diff(); err != nil {
		return nil, err
	}
	if d.OldURL, err = d.serve(Old); err == nil {
		d.NewURL, err = d.serve(New)
	}
	if err == nil {
		err = d.layOut(ctx, modules)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Close stops the shop. The repository stays.
func (d *Demo) Close() error {
	var errs []error
	for _, server := range d.servers {
		errs = append(errs, server.Close())
	}
	return errors.Join(errs...)
}

func (d *Demo) serve(v Version) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fault.Environment("cannot serve the demo shop on loopback: %w", err)
	}
	server := &http.Server{Handler: Handler(v), ReadHeaderTimeout: time.Minute}
	d.servers = append(d.servers, server)
	go func() { _ = server.Serve(listener) }() // returns at Close
	return "http://" + listener.Addr().String(), nil
}

const packageJSON = `{
  "name": "thimble-tests",
  "private": true,
  "devDependencies": {
    "@playwright/test": %q
  }
}
`

const darnYAML = `frontend: %s
smoke: "@smoke"
environments:
  %s:
    url: %s
    baseline_url: %s
    label: %s
`

func (d *Demo) layOut(ctx context.Context, modules string) error {
	suite, err := fs.Sub(embedded, "suite")
	if err != nil {
		return err
	}
	if err := os.CopyFS(d.Dir, suite); err != nil {
		return err
	}
	for name, text := range map[string]string{
		".gitignore":    "node_modules\ntest-results/\nplaywright-report/\nrepair-summary.json\n",
		"package.json":  fmt.Sprintf(packageJSON, npmcache.PlaywrightCurrent),
		config.FileName: fmt.Sprintf(darnYAML, Frontend, Environment, d.NewURL, d.OldURL, Label),
	} {
		if err := os.WriteFile(filepath.Join(d.Dir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	if err := os.Symlink(modules, filepath.Join(d.Dir, "node_modules")); err != nil {
		return err
	}
	// The user's hooks and signing key have no business here.
	return d.git(ctx,
		[]string{"init", "--quiet", "--initial-branch=main"},
		[]string{"config", "user.name", "darn demo"},
		[]string{"config", "user.email", "demo@example.com"},
		[]string{"config", "commit.gpgsign", "false"},
		[]string{"config", "core.hooksPath", os.DevNull},
		[]string{"add", "--all"},
		[]string{"commit", "--quiet", "--message", "Add the smoke suite"},
	)
}

func (d *Demo) git(ctx context.Context, commands ...[]string) error {
	// GIT_DIR and its like would aim git at another repository.
	env := slices.DeleteFunc(secret.ChildEnv(nil), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	for _, args := range commands {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env = d.Dir, append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			return fault.Environment("git %s: %w\n%sThe demo needs git 2.28 or newer", args[0], err, out)
		}
	}
	return nil
}
