package mend

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/darn-dev/darn/probe"
)

// Bounds keep tests on the deployment that darn was given.
type Bounds struct {
	URL        string
	Others     []string // deployments of the same app that are known by name
	ThirdParty []string
}

type fence struct {
	Bounds
	mu sync.Mutex
}

var identityHost = regexp.MustCompile(`(?i)^(auth|login|sso|accounts?|id|identity|idp|signin|oauth|keycloak)[.-]|\.(okta|oktapreview|auth0|amazoncognito|b2clogin|onelogin|microsoftonline)\.com$`)

func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Host), map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme])
	return parsed.Scheme + "://" + strings.Replace(host, "localhost", "127.0.0.1", 1)
}

// Deployments implements probe.Watcher.
func (f *fence) Deployments(urls []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.Others = append(slices.Clip(f.Others), urls...)
}

// trespass says why a navigation or request may not be made, or returns "".
func (f *fence) trespass(step *probe.Step) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	target, how := step.Value, "names its origin"
	if origin(target) == "" {
		if parsed, err := url.Parse(target); err != nil || parsed.IsAbs() {
			return ""
		}
		target, how = step.URL, "has a baseURL of its own, as from test.use,"
	}
	to := origin(target)
	is := func(other string) bool { return origin(other) == to }
	if to == "" || f.URL == "" || is(f.URL) || slices.ContainsFunc(f.ThirdParty, is) {
		return ""
	}
	parsed, _ := url.Parse(target)
	own, _ := url.Parse(f.URL)
	query, _ := url.QueryUnescape(parsed.RawQuery)
	// A login is known by its host or by the way back that it is given. An API often has a host of its own.
	foreign := identityHost.MatchString(parsed.Hostname()) || strings.Contains(query, own.Host) || step.Method == probe.Fetch
	if foreign && !slices.ContainsFunc(f.Others, is) {
		return ""
	}
	return fmt.Sprintf("The test was stopped at %s, as it %s and would run against %s://%s instead of %s; use a relative address, or list a third party under third_party in darn.yaml.",
		step.Site(), strings.TrimSuffix(how, ","), parsed.Scheme, parsed.Host, origin(f.URL))
}
