package health

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/health/routes"
)

// Enrich adds what a recorded run shows and the source cannot: the page at each step, the actions that send data,
// and the pages' forms and links.
func (s *Suite) Enrich(recorded *baseline.Baseline) error {
	trails := recorded.Trails()
	byFile, seen := map[string][]string{}, map[string]bool{"": true}
	for _, key := range slices.Sorted(maps.Keys(trails)) {
		if parts := strings.SplitN(key, " › ", 3); len(parts) == 3 {
			byFile[parts[1]] = append(byFile[parts[1]], key)
		}
		for i, step := range trails[key].Steps {
			path, ok := placeOf(step)
			if !ok {
				continue
			}
			route := routes.Route{Path: path, From: "baseline", Seen: true, Writes: writeAfter(trails[key], i)}
			if !seen[step.Page] {
				snapshot, err := recorded.Page(step.Page)
				if err != nil {
					return err
				}
				seen[step.Page], route.Form = true, slices.ContainsFunc(snapshot.Elements, isForm)
				s.recorded = append(s.recorded, links(snapshot, path)...)
			}
			s.recorded = append(s.recorded, route)
		}
	}
	for _, spec := range s.Specs {
		for i, test := range spec.Tests {
			keys := byFile[spec.File]
			if at := slices.IndexFunc(keys, test.named()); at >= 0 {
				spec.Tests[i].Steps = placed(test.Steps, trails[keys[at]])
			}
		}
	}
	return nil
}

var placeholder = regexp.MustCompile(`\\\{[\w$…]*\\\}`)

// named tells whether a trail's key is this test's, or one of the rounds of a test in a loop.
func (t Test) named() func(key string) bool {
	title := " › " + strings.Join(append(slices.Clone(t.Groups), t.Title), " › ")
	if strings.Contains(title, "{") {
		if pattern, err := regexp.Compile(placeholder.ReplaceAllString(regexp.QuoteMeta(title), ".*") + "$"); err == nil {
			return pattern.MatchString
		}
	}
	return func(key string) bool { return " › "+strings.SplitN(key, " › ", 3)[2] == title }
}

// placeOf is the path of the page on which a step was made. Opening a page and calling the API are made on none.
func placeOf(step *baseline.Step) (string, bool) {
	if step.Locator == "" && step.Page == "" || step.Call == probe.Close || !strings.HasPrefix(step.Place, "/") {
		return "", false
	}
	return pathOf(step.Place)
}

func writeAfter(trail *baseline.Trail, step int) string {
	for _, request := range trail.Requests {
		if request.After == step && request.Write && trail.Steps[step].Locator != "" {
			return "it sends " + request.Method + " " + routes.Generalize(request.Place)
		}
	}
	return ""
}

func isForm(e *page.Element) bool {
	return e.Tag == "form" && e.Is(page.Visible) && e.Closest("search", "banner", "contentinfo", "navigation") == nil
}

var download = regexp.MustCompile(`(?i)\.(pdf|csv|zip|xlsx?|docx?|png|jpe?g|svg|json|xml|txt)$|^/api/`)

// links lists the pages that a page links to. A baseline holds no origin, so only relative links are known to be the app's.
func links(snapshot *page.Snapshot, from string) []routes.Route {
	var found []routes.Route
	for _, e := range snapshot.Elements {
		href, err := url.Parse(strings.TrimSpace(e.Attrs["href"]))
		if e.Tag != "a" || err != nil || href.Scheme != "" || href.Host != "" {
			continue
		}
		if path := routes.PathOf((&url.URL{Path: from}).ResolveReference(href)); !download.MatchString(path) {
			found = append(found, routes.Route{Path: path, From: "baseline", Seen: true})
		}
	}
	return found
}

// placed matches a test's steps with its trail by their places in the source, and adds the arrivals at other pages.
func placed(steps []Step, trail *baseline.Trail) []Step {
	var result []Step
	here, next := "", 0
	for _, step := range steps {
		site := step.Site.String()
		at := slices.IndexFunc(trail.Steps[next:], func(recorded *baseline.Step) bool { return recorded.Site == site })
		if at >= 0 {
			next += at + 1
			step.Submits = step.Submits || writeAfter(trail, next-1) != ""
			if path, ok := placeOf(trail.Steps[next-1]); ok && len(step.Paths) == 0 {
				if general := routes.Generalize(path); general != here {
					result = append(result, Step{Kind: Wait, Sentence: "Arrive at " + pageName(general), Paths: []string{path}, Line: step.Line, Site: step.Site, Setup: step.Setup})
					here = general
				}
			}
			// A link that opens a dialog or a tab of the same page leaves nothing.
			if step.Leaves && next < len(trail.Steps) {
				after, known := placeOf(trail.Steps[next])
				step.Leaves = !known || routes.Generalize(after) != here
			}
		}
		if len(step.Paths) > 0 {
			here = routes.Generalize(step.Paths[0])
		}
		result = append(result, step)
	}
	return result
}
