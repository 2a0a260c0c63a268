package setup

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/setup/survey"
)

// CIOptions choose the workflows. The zero value of each is its default.
type CIOptions struct {
	Only         string // repair or nightly
	Environment  string // main's deployment, for the nightly run and the baseline
	Repository   string // this one, as owner/repo
	Shards       int    // machines for the nightly run
	RepairShards int
	Version      string // darn's own, to which the workflows are pinned
}

const (
	maxShards          = 256 // the size of the largest matrix
	unknownRepository  = "OWNER/TESTS"
	urlFromTheSettings = "${{ vars.DARN_URL }}"
)

// plan is what the workflow templates see.
type plan struct {
	*survey.Survey
	CIOptions
	Frontend string
	Branch   string
	Main     config.Environment // without a Name if darn.yaml does not list it
	Minutes  int
	Gated    bool // the suite has a formatter or a linter
}

// InitCI writes the workflows for the suite in dir. It leaves alone those that people have edited.
func InitCI(ctx context.Context, dir string, options CIOptions, dialog *Dialog) error {
	p, err := newPlan(ctx, dir, options, dialog)
	if err != nil {
		return err
	}
	var files [][2]string
	if p.Only != "nightly" {
		files = [][2]string{
			{"repair.yml", "workflows/darn-repair.yml"}, {"followup.yml", "workflows/darn-followup.yml"},
			{"frontend-actions.yml", "darn/frontend-actions.yml"}, {"frontend-drone.yml", "darn/frontend-drone.yml"},
		}
	}
	if p.Only != "repair" {
		files = append(files, [2]string{"nightly.yml", "workflows/darn-nightly.yml"})
	}
	changes := make([]change, len(files))
	for i, file := range files {
		if changes[i], err = generate(filepath.Join(p.Top, ".github", file[1]), file[0], p); err != nil {
			return err
		}
	}
	if err := apply(dialog.Out, dir, changes); err != nil {
		return err
	}
	next, err := render("next-steps", p)
	dialog.say("%s", strings.TrimRight(next, "\n"))
	return err
}

func newPlan(ctx context.Context, dir string, options CIOptions, dialog *Dialog) (plan, error) {
	if !slices.Contains([]string{"", "repair", "nightly"}, options.Only) {
		return plan{}, fault.Input("--only cannot be %q\nGive repair or nightly", options.Only)
	}
	for _, shards := range []*int{&options.Shards, &options.RepairShards} {
		if *shards < 0 || *shards > maxShards {
			return plan{}, fault.Input("there cannot be %d shards\nGive a number from 1 to %d", *shards, maxShards)
		}
		*shards = max(*shards, 1)
	}
	cfg, found, err := survey.Load(dir)
	if err != nil {
		return plan{}, err
	}
	// Beside waiting and probing, a job installs the suite and proves the repairs.
	minutes := 25 + int(math.Ceil((cfg.Limits.Time + cfg.Limits.DeployWait).Minutes()))
	p := plan{Survey: found, CIOptions: options, Frontend: cfg.Frontend, Branch: found.DefaultBranch(ctx), Minutes: minutes}
	p.Gated = cmp.Or(cfg.Format, cfg.Lint, found.Tools.Format, found.Tools.Lint) != ""
	if repo, ok := found.Remote(ctx); ok {
		p.Repository = cmp.Or(p.Repository, repo.String())
	}
	if p.Repository == "" && p.Only != "nightly" {
		p.Repository, err = dialog.ask(ctx, "This repository on GitHub, as owner/repo", "", optional(config.CheckRepository))
	}
	p.Repository = cmp.Or(p.Repository, unknownRepository)
	if err = cmp.Or(err, config.CheckRepository(p.Repository)); err == nil && p.Only != "repair" {
		p.Main, err = mainDeployment(ctx, dialog, cfg, options.Environment)
	}
	return p, err
}

