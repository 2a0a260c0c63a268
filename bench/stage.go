package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/darn-dev/darn/internal/npmcache"
)

// stage is a case set up to run: both versions of its app, and its suite alone in a git repository.
type stage struct {
	benchCase
	*bench
	oldURL, newURL string
	scratch, suite string
	chromium       string
	cache          npmcache.Cache
}

// onStage sets a case up, calls play, and takes everything down again.
func (b *bench) onStage(ctx context.Context, c benchCase, play func(*stage) error) (err error) {
	s := &stage{benchCase: c, bench: b}
	if s.chromium, err = findChromium(); err != nil {
		return err
	}
	if s.cache, err = npmcache.Default(); err != nil {
		return err
	}
	s.cache.Progress = func(text string) { fmt.Fprintln(os.Stderr, text) }
	if s.scratch, err = os.MkdirTemp("", "darn-bench-"); err != nil {
		return err
	}
	ctx, stopServers := context.WithCancel(ctx)
	var servers sync.WaitGroup
	defer func() {
		stopServers()
		servers.Wait()
		if err = errors.Join(err, os.RemoveAll(s.scratch)); err != nil {
			err = fmt.Errorf("%s: %w", c.name, err)
		}
	}()
	app, err := s.installApp(ctx)
	if err != nil {
		return err
	}
	if s.oldURL, err = serve(ctx, &servers, app, "old"); err != nil {
		return err
	}
	if s.newURL, err = serve(ctx, &servers, app, "new"); err != nil {
		return err
	}
	modules, err := s.cache.Playwright(ctx, s.playwright)
	if err != nil {
		return err
	}
	if err := s.checkOut(ctx, modules); err != nil {
		return err
	}
	return play(s)
}

func findChromium() (string, error) {
	for _, name := range []string{os.Getenv("CHROMIUM_PATH"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chromium found\nInstall it, or set CHROMIUM_PATH")
}

func (s *stage) installApp(ctx context.Context) (string, error) {
	app := filepath.Join(s.scratch, "app")
	if err := os.CopyFS(app, os.DirFS(s.dir)); err != nil {
		return "", err
	}
	var manifest struct{ Dependencies map[string]string }
	if err := readJSON(filepath.Join(app, "package.json"), &manifest); err != nil || len(manifest.Dependencies) == 0 {
		return app, err
	}
	var packages []string
	for _, name := range slices.Sorted(maps.Keys(manifest.Dependencies)) {
		packages = append(packages, name+"@"+manifest.Dependencies[name])
	}
	modules, err := s.cache.Install(ctx, "case-"+s.name, packages...)
	if err != nil {
		return "", err
	}
	return app, os.Symlink(modules, filepath.Join(app, "node_modules"))
}

// serve starts one version of an app, which runs until ctx ends, and returns its URL.
func serve(ctx context.Context, servers *sync.WaitGroup, app, version string) (string, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	address := free.Addr().(*net.TCPAddr)
	if err := free.Close(); err != nil {
		return "", err
	}
	var output bytes.Buffer
	server := command(ctx, app, cleanEnv(false), "node", "serve.mjs", version, fmt.Sprint(address.Port))
	server.Stderr = &output
	ended := make(chan error, 1)
	servers.Go(func() { ended <- server.Run() })
	for patience := time.After(2 * time.Minute); ; {
		if connection, err := net.Dial("tcp", address.String()); err == nil {
			return "http://" + address.String(), connection.Close()
		}
		select {
		case err := <-ended:
			return "", fmt.Errorf("the %s app ended: %v\n%s", version, err, &output)
		case <-patience:
			return "", fmt.Errorf("the %s app did not start", version)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// checkOut commits the suite to a fresh repository.
func (s *stage) checkOut(ctx context.Context, modules string) error {
	s.suite = filepath.Join(s.scratch, "suite")
	if err := os.CopyFS(s.suite, os.DirFS(filepath.Join(s.dir, "suite"))); err != nil {
		return err
	}
	manifest := filepath.Join(s.suite, "package.json")
	if _, err := os.Stat(manifest); err != nil {
		if err := writeFile(manifest, `{"name": "suite", "private": true}`+"\n"); err != nil {
			return err
		}
	}
	if _, err := s.git(ctx, "init", "-b", "main"); err != nil {
		return err
	}
	linked := os.Symlink(modules, filepath.Join(s.suite, "node_modules"))
	excluded := writeFile(filepath.Join(s.suite, ".git", "info", "exclude"), "node_modules\ntest-results\n.auth\n")
	_, added := s.git(ctx, "add", "-A")
	_, committed := s.git(ctx, "commit", "-m", "suite")
	return errors.Join(linked, excluded, added, committed)
}

// reset takes the suite back to how the case has it.
func (s *stage) reset(ctx context.Context) error {
	_, restored := s.git(ctx, "reset", "--hard")
	_, cleaned := s.git(ctx, "clean", "-fd")
	return errors.Join(restored, cleaned)
}

func (s *stage) git(ctx context.Context, args ...string) (string, error) {
	env := append(cleanEnv(false), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	git := command(ctx, s.suite, env, "git", slices.Concat([]string{"-c", "user.name=bench", "-c", "user.email=bench@example.invalid"}, args)...)
	var complaint bytes.Buffer
	git.Stderr = &complaint
	output, err := git.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w\n%s", args[0], err, &complaint)
	}
	return string(output), nil
}

// gitFiles runs a git command that lists files.
func (s *stage) gitFiles(ctx context.Context, args ...string) ([]string, error) {
	output, err := s.git(ctx, append(args, "-z")...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}
