// Package chromium finds a browser for the suites that come with darn: the demo's, the tests' and the benchmark's.
package chromium

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/secret"
)

// Variable names the browser to use. Those suites pass it to Playwright as executablePath.
const Variable = "CHROMIUM_PATH"

var programs = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
	"/Applications/Chromium.app/Contents/MacOS/Chromium",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
}

// Find returns CHROMIUM_PATH, a Chromium or Chrome on PATH, or the one that the Playwright in nodeModules has downloaded.
func Find(ctx context.Context, nodeModules string) (string, error) {
	if chosen := os.Getenv(Variable); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fault.Environment("%s does not name a program: %w\nCorrect it or unset it", Variable, err)
		}
		return filepath.Abs(path)
	}
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path, nil
		}
	}
	out, err := node(ctx, nodeModules, "-p", "require('./playwright-core').chromium.executablePath()").Output()
	if err == nil {
		if path, err := exec.LookPath(strings.TrimSpace(string(out))); err == nil {
			return path, nil
		}
	}
	return "", fault.Environment("found no Chromium\nInstall chromium with your package manager, or set %s", Variable)
}

// Ensure is Find, but has Playwright download its Chromium if there is none.
func Ensure(ctx context.Context, nodeModules string, progress func(string)) (string, error) {
	path, err := Find(ctx, nodeModules)
	if err == nil || os.Getenv(Variable) != "" {
		return path, err
	}
	progress("Downloading Chromium with Playwright")
	if out, err := node(ctx, nodeModules, "playwright-core/cli.js", "install", "--no-shell", "chromium").CombinedOutput(); err != nil {
		return "", fault.Environment("found no Chromium, and Playwright could not download one: %w\n%s\nInstall chromium with your package manager, or set %s",
			err, secret.NewRedactor().String(strings.TrimSpace(string(out))), Variable)
	}
	return Find(ctx, nodeModules)
}

func node(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "node", args...)
	cmd.Dir, cmd.Env = dir, secret.ChildEnv(nil)
	return cmd
}