// mainDeployment finds a deployment that exists without a pull request.
func mainDeployment(ctx context.Context, dialog *Dialog, cfg config.Config, name string) (config.Environment, error) {
	var unlabelled, labelled []string
	url := ""
	for _, name := range cfg.EnvironmentNames() {
		env := cfg.Environments[name]
		switch {
		case env.NeedsPR():
		case env.Label == "":
			unlabelled = append(unlabelled, name)
		default: // pull requests are deployed there too
			labelled = append(labelled, name)
		}
		if !strings.Contains(env.BaselineURL, config.PRPlaceholder) {
			url = cmp.Or(url, env.BaselineURL)
		}
	}
	usable := slices.Concat(unlabelled, labelled)
	check := func(name string) error {
		if !slices.Contains(usable, name) {
			return fault.Input("darn.yaml has no environment %q that exists without a pull request\nAdd it, or choose from: %s", name, cmp.Or(strings.Join(usable, ", "), "none"))
		}
		return nil
	}
	var err error
	switch {
	case name != "":
		err = check(name)
	case len(usable) == 0, len(unlabelled) == 0 && url != "":
		return config.Environment{URL: withoutLogin(url)}, nil
	case len(usable) == 1:
		name = usable[0]
	default:
		name, err = dialog.ask(ctx, "Environment that runs the frontend's main branch ("+strings.Join(usable, ", ")+")", usable[0], check)
	}
	return config.Environment{Name: name, URL: withoutLogin(cfg.Environments[name].URL)}, err
}

// withoutLogin keeps a password out of the workflow, and so out of its logs.
func withoutLogin(url string) string {
	if parsed, err := config.ParseURL(url); err != nil {
		return urlFromTheSettings
	} else if parsed.User != nil {
		return "${{ secrets.DARN_URL }}"
	}
	return url
}

var release = regexp.MustCompile(`^v\d+\.\d+\.\d+$`)

// Released reports whether this build of darn can be downloaded.
func (p plan) Released() bool { return release.MatchString(p.Version) }

// Ref is the tag or branch from which the workflows take darn.
func (p plan) Ref() string { return cmp.Or(release.FindString(p.Version), "main") }

// OnDefaultBranch is a condition that a manual run on another branch fails.
func (p plan) OnDefaultBranch() string {
	return "github.ref == 'refs/heads/" + strings.ReplaceAll(p.Branch, "'", "''") + "'"
}

// FromTop gives an absolute path as actions take it.
func (p plan) FromTop(file string) string { return survey.Relative(p.Top, file) }

// Folder is the suite's, and empty at the top of the repository.
func (p plan) Folder() string {
	if p.Root == p.Top {
		return ""
	}
	return p.FromTop(p.Root)
}

// InSuite is a file of the suite's folder, from the top.
func (p plan) InSuite(name string) string { return path.Join(p.Folder(), name) }

// Dispatch is the command of the frontend's step, as YAML.
func (p plan) Dispatch() string {
	command := "darn dispatch --report playwright-report --repo " + p.Repository
	if folder := p.Folder(); folder != "" {
		return yamlString(command + " --suite " + shellWord(folder))
	}
	return command
}

// EnvFlag selects main's deployment.
func (p plan) EnvFlag() string {
	if p.Main.Name == "" {
		return ""
	}
	return " --env " + p.Main.Name
}

// Actions allows no secret called GITHUB_*, and the templates set the others themselves.
var reservedVariable = regexp.MustCompile(`(?i)^(GITHUB_.*|DARN_.*|GH_TOKEN|OPENAI_API_KEY|USER|USERNAME)$`)

// Secrets are the suite's own.
func (p plan) Secrets() []string {
	return slices.DeleteFunc(slices.Clone(p.Credentials), reservedVariable.MatchString)
}

// A token is how a job reaches GitHub.
type token struct {
	App bool // if not, the workflow's own token serves
	// The repositories for which a step mints a token with just these permissions. One token cannot
	// span two owners; there, or while a repository is unknown, darn gets the App's key and mints its own.
	Owner, Repositories string
	Permissions         []string
}

// Token reaches the test repository and the frontend.
func (p plan) Token(permissions ...string) token {
	owner, tests, _ := strings.Cut(p.Repository, "/")
	frontendOwner, frontend, _ := strings.Cut(p.Frontend, "/")
	if !strings.EqualFold(owner, frontendOwner) {
		return token{App: true}
	}
	return token{true, owner, strings.Join(slices.Compact([]string{tests, frontend}), ","), permissions}
}

// NightlyToken needs no App in a repository that has no frontend.
func (p plan) NightlyToken(permissions ...string) token {
	if p.Frontend == "" {
		return token{Permissions: permissions}
	}
	return p.Token(permissions...)
}

func numbers(count int) string {
	list := make([]string, count)
	for i := range list {
		list[i] = fmt.Sprint(i + 1)
	}
	return "[" + strings.Join(list, ", ") + "]"
}

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
