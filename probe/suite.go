// Package probe runs a suite with its own Playwright, and can hold each step while darn looks at the live page.
package probe

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
)

//go:embed preload/*.cjs
var preload embed.FS

// SiblingPrefix starts the name of the temporary config that sits beside the suite's own during a run.
const SiblingPrefix = ".darn-run-"

// Suite is a Playwright project, ready to run.
type Suite struct {
	Dir string

	config     string // the suite's own
	playwright string // the package's folder, or its name under Plug'n'Play
	command    []string
	scripts    string // where the preload is unpacked
	env        []string
	urlNames   []string // the variables from which the suite reads its deployment
}

// Open finds the Playwright config and package of the suite in dir. named may be empty.
// The suite's processes get env and no other variables.
func Open(dir, named, stateDir string, env []string) (*Suite, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, fault.Input("%w\nRun darn in the test repository", err)
	}
	s := &Suite{Dir: dir, env: env}
	if s.config, err = findConfig(dir, named); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(s.config)
	if err != nil {
		return nil, fault.Input("cannot read the Playwright config: %w\nCheck playwright_config in darn.yaml", err)
	}
	s.urlNames = []string{"BASE_URL", "PLAYWRIGHT_BASE_URL", "PLAYWRIGHT_TEST_BASE_URL"}
	for _, found := range baseURLVariable.FindAllSubmatch(text, -1) {
		s.urlNames = append(s.urlNames, string(found[1]))
	}
	if err := s.findPlaywright(); err != nil {
		return nil, err
	}
	s.scripts, err = unpack(stateDir)
	return s, err
}

var baseURLVariable = regexp.MustCompile(`(?i)\bbase_?url\s*[:=]\s*process\.env(?:\.|\[['"])(\w*(?:URL|URI|ORIGIN)\w*)`)

func findConfig(dir, named string) (string, error) {
	if filepath.IsAbs(named) {
		return named, nil
	}
	if named != "" {
		return filepath.Join(dir, named), nil
	}
	for _, name := range config.PlaywrightConfigs {
		if path := filepath.Join(dir, name); exists(path) {
			return path, nil
		}
	}
	return "", fault.Input("no Playwright project in %s: it has no playwright.config file\n"+
		"Run darn in the test repository, or set playwright_config in darn.yaml", dir)
}

func (s *Suite) findPlaywright() error {
	for dir := filepath.Dir(s.config); ; dir = filepath.Dir(dir) {
		for _, name := range []string{"@playwright/test", "playwright"} {
			if folder := filepath.Join(dir, "node_modules", name); exists(filepath.Join(folder, "cli.js")) {
				s.playwright, s.command = folder, []string{"node", filepath.Join(folder, "cli.js")}
				if name == "playwright" {
					s.playwright = filepath.Join(folder, "test")
				}
				return checkVersion(folder)
			}
		}
		if exists(filepath.Join(dir, ".pnp.cjs")) {
			s.playwright, s.command = "@playwright/test", []string{"yarn", "run", "--binaries-only", "playwright"}
			return nil
		}
		if dir == filepath.Dir(dir) {
			return fault.Input("Playwright is not installed for %s\nInstall the suite's packages first, such as with npm ci", s.Dir)
		}
	}
}

func checkVersion(folder string) error {
	var manifest struct{ Version string }
	var major, minor int
	text, err := os.ReadFile(filepath.Join(folder, "package.json"))
	if err == nil {
		err = json.Unmarshal(text, &manifest)
	}
	if err == nil {
		_, err = fmt.Sscanf(manifest.Version, "%d.%d", &major, &minor)
	}
	if err != nil {
		return fault.Input("cannot tell the version of Playwright in %s: %w\nInstall the suite's packages again", folder, err)
	}
	if major == 1 && minor < 45 {
		return fault.Input("the suite uses Playwright %s, and darn needs 1.45 or later\nUpgrade @playwright/test", manifest.Version)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// unpack writes the preload under a node_modules folder, where Playwright does not transform it.
func unpack(stateDir string) (string, error) {
	names, _ := fs.Glob(preload, "preload/*")
	sum, texts := sha256.New(), map[string][]byte{}
	for _, name := range names {
		text, _ := preload.ReadFile(name)
		texts[filepath.Base(name)] = text
		sum.Write(text)
	}
	folder := filepath.Join(stateDir, "node_modules", fmt.Sprintf("darn-%x", sum.Sum(nil)[:6]))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", fmt.Errorf("preparing the state folder: %w", err)
	}
	for name, text := range texts {
		if path := filepath.Join(folder, name); !exists(path) {
			if err := renameio.WriteFile(path, text, 0o600); err != nil {
				return "", fmt.Errorf("preparing the state folder: %w", err)
			}
		}
	}
	return folder, nil
}

// writeSibling writes a config that wraps the suite's own. It has to sit beside it, as a config's paths are
// relative to its folder.
func (s *Suite) writeSibling() (string, error) {
	extension := filepath.Ext(s.config)
	theirs, _ := json.Marshal("./" + filepath.Base(s.config))
	ours, _ := json.Marshal(filepath.Join(s.scripts, "config.cjs"))
	text := fmt.Sprintf("import darn from %s;\nimport * as theirs from %s;\nexport default darn.configure(theirs, %s);\n", ours, theirs, s.quotedConfig())
	if strings.HasPrefix(extension, ".c") {
		text = fmt.Sprintf("module.exports = require(%s).configure(require(%s), %s);\n", ours, theirs, s.quotedConfig())
	}
	// Runs may overlap. Each takes the first name that is free, as Playwright compiles a file anew under each new name.
	for n := 1; ; n++ {
		path := filepath.Join(filepath.Dir(s.config), fmt.Sprint(SiblingPrefix, n, extension))
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.WriteString(text)
		return path, errors.Join(err, file.Close())
	}
}

func (s *Suite) quotedConfig() []byte {
	quoted, _ := json.Marshal(s.config)
	return quoted
}

// scratchPrefix starts the name of a run's temporary folder. It is short, as the folder holds a socket.
func (s *Suite) scratchPrefix() string {
	sum := sha256.Sum256([]byte(s.Dir))
	return fmt.Sprintf("darn-%x-", sum[:4])
}

// Scratch makes a temporary folder that RemoveLeftovers knows.
func (s *Suite) Scratch() (string, error) { return os.MkdirTemp("", s.scratchPrefix()) }

// RemoveLeftovers removes the temporary configs and folders of runs that were killed. The caller holds the suite's lock.
func (s *Suite) RemoveLeftovers() {
	for prefix, folder := range map[string]string{SiblingPrefix: filepath.Dir(s.config), s.scratchPrefix(): os.TempDir()} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), prefix) {
				_ = os.RemoveAll(filepath.Join(folder, entry.Name()))
			}
		}
	}
}

// relative makes a path of the suite relative to its folder.
func (s *Suite) relative(path string) string {
	if inside, err := filepath.Rel(s.Dir, path); err == nil {
		return filepath.ToSlash(inside)
	}
	return path
}
