package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/darn-dev/darn/internal/fault"
)

var (
	repositoryName  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*/[A-Za-z0-9_.-]+$`)
	environmentName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)
	variableName    = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// validate checks what a value's type cannot.
func (d *decoder) validate(c Config) error {
	if err := CheckRepository(c.Frontend); c.Frontend != "" && err != nil {
		return d.fail("frontend", "%v", err)
	}
	if c.Analyze.BugsIn != "" && !repositoryName.MatchString(c.Analyze.BugsIn) {
		return d.fail("analyze.bugs_in", "not the name of a repository\nWrite it as owner/repo, with no host")
	}
	if c.Analyze.Threshold > 1 {
		return d.fail("analyze.threshold", "cannot be %v\nGive a score from 0 to 1, such as 0.75", c.Analyze.Threshold)
	}
	if len(c.Prefer) == 0 {
		return d.fail("prefer", "the list is empty\nName a kind of locator, or remove the key")
	}
	for _, name := range c.EnvironmentNames() {
		path := join("environments", name)
		if err := checkEnvironmentName(name); err != nil {
			return d.fail(path, "%v", err)
		}
		if c.Environments[name].URL == "" {
			return d.fail(path, "has no url\nAdd one below it, such as url: https://qa.example.com")
		}
		if err := d.validateURLs(c.Environments[name], path); err != nil {
			return err
		}
	}
	for _, origin := range c.ThirdParty {
		if u, err := ParseURL(origin); err != nil {
			return d.fail("third_party", "%v", err)
		} else if strings.Contains(u.Host, "*") {
			return d.fail("third_party", "%s holds a wildcard\nList each origin in full", u.Host)
		}
	}
	for _, name := range c.PassEnv {
		if !variableName.MatchString(name) {
			// The item is not shown: a likely mistake is NAME=value.
			return d.fail("pass_env", "an item is not the name of a variable\nList names alone, such as GITHUB_TOKEN")
		}
	}
	for _, glob := range c.Editable {
		if !doublestar.ValidatePattern(glob) || !filepath.IsLocal(glob) {
			return d.fail("editable", "%q is not a glob inside the repository\nWrite it from the folder of darn.yaml, such as tests/**", glob)
		}
	}
	return nil
}

func (d *decoder) validateURLs(env Environment, path string) error {
	for _, u := range [][2]string{{"url", env.URL}, {"baseline_url", env.BaselineURL}, {"version_url", env.VersionURL}} {
		if err := CheckURL(u[1]); u[1] != "" && err != nil {
			return d.fail(join(path, u[0]), "%v", err)
		}
	}
	return nil
}

// EnvironmentNames lists the environments in alphabetical order.
func (c Config) EnvironmentNames() []string { return slices.Sorted(maps.Keys(c.Environments)) }

// CheckRepository accepts owner/repo.
func CheckRepository(name string) error {
	if !repositoryName.MatchString(name) {
		return fault.Input("not the name of a repository\nWrite it as owner/repo, with no host")
	}
	return nil
}

// CheckURL accepts what ParseURL does, and {pr}.
func CheckURL(text string) error {
	_, err := ParseURL(strings.ReplaceAll(text, PRPlaceholder, "1"))
	return err
}

// Check accepts an environment that could be written to darn.yaml under its Name.
func (e Environment) Check() error {
	err := cmp.Or(checkEnvironmentName(e.Name), CheckURL(e.URL))
	if err == nil && e.BaselineURL != "" {
		return CheckURL(e.BaselineURL)
	}
	return err
}

func checkEnvironmentName(name string) error {
	if !environmentName.MatchString(name) {
		return fault.Input("%q is not a name for an environment\nUse letters, digits, dots, - and _", name)
	}
	return nil
}
