// Package config reads darn.yaml and the DARN_* variables.
package config

import "time"

// Config is darn.yaml, with defaults filled in.
type Config struct {
	// Root is the folder that holds darn.yaml, or else the Playwright config. It is not part of the file.
	Root string `yaml:"-"`

	Frontend     string                 `yaml:"frontend"` // owner/repo
	Environments map[string]Environment `yaml:"environments"`
	Smoke        string                 `yaml:"smoke"`             // a --grep pattern for runs that name no spec
	Prefer       []string               `yaml:"prefer"`            // role, label, placeholder, text, alt, title, testid, css
	ThirdParty   []string               `yaml:"third_party"`       // origins that tests may open besides the deployment
	PassEnv      []string               `yaml:"pass_env"`          // darn's own credentials that tests get too
	Editable     []string               `yaml:"editable"`          // globs of the paths that darn may edit
	Format       string                 `yaml:"format"`            // command; changed files are appended
	Lint         string                 `yaml:"lint"`              // command; changed files are appended
	Playwright   string                 `yaml:"playwright_config"` // when it is not playwright.config.*
	Limits       Limits                 `yaml:"limits"`
	Model        Model                  `yaml:"model"`
}

// Environment is a deployment that darn may test.
type Environment struct {
	URL         string `yaml:"url"` // may hold {pr}
	BaselineURL string `yaml:"baseline_url"`
	Baseline    string `yaml:"baseline"` // a file from darn record
	Label       string `yaml:"label"`    // the label that the frontend PR must carry
	VersionURL  string `yaml:"version_url"`
}

// Limits cap one run.
type Limits struct {
	Time       time.Duration `yaml:"time"`
	Attempts   int           `yaml:"attempts"`
	ModelCalls int           `yaml:"model_calls"`
}

// Model says whether and which model is asked.
type Model struct {
	Disabled    bool   `yaml:"disabled"`
	Name        string `yaml:"name"`
	Conventions string `yaml:"conventions"` // file; AGENTS.md by default
}

// Default is the configuration of a repository without darn.yaml.
func Default() Config {
	return Config{
		Prefer: []string{"role", "label", "placeholder", "text", "alt", "title", "testid", "css"},
		Limits: Limits{Time: 10 * time.Minute, Attempts: 3, ModelCalls: 25},
		Model:  Model{Name: "gpt-5.4"},
	}
}
