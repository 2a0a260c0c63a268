package setup

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/setup/survey"
)

const (
	conventionsFile = "TEST-CONVENTIONS.md"
	agentsFile      = "AGENTS.md"
)

// Answers are what a repository does not show.
type Answers struct {
	Frontend     string
	Environments []config.Environment
}

// facts are what the templates of darn init see.
type facts struct {
	*survey.Survey
	Answers
	Defaults    config.Config
	Order       []string
	Conventions string
}

// Init writes darn.yaml and the conventions file for the suite in dir, and points AGENTS.md to the latter.
// It asks for what neither given nor an existing darn.yaml says, and changes nothing that people wrote.
func Init(ctx context.Context, dir string, given Answers, dialog *Dialog) error {
	cfg, found, err := survey.Load(dir)
	if err != nil {
		return err
	}
	describe(dialog, found)
	f := facts{Survey: found, Defaults: config.Default(), Order: cfg.Prefer, Conventions: cmp.Or(cfg.Model.Conventions, conventionsFile)}
	if cfg.File == "" {
		f.Order = found.Prefer()
	}
	if f.Answers, err = complete(ctx, dialog, given, cfg, found); err != nil {
		return err
	}

	settings, err := settingsFile(cfg, f)
	if err != nil {
		return err
	}
	conventions, err := generate(cfg.Path(f.Conventions), "conventions.md", f)
	if err != nil {
		return err
	}
	changes := []change{settings, conventions}
	if agents, err := open(cfg.Path(agentsFile)); err != nil {
		return err
	} else if agents.path != conventions.path {
		if !strings.Contains(agents.before, f.Conventions) {
			err = agents.appendParagraph(fmt.Sprintf("Before you write or change a Playwright test, read %s.\n", plain.Code(f.Conventions)))
		}
		if changes = append(changes, agents); err != nil {
			return err
		}
	}
	dialog.say("")
	if err := apply(dialog.Out, dir, changes); err != nil {
		return err
	}
	dialog.say("\nNext%s:\n  darn doctor     check the set-up\n  darn            repair the suite\n  darn init ci    write the workflows", whereTo(dir, found))
	return nil
}

func whereTo(dir string, found *survey.Survey) string {
	if way := survey.Relative(dir, found.Root); way != "." && filepath.IsLocal(way) {
		return ", in " + way
	}
	return ""
}

func describe(dialog *Dialog, s *survey.Survey) {
	var habits []string
	for _, kind := range slices.SortedFunc(maps.Keys(s.Locators), func(a, b string) int { return cmp.Or(s.Locators[b]-s.Locators[a], cmp.Compare(a, b)) }) {
		habits = append(habits, fmt.Sprintf("%s %d", kind, s.Locators[kind]))
	}
	dialog.say("Read %s:", s.Root)
	for _, row := range [][2]string{
		{"Playwright", s.Config + ", with " + s.Tools.Manager}, {"Tests", fmt.Sprint(s.Tests)}, {"Projects", strings.Join(s.Projects, ", ")},
		{"Locators", strings.Join(habits, ", ")}, {"Test ids", s.TestIDAttribute}, {"Page objects", strings.Join(folded(s.PageObjects), ", ")},
		{"Fixtures", strings.Join(folded(s.Fixtures), ", ")}, {"Login", strings.Join(folded(s.Auth), ", ")}, {"Mocks", strings.Join(folded(s.Mocks), ", ")},
		{"Smoke tests", s.Smoke}, {"Format", s.Tools.Format}, {"Lint", s.Tools.Lint},
	} {
		if row[1] != "" {
			dialog.say("  %-14s%s", row[0], plain.Line(row[1]))
		}
	}
}

// folded names a few files, or else the folders that they are in.
func folded(files []string) []string {
	const few = 3
	if len(files) <= few {
		return files
	}
	var dirs []string
	for _, file := range files {
		dirs = append(dirs, path.Dir(strings.TrimSuffix(file, "/"))+"/")
	}
	slices.Sort(dirs)
	return folded(slices.Compact(dirs))
}

func places(files []string) string {
	var spans []string
	for _, place := range folded(files) {
		spans = append(spans, plain.Code(place))
	}
	return strings.Join(spans, ", ")
}

