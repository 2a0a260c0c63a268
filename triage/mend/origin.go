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

// A browser opens an address with a bare percent sign, which Go does not parse.
var strayPercent = regexp.MustCompile(`%([[:xdigit:]]?(?:[[:^xdigit:]]|$))`)

func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Host), map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme])
	if strings.EqualFold(parsed.Hostname(), "localhost") {
		host = strings.Replace(host, "localhost", "127.0.0.1", 1)
	}
	return parsed.Scheme + "://" + host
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
	target, err := url.Parse(strayPercent.ReplaceAllString(strings.TrimSpace(step.Value), "%25${1}"))
	base, noBase := url.Parse(step.URL)
	own, noOwn := url.Parse(f.URL)
	if err != nil || noOwn != nil || f.URL == "" {
		return ""
	}
	named, how := target.Host != "", "names its origin"
	if !named {
		how = "has a baseURL of its own, as from test.use,"
	}
	if noBase == nil {
		target = base.ResolveReference(target)
	}
	to := origin(target.String())
	// A site that is given as http often sends its visitors on to https.
	is := func(other string) bool {
		return origin(other) == to || strings.Replace(origin(other), "http:", "https:", 1) == to
	}
	if to == "" || is(f.URL) || slices.ContainsFunc(f.ThirdParty, is) {
		return ""
	}
	query, _ := url.QueryUnescape(target.RawQuery)
	// A login is known by its host or by the way back that it is given. An API often has a host of its own.
	foreign := identityHost.MatchString(target.Hostname()) || strings.Contains(query, own.Host) || step.Method == probe.Fetch && named
	if foreign && !slices.ContainsFunc(f.Others, is) {
		return ""
	}
	return fmt.Sprintf("The test was stopped at %s, as it %s and would run against %s://%s instead of %s; use a relative address, or list a third party under third_party in darn.yaml.",
		step.Site(), how, target.Scheme, target.Host, origin(f.URL))
}
