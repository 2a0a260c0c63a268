package survey

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// Tools are the repository's package manager and the commands that go with it.
type Tools struct {
	Manager  string // npm, pnpm or yarn
	Pinned   bool   // package.json names the manager's version
	Lockfile string // absolute; empty without one
	Install  string
	Exec     string // runs a program from node_modules
	NodeFile string // absolute: .nvmrc or .node-version, if there is one
	Format   string
	Lint     string
	// HoldsApp says that the app's source lives here too.
	HoldsApp bool
}

type manifest struct {
	PackageManager  string
	Dependencies    map[string]any
	DevDependencies map[string]any
	ESLintConfig    any
}

var (
	lockfiles  = [][2]string{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"package-lock.json", "npm"}, {"npm-shrinkwrap.json", "npm"}}
	frameworks = []string{"react", "vue", "svelte", "@angular/core", "next", "nuxt", "astro", "solid-js", "lit", "vite", "webpack"}
)

// readTools looks from dir up to top, as a workspace keeps its lockfile and linters above its packages.
func readTools(dir, top string) (Tools, error) {
	var t Tools
	var byLockfile string
	var berry, eslintConfigured bool
	packages := map[string]any{}
	for ; ; dir = filepath.Dir(dir) {
		m, err := readManifest(filepath.Join(dir, "package.json"))
		if err != nil {
			return Tools{}, err
		}
		maps.Copy(packages, m.Dependencies)
		maps.Copy(packages, m.DevDependencies)
		if name, version, _ := strings.Cut(m.PackageManager, "@"); !t.Pinned && slices.Contains([]string{"npm", "pnpm", "yarn"}, name) {
			t.Manager, t.Pinned, berry = name, true, !strings.HasPrefix(version, "1.")
		}
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed shows no tools
		for _, entry := range entries {
			name := entry.Name()
			eslintConfigured = eslintConfigured || strings.HasPrefix(name, "eslint.config.") || strings.HasPrefix(name, ".eslintrc")
			berry = berry || name == ".yarnrc.yml"
			if name == ".nvmrc" || name == ".node-version" {
				t.NodeFile = cmp.Or(t.NodeFile, filepath.Join(dir, name))
			}
		}
		eslintConfigured = eslintConfigured || m.ESLintConfig != nil
		for _, lock := range lockfiles {
			if path := filepath.Join(dir, lock[0]); t.Lockfile == "" && (!t.Pinned || t.Manager == lock[1]) && exists(path) {
				t.Lockfile, byLockfile = path, lock[1]
			}
		}
		if dir == top || dir == filepath.Dir(dir) {
			break
		}
	}

	t.Manager = cmp.Or(t.Manager, byLockfile, "npm")
	t.Exec = map[string]string{"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn"}[t.Manager]
	switch {
	case t.Lockfile == "":
		t.Install = t.Manager + " install"
	case t.Manager == "npm":
		t.Install = "npm ci"
	case t.Manager == "yarn" && berry:
		t.Install = "yarn install --immutable"
	default:
		t.Install = t.Manager + " install --frozen-lockfile"
	}

	has := func(name string) bool { return packages[name] != nil }
	switch {
	case has("prettier"):
		t.Format = t.Exec + " prettier --write"
	case has("@biomejs/biome"):
		t.Format = t.Exec + " biome format --write"
	}
	switch {
	case has("eslint") && eslintConfigured:
		t.Lint = t.Exec + " eslint"
	case has("@biomejs/biome"):
		t.Lint = t.Exec + " biome lint"
	case has("oxlint"):
		t.Lint = t.Exec + " oxlint"
	}
	t.HoldsApp = slices.ContainsFunc(frameworks, has)
	return t, nil
}

func readManifest(path string) (m manifest, err error) {
	text, err := plain.ReadFile(path, 16<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil {
		return m, fault.Input("cannot read %s: %w\nCorrect the file, and try again", path, err)
	}
	return m, nil
}