// complete returns the answers that darn.yaml does not hold yet.
func complete(ctx context.Context, dialog *Dialog, given Answers, cfg config.Config, found *survey.Survey) (a Answers, err error) {
	switch {
	case cfg.File != "" && cfg.Frontend != "":
		if given.Frontend != "" && given.Frontend != cfg.Frontend {
			return a, fault.Input("darn.yaml already names the frontend %s\nEdit the file to change it", cfg.Frontend)
		}
	case given.Frontend != "":
		a.Frontend, err = given.Frontend, config.CheckRepository(given.Frontend)
	default:
		a.Frontend, err = dialog.ask(ctx, "Frontend repository, as owner/repo (Enter for none)", cfg.Frontend, optional(config.CheckRepository))
	}
	if err != nil {
		return a, err
	}
	for _, env := range given.Environments {
		if old, known := cfg.Environments[env.Name]; !known {
			a.Environments, err = append(a.Environments, env), env.Check()
		} else if env.URL != old.URL || cmp.Or(env.Label, old.Label) != old.Label || cmp.Or(env.BaselineURL, old.BaselineURL) != old.BaselineURL {
			err = fault.Input("darn.yaml already has the environment %s\nEdit the file to change it", env.Name)
		}
		if err != nil {
			return a, err
		}
	}
	if len(given.Environments)+len(cfg.Environments) == 0 {
		a.Environments, err = askEnvironments(ctx, dialog, found, cmp.Or(a.Frontend, cfg.Frontend) != "")
	}
	return a, err
}

func askEnvironments(ctx context.Context, dialog *Dialog, found *survey.Survey, withLabels bool) (all []config.Environment, err error) {
	question, url, name := "URL of the deployment to test; {pr} stands for a PR's number", found.URL, "qa"
	// A server that Playwright starts is no deployment, and a login must not be copied into a new file.
	if found.StartsApp || strings.Contains(url, "@") {
		url = ""
	}
	if url == "" {
		question += " (Enter for none)"
	}
	for {
		var env config.Environment
		if env.URL, err = dialog.ask(ctx, question, url, optional(config.CheckURL)); err != nil || env.URL == "" {
			return all, err
		}
		env.Name, err = dialog.ask(ctx, "  Its name", name, func(name string) error {
			if slices.ContainsFunc(all, func(e config.Environment) bool { return e.Name == name }) {
				return fault.Input("that name is taken")
			}
			return config.Environment{Name: name, URL: env.URL}.Check()
		})
		if err == nil {
			env.BaselineURL, err = dialog.ask(ctx, "  URL of a deployment on which the suite is green (Enter for none)", "", optional(config.CheckURL))
		}
		if err == nil && withLabels {
			env.Label, err = dialog.ask(ctx, "  Label that deploys a frontend PR there (Enter for none)", "", func(string) error { return nil })
		}
		if err != nil {
			return nil, err
		}
		all = append(all, env)
		question, url, name = "URL of another deployment (Enter to finish)", "", ""
	}
}

// settingsFile is a new darn.yaml, or the old one with the new answers added as text, so that its comments and layout stay.
func settingsFile(cfg config.Config, f facts) (change, error) {
	c, err := open(cmp.Or(cfg.File, filepath.Join(f.Root, config.FileName)))
	if err != nil {
		return c, err
	}
	if !c.exists {
		c.after, err = render(config.FileName, f)
	} else {
		err = addAnswers(&c, f)
	}
	if err != nil || c.after == c.before {
		return c, err
	}
	if _, err := config.Parse([]byte(c.after)); err != nil {
		return c, fault.Input("cannot add to %s as it is laid out, and wrote nothing\nAdd the frontend and the environments by hand", c.path)
	}
	return c, nil
}

func addAnswers(c *change, f facts) error {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(c.before), &doc); err != nil {
		return err
	}
	keys, values := map[string]*yaml.Node{}, map[string]*yaml.Node{}
	for _, top := range doc.Content {
		for i := 0; i+1 < len(top.Content); i += 2 {
			keys[top.Content[i].Value], values[top.Content[i].Value] = top.Content[i], top.Content[i+1]
		}
	}
	var paragraphs []string
	if f.Frontend != "" {
		paragraphs = append(paragraphs, "frontend: "+yamlString(f.Frontend)+"\n")
	}
	if len(f.Environments) > 0 {
		entries, err := render("environments", f)
		if err != nil {
			return err
		}
		if key := keys["environments"]; key == nil {
			paragraphs = append(paragraphs, "environments:\n"+entries)
		} else {
			if siblings := values["environments"].Content; len(siblings) > 0 {
				entries = strings.ReplaceAll(entries, "\n  ", "\n"+strings.Repeat(" ", siblings[0].Column-1))
				entries = strings.Repeat(" ", siblings[0].Column-1) + strings.TrimLeft(entries, " ")
			}
			lines := strings.SplitAfter(c.after, "\n")
			c.after = strings.Join(slices.Insert(lines, min(key.Line, len(lines)), c.inKind(entries)), "")
		}
	}
	if keys["model"] == nil {
		paragraphs = append(paragraphs, "model:\n  conventions: "+yamlString(f.Conventions)+"\n")
	}
	for _, paragraph := range paragraphs {
		if err := c.appendParagraph(paragraph); err != nil {
			return err
		}
	}
	return nil
}
