package config

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	repositoryName  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*/[A-Za-z0-9_.-]+$`)
	environmentName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)
	variableName    = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// validate checks what a value's type cannot.
func (d *decoder) validate(c Config) error {
	if c.Frontend != "" && !repositoryName.MatchString(c.Frontend) {
		return d.fail("frontend", "not the name of a repository\nWrite it as owner/repo, with no host")
	}
	if len(c.Prefer) == 0 {
		return d.fail("prefer", "the list is empty\nName a kind of locator, or remove the key")
	}
	for _, name := range c.EnvironmentNames() {
		path := join("environments", name)
		if !environmentName.MatchString(name) {
			return d.fail(path, "not a name for an environment\nUse letters, digits, dots, - and _")
		}
		if c.Environments[name].URL == "" {
			return d.fail(path, "has no url\nAdd one below it, such as url: https://qa.example.com")
		}
		if err := d.validateURLs(c.Environments[name], path); err != nil {
			return err
		}
	}
	for _, origin := range c.ThirdParty {
		if _, err := ParseURL(strings.Replace(origin, "://*.", "://any.", 1)); err != nil {
			return d.fail("third_party", "%v", err)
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
		if u[1] == "" {
			continue
		}
		if _, err := ParseURL(strings.ReplaceAll(u[1], PRPlaceholder, "1")); err != nil {
			return d.fail(join(path, u[0]), "%v", err)
		}
	}
	return nil
}

// EnvironmentNames lists the environments in alphabetical order.
func (c Config) EnvironmentNames() []string { return slices.Sorted(maps.Keys(c.Environments)) }
