// Package npmcache installs npm packages once, in the user's cache folder.
package npmcache

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/secret"
)

// The newest and the oldest Playwright that darn is tested with.
const (
	PlaywrightCurrent = "1.66.1"
	PlaywrightOldest  = "1.45.3"
)

// Cache is a folder of installs. Several processes may use one at once.
type Cache struct {
	Dir string
	// Progress, if set, is told before an install starts.
	Progress func(string)
}

// Default is the cache under os.UserCacheDir.
func Default() (Cache, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return Cache{}, fault.Environment("no cache folder: %w\nSet HOME or XDG_CACHE_HOME", err)
	}
	return Cache{Dir: filepath.Join(dir, "darn", "npm")}, nil
}

// Playwright returns a node_modules folder that holds this version of @playwright/test.
func (c Cache) Playwright(ctx context.Context, version string) (string, error) {
	return c.Install(ctx, "playwright-"+version, "@playwright/test@"+version)
}

// Install returns a node_modules folder that holds the packages, each given as name@version. It runs no install scripts.
func (c Cache) Install(ctx context.Context, name string, packages ...string) (string, error) {
	sum := sha256.Sum256([]byte(strings.Join(packages, " ")))
	dir := filepath.Join(c.Dir, fmt.Sprintf("%s-%x", name, sum[:4]))
	modules := filepath.Join(dir, "node_modules")
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return "", fault.Environment("cannot create the cache: %w\nSet XDG_CACHE_HOME to a writable folder", err)
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", fmt.Errorf("waiting for another install of %s: %w", name, err)
	}
	defer func() { _ = lock.Unlock() }()
	if _, err := os.Stat(modules); err == nil {
		return modules, nil
	}
	if c.Progress != nil {
		c.Progress(fmt.Sprintf("Installing %s into %s", strings.Join(packages, ", "), dir))
	}
	// An interrupted install must not pass for a whole one, so it takes its name last.
	partial := dir + ".partial"
	for _, stale := range []string{dir, partial} {
		if err := os.RemoveAll(stale); err != nil {
			return "", err
		}
	}
	if err := npmInstall(ctx, partial, packages); err != nil {
		return "", err
	}
	return modules, os.Rename(partial, dir)
}

func npmInstall(ctx context.Context, dir string, packages []string) error {
	if _, err := exec.LookPath("npm"); err != nil {
		return fault.Environment("npm is not on PATH\nInstall Node.js 20 or newer")
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte("{\"private\": true}\n"), 0o644); err != nil {
		return err
	}
	args := []string{"install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--save-exact", "--loglevel=error"}
	cmd := exec.CommandContext(ctx, "npm", append(args, packages...)...)
	cmd.Dir, cmd.Env = dir, secret.ChildEnv(nil)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fault.Environment("npm could not install %s: %w\n%s\nCheck the network and npm's registry setting, then try again",
			strings.Join(packages, ", "), err, secret.NewRedactor().String(strings.TrimSpace(string(out))))
	}
	return nil
}
