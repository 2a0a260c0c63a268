package config

import (
	"os"
	"path/filepath"
	"reflect"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// FileName is the name of the configuration file.
const FileName = "darn.yaml"

// FileNames are the names that it may have.
var FileNames = []string{FileName, "darn.yml"}

const maxFileSize = 256 << 10

// PlaywrightConfigs are the file names that Playwright looks for, in its own order.
var PlaywrightConfigs = []string{
	"playwright.config.ts", "playwright.config.js", "playwright.config.mts",
	"playwright.config.mjs", "playwright.config.cts", "playwright.config.cjs",
}

// Load returns the configuration that applies in dir: the defaults, then darn.yaml if there is one, then the
// DARN_* variables. Without darn.yaml or a Playwright config at or above dir, Root is dir itself.
func Load(dir string) (Config, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Config{}, err
	}
	d := newDecoder()
	cfg := Default()
	if cfg.File = findUp(dir, FileNames...); cfg.File != "" {
		cfg.Root = filepath.Dir(cfg.File)
		text, err := plain.ReadFile(cfg.File, maxFileSize)
		if err != nil {
			return Config{}, fault.Input("cannot read %s: %w\nMake it a readable YAML file, or remove it", cfg.File, err)
		}
		if err := d.document(filepath.Base(cfg.File), text, &cfg); err != nil {
			return Config{}, err
		}
	} else if found := findUp(dir, PlaywrightConfigs...); found != "" {
		cfg.Root = filepath.Dir(found)
	} else {
		cfg.Root = dir
	}
	if err := d.variables(reflect.ValueOf(&cfg).Elem(), ""); err != nil {
		return Config{}, err
	}
	if err := d.validate(cfg); err != nil {
		return Config{}, err
	}
	return cfg, nil
}

// Parse reads the text of a darn.yaml alone, with no variables.
func Parse(text []byte) (Config, error) {
	d := newDecoder()
	cfg := Default()
	if err := d.document(FileName, text, &cfg); err != nil {
		return Config{}, err
	}
	return cfg, d.validate(cfg)
}

// Path makes a path from the configuration absolute. An empty one stays empty.
func (c Config) Path(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Root, path)
}

// findUp stops at the top of the repository: a file above it belongs to someone else.
func findUp(dir string, names ...string) string {
	for {
		for _, name := range names {
			if path := filepath.Join(dir, name); exists(path) {
				return path
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir || exists(filepath.Join(dir, ".git")) {
			return ""
		}
		dir = parent
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
