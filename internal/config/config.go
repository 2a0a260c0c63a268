// Package config reads darn.yaml and the DARN_* variables.
//
// To add a key, add a field with a yaml and a doc tag, and an env tag if a variable may set it.
// Then run go generate, which rewrites the JSON Schema.
package config

//go:generate go test -run TestSchema -update

import "time"

// Config is darn.yaml, with defaults filled in.
type Config struct {
	// Root is the folder that holds darn.yaml, or else the Playwright config. It is not part of the file.
	Root string `yaml:"-"`
	// File is the path of darn.yaml, and empty when there is none.
	File string `yaml:"-"`

	Frontend     string                 `yaml:"frontend" env:"DARN_FRONTEND" doc:"The frontend repository, as owner/repo."`
	Environments map[string]Environment `yaml:"environments" doc:"The deployments that darn may test, by name."`
	Smoke        string                 `yaml:"smoke" env:"DARN_SMOKE" doc:"A --grep pattern for runs that name no spec."`
	Prefer       []string               `yaml:"prefer" env:"DARN_PREFER" enum:"role,label,placeholder,text,alt,title,testid,css" doc:"The kinds of locator to write, best first."`
	ThirdParty   []string               `yaml:"third_party" env:"DARN_THIRD_PARTY" doc:"Origins that tests may open besides the deployment."`
	PassEnv      []string               `yaml:"pass_env" env:"DARN_PASS_ENV" doc:"Those of darn's own credentials that tests get too, by variable name."`
	Editable     []string               `yaml:"editable" env:"DARN_EDITABLE" doc:"Globs of the paths that darn may edit."`
	Format       string                 `yaml:"format" env:"DARN_FORMAT" doc:"The format command. Changed files are appended."`
	Lint         string                 `yaml:"lint" env:"DARN_LINT" doc:"The lint command. Changed files are appended."`
	Playwright   string                 `yaml:"playwright_config" env:"DARN_PLAYWRIGHT_CONFIG" doc:"The Playwright config, when it is not playwright.config.* beside darn.yaml."`
	Limits       Limits                 `yaml:"limits" doc:"Caps on one run."`
	Model        Model                  `yaml:"model" doc:"Whether and which model is asked."`
	Analyze      Analyze                `yaml:"analyze" doc:"What darn analyze does after a test run."`
}

// Environment is a deployment that darn may test.
type Environment struct {
	// Name is set by Resolve.
	Name string `yaml:"-"`

	URL         string `yaml:"url" env:"DARN_URL" required:"true" doc:"The deployment. {pr} stands for the frontend PR's number."`
	BaselineURL string `yaml:"baseline_url" env:"DARN_BASELINE_URL" doc:"A deployment on which the suite is green."`
	Baseline    string `yaml:"baseline" env:"DARN_BASELINE" doc:"A file from darn record."`
	Label       string `yaml:"label" doc:"The label that the frontend PR must carry."`
	VersionURL  string `yaml:"version_url" env:"DARN_VERSION_URL" doc:"A URL that answers with the deployed commit. May hold {pr}."`
}

// Limits cap one run.
type Limits struct {
	Time       time.Duration `yaml:"time" env:"DARN_TIME_LIMIT" doc:"How long darn probes, such as 10m."`
	Attempts   int           `yaml:"attempts" env:"DARN_ATTEMPTS" min:"1" doc:"Attempts for one locator."`
	ModelCalls int           `yaml:"model_calls" env:"DARN_MODEL_CALLS" doc:"Model calls in one run."`
	DeployWait time.Duration `yaml:"deploy_wait" env:"DARN_DEPLOY_WAIT" doc:"How long darn waits for the frontend PR's commit to be deployed, such as 5m."`
}

// Model says whether and which model is asked.
type Model struct {
	Disabled    bool   `yaml:"disabled" env:"DARN_NO_MODEL" doc:"Ask no model, whatever key is set."`
	Name        string `yaml:"name" env:"DARN_MODEL" doc:"The model, or the Azure deployment."`
	Conventions string `yaml:"conventions" env:"DARN_CONVENTIONS" doc:"The file of conventions that the model reads. AGENTS.md by default."`
}

// Analyze sets up darn analyze.
type Analyze struct {
	Window    int     `yaml:"window" env:"DARN_WINDOW" min:"1" doc:"How many of a test's latest runs make its stability score."`
	Threshold float64 `yaml:"threshold" env:"DARN_THRESHOLD" doc:"The score, from 0 to 1, below which a test is unstable."`
	Catalogue string  `yaml:"catalogue" env:"DARN_CATALOGUE" doc:"The scenario catalogue: YAML, CSV, a Gherkin file or a folder of them."`
	BugsIn    string  `yaml:"bugs_in" env:"DARN_BUGS_IN" doc:"The repository, as owner/repo, in which product bugs become issues. Without it none are filed."`
	KeepDays  int     `yaml:"keep_days" env:"DARN_KEEP_DAYS" min:"1" doc:"For how many days evidence is kept."`
}

// Default is the configuration of a repository without darn.yaml.
func Default() Config {
	return Config{
		Prefer:  []string{"role", "label", "placeholder", "text", "alt", "title", "testid", "css"},
		Limits:  Limits{Time: 10 * time.Minute, Attempts: 3, ModelCalls: 25, DeployWait: 5 * time.Minute},
		Model:   Model{Name: "gpt-5.4"},
		Analyze: Analyze{Window: 5, Threshold: 0.75, KeepDays: 30},
	}
}
