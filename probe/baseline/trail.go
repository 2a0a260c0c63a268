// Package baseline records what tests do and see, and keeps a green run of them as a file.
package baseline

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/darn-dev/darn/probe"
)

// Trail is what one test did, in order.
type Trail struct {
	Began    time.Time  `json:"began,omitzero"`
	Steps    []*Step    `json:"steps"`
	Requests []*Request `json:"requests,omitempty"`
	Errors   []Uncaught `json:"errors,omitempty"`
}

// Step is one call of a test, or the closing of its page.
type Step struct {
	Call     string        `json:"call"` // as probe.Call.Name gives it
	Locator  string        `json:"locator,omitempty"`
	Site     string        `json:"site,omitempty"`
	Expected []string      `json:"expected,omitempty"`
	Acts     bool          `json:"acts,omitempty"`
	Place    string        `json:"place,omitempty"` // the page's path
	Waited   time.Duration `json:"waited,omitempty"`
	Page     string        `json:"page,omitempty"`    // the key of its snapshot
	Matches  [][]int       `json:"matches,omitempty"` // what the chain matched up to each link
	View     View          `json:"view,omitzero"`
	Download string        `json:"download,omitempty"` // the kind of file that it saved
}

// View sums up what the page showed, before an action or after a check.
type View struct {
	Digest uint64   `json:"digest,string"`
	Alarms []string `json:"alarms,omitempty"` // messages that tell of a failure
}

// Request is a request to the app, without what could let someone in.
type Request struct {
	After  int               `json:"after"` // the index of the last action before it, or -1
	Method string            `json:"method"`
	Place  string            `json:"place"`
	Status int               `json:"status"`
	Write  bool              `json:"write,omitempty"`
	Page   bool              `json:"page,omitempty"` // it loads a document
	Fields map[string]string `json:"fields,omitempty"`
}

// Makes reports a write that may make an entry, as opposed to one that signs in.
func (r *Request) Makes() bool {
	return r.Write && (len(r.Fields) > 4 || !slices.Contains(slices.Collect(maps.Values(r.Fields)), Withheld))
}

// Operation is the name by which GraphQL tells apart the writes to its one path, or "".
func (r *Request) Operation() string { return r.Fields["operationName"] }

func (r *Request) String() string {
	return strings.TrimSpace(r.Method + " " + r.Place + " " + r.Operation())
}

// Uncaught is an error that the page's scripts did not catch.
type Uncaught struct {
	After int    `json:"after"`
	Text  string `json:"text"`
}

// NewStep describes a held call.
func NewStep(step *probe.Step) *Step {
	return &Step{
		Call: step.Name(), Locator: step.Links.String(), Site: step.Site().String(), Expected: step.Expected(),
		Acts: step.Acts() || step.Method == probe.Goto, Place: Place(step.URL),
	}
}

// FileKind describes a download without its name, which may hold a date or a secret.
func FileKind(name string) string {
	if extension := strings.ToLower(path.Ext(name)); len(extension) > 1 && len(extension) < 7 {
		return "a " + extension + " file"
	}
	return "a file"
}

// Counterpart returns the index of the step of this trail that the last of another run's steps repeats, or -1.
// It goes by the locator, which survives edits that move lines, and else by the line, which survives generated values.
func (t *Trail) Counterpart(steps []*Step) int {
	if t == nil || len(steps) == 0 {
		return -1
	}
	last := steps[len(steps)-1]
	for _, key := range []func(*Step) string{
		func(s *Step) string { return s.Locator },
		func(s *Step) string { return Mask(s.Locator) },
		func(s *Step) string { return s.Site },
	} {
		wanted := key(last)
		alike := func(among []*Step) (found []int) {
			for i, step := range among {
				if step.Call == last.Call && key(step) == wanted {
					found = append(found, i)
				}
			}
			return found
		}
		if own := alike(t.Steps); len(own) > 0 {
			return own[min(len(alike(steps)), len(own))-1]
		}
	}
	return -1
}

var generated = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[a-z]*\d[0-9a-z]{5,}\b|\b[0-9a-f]{8,}\b|\d+`)

// Mask hides the numbers and ids that differ from run to run.
func Mask(text string) string { return generated.ReplaceAllString(text, "#") }

// Place is the part of a URL that says where in the app it is: the path, and the fragment if that is a route.
func Place(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	place := cmp.Or(parsed.Path, "/")
	if route, _, _ := strings.Cut(parsed.Fragment, "?"); strings.HasPrefix(route, "/") {
		place += "#" + route
	}
	return place
}

// Site is the registrable domain of a URL, which the deployments of one app usually share.
func Site(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname()); err == nil {
		return site
	}
	return parsed.Hostname()
}
