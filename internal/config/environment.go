package config

import (
	"cmp"
	"net/url"
	"os"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/secret"
)

// PRPlaceholder stands for the frontend PR's number in an environment's URLs.
const PRPlaceholder = "{pr}"

// NeedsPR reports whether the environment exists only for a given pull request.
func (e Environment) NeedsPR() bool {
	return strings.Contains(e.URL+e.BaselineURL+e.VersionURL, PRPlaceholder)
}

// Resolve returns an environment ready for use: DARN_URL, DARN_BASELINE_URL, DARN_BASELINE and DARN_VERSION_URL
// applied, {pr} filled in, and the baseline file's path absolute. pr is 0 when there is none.
//
// An empty name means DARN_ENV, or else the only environment if it can be used. Failing both, the result
// holds just what the variables set, so its URL may be empty.
func (c Config) Resolve(name string, pr int) (Environment, error) {
	name = cmp.Or(name, strings.TrimSpace(os.Getenv("DARN_ENV")))
	names := c.EnvironmentNames()
	if name == "" && len(names) == 1 && (pr > 0 || !c.Environments[names[0]].NeedsPR()) {
		name = names[0]
	}
	env, known := c.Environments[name]
	switch {
	case name == "" || known:
	case len(names) == 0:
		return Environment{}, fault.Input("unknown environment %q: none is configured\nAdd it to darn.yaml with darn init, or pass --url", name)
	default:
		return Environment{}, fault.Input("environment %q is not in darn.yaml\n%s", name, suggest(name, names))
	}
	env.Name, env.Baseline = name, c.Path(env.Baseline)

	d := newDecoder()
	if err := d.variables(reflect.ValueOf(&env).Elem(), ""); err != nil {
		return Environment{}, err
	}
	if err := d.validateURLs(env, ""); err != nil {
		return Environment{}, err
	}
	if env.NeedsPR() && pr <= 0 {
		return Environment{}, fault.Input("environment %q has {pr} in a URL, and no pull request was given\nName the frontend PR, or choose another environment", name)
	}
	for _, u := range []*string{&env.URL, &env.BaselineURL, &env.VersionURL} {
		*u = strings.ReplaceAll(*u, PRPlaceholder, strconv.Itoa(pr))
	}
	return env, nil
}

// ParseURL reads the address of a deployment: http or https, with a host.
func ParseURL(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	u, err := url.Parse(text)
	var cause string
	switch lower := strings.ToLower(text); {
	case !strings.HasPrefix(lower, "http://") && !strings.HasPrefix(lower, "https://"):
		cause = "it does not start with http:// or https://"
	case strings.ContainsAny(text, "{}"):
		cause = "it holds a placeholder, and the only one is {pr} in darn.yaml"
	case strings.ContainsFunc(text, unicode.IsSpace):
		cause = "it holds a space"
	case err != nil:
		cause = "its host, its port or a % escape is malformed"
	case u.Hostname() == "":
		cause = "it has no host"
	case !validPort(u.Port()):
		cause = "its port is not between 1 and 65535"
	default:
		return u, nil
	}
	return nil, fault.Input("%q is not a usable URL: %s\nWrite it like https://qa.example.com", new(secret.Redactor).String(text), cause)
}

func validPort(port string) bool {
	n, err := strconv.ParseUint(port, 10, 16)
	return port == "" || err == nil && n > 0
}
