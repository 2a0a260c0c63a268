package testkit

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Suite returns a temporary git repository with the files committed on main and this version of Playwright
// linked as node_modules. It adds a package.json and a .gitignore unless files has them.
func Suite(t testing.TB, files map[string]string, version string) string {
	t.Helper()
	all := map[string]string{
		"package.json": `{"private": true, "devDependencies": {"@playwright/test": "` + version + `"}}` + "\n",
		".gitignore":   "node_modules\ntest-results/\nplaywright-report/\n",
	}
	maps.Copy(all, files)
	dir := Repo(t, all)
	check(t, os.Symlink(Playwright(t, version), filepath.Join(dir, "node_modules")))
	// A pattern that ends in a slash does not match the link.
	WriteFiles(t, dir, map[string]string{".git/info/exclude": "node_modules\n"})
	return dir
}

// Repo returns a temporary git repository with the files committed on main.
func Repo(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	WriteFiles(t, dir, files)
	Git(t, dir, "init", "--quiet", "--initial-branch=main")
	Git(t, dir, "config", "user.name", "darn test")
	Git(t, dir, "config", "user.email", "test@example.com")
	Git(t, dir, "config", "commit.gpgsign", "false")
	Git(t, dir, "add", "--all")
	Git(t, dir, "commit", "--quiet", "--allow-empty", "--message", "Add the suite")
	return dir
}

// WriteFiles writes files, keyed by their slash-separated paths, under dir.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// ReadFile returns the text of a file under dir.
func ReadFile(t testing.TB, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	check(t, err)
	return string(text)
}

// Git runs git in dir, apart from the user's own git settings, and returns its output without the last newline.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, stderr.String())
	}
	return strings.TrimSuffix(string(out), "\n")
}
