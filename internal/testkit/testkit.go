// Package testkit gives tests the real things that they drive: the binary, Playwright, Chromium and git.
package testkit

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/darn-dev/darn/internal/chromium"
	"github.com/darn-dev/darn/internal/npmcache"
)

// The newest and the oldest Playwright that darn supports.
const (
	PlaywrightCurrent = npmcache.PlaywrightCurrent
	PlaywrightOldest  = npmcache.PlaywrightOldest
)

// Taken at start-up, as tests change their folder and their HOME.
var (
	startDir, startDirErr = os.Getwd()
	startEnv              = os.Environ()
	cache, cacheErr       = npmcache.Default()
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Root is the top of darn's own source tree.
func Root(t testing.TB) string {
	t.Helper()
	check(t, startDirErr)
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("no go.mod above %s", startDir)
	return ""
}

// sharedPath names a file that every test process of this user can find.
func sharedPath(t testing.TB, name string) string {
	t.Helper()
	check(t, cacheErr)
	dir := filepath.Join(filepath.Dir(cache.Dir), "test")
	check(t, os.MkdirAll(dir, 0o755))
	return filepath.Join(dir, name)
}

var build struct {
	sync.Once
	err error
}

// Darn returns the path of the binary, built from this tree. Packages share it: go build relinks only a stale one.
func Darn(t testing.TB) string {
	t.Helper()
	root := Root(t)
	tree := sha256.Sum256([]byte(root))
	dir := sharedPath(t, fmt.Sprintf("bin-%x", tree[:4]))
	binary := filepath.Join(dir, "darn")
	build.Do(func() {
		lock := flock.New(dir + ".lock")
		if build.err = lock.Lock(); build.err != nil {
			return
		}
		defer func() { _ = lock.Unlock() }()
		cmd := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "./cmd/darn")
		cmd.Dir, cmd.Env = root, startEnv
		if out, err := cmd.CombinedOutput(); err != nil {
			build.err = fmt.Errorf("building darn: %w\n%s", err, out)
		}
	})
	check(t, build.err)
	return binary
}

// Playwright returns a cached node_modules folder with this version of @playwright/test. Do not write to it.
func Playwright(t testing.TB, version string) string {
	t.Helper()
	check(t, cacheErr)
	modules, err := cache.Playwright(t.Context(), version)
	check(t, err)
	return modules
}

// NPM returns a cached node_modules folder with the packages, each given as name@version. Do not write to it.
func NPM(t testing.TB, name string, packages ...string) string {
	t.Helper()
	check(t, cacheErr)
	modules, err := cache.Install(t.Context(), name, packages...)
	check(t, err)
	return modules
}

// Chromium returns the browser's path, to be passed on as CHROMIUM_PATH, and takes BrowserLock. Without a browser the test fails.
func Chromium(t testing.TB) string {
	t.Helper()
	path, err := chromium.Find(t.Context(), Playwright(t, PlaywrightCurrent))
	check(t, err)
	BrowserLock(t)
	return path
}

var browser struct {
	sync.Mutex
	lock    *flock.Flock
	holders int
}

// BrowserLock keeps other packages' browser tests waiting until t ends: side by side, they starve each other
// into timeouts. A test and its subtests may take it more than once.
func BrowserLock(t testing.TB) {
	t.Helper()
	browser.Lock()
	defer browser.Unlock()
	if browser.holders == 0 {
		browser.lock = flock.New(sharedPath(t, "browser.lock"))
		check(t, browser.lock.Lock())
	}
	browser.holders++
	t.Cleanup(func() {
		browser.Lock()
		defer browser.Unlock()
		if browser.holders--; browser.holders == 0 {
			check(t, browser.lock.Unlock())
		}
	})
}
