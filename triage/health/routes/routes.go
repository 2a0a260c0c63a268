// Package routes finds an app's pages: in its router, its folders or its sitemap.
package routes

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Route is one page of the app. In its path, :name stands for one segment, :name? for one or none, and * for the rest.
type Route struct {
	Path string
	From string // where it was found
	Seen bool   // Path is an address that was visited or listed, rather than a pattern

	Form                bool
	Writes, Pays, Guard string // the evidence that it changes data, takes payments or needs a permission
}

// Table holds routes, and finds the one that serves an address.
type Table struct {
	routes   []*Route
	byPath   map[string]*Route
	patterns []*Route
}

// NewTable merges routes. Patterns go first, so that addresses fall under them.
func NewTable(routes []Route) *Table {
	t := &Table{byPath: map[string]*Route{}}
	for _, seen := range []bool{false, true} {
		for _, route := range routes {
			if route.Seen == seen {
				t.Add(route)
			}
		}
	}
	return t
}

// Routes lists the routes in the order in which they were added.
func (t *Table) Routes() []*Route { return t.routes }

// Add returns the route that serves a path, which is new if none did, with what is known about it merged.
func (t *Table) Add(route Route) *Route {
	route.Path = clean(route.Path)
	known := t.byPath[route.Path]
	if known == nil && route.Seen {
		address := route.Path
		route.Path = Generalize(address)
		known = cmp.Or(t.match(address), t.byPath[route.Path])
	}
	if known == nil {
		t.routes, t.byPath[route.Path] = append(t.routes, &route), &route
		if strings.ContainsAny(route.Path, ":*") {
			t.patterns = append(t.patterns, &route)
		}
		return &route
	}
	known.Form = known.Form || route.Form
	known.Writes, known.Pays, known.Guard = cmp.Or(known.Writes, route.Writes), cmp.Or(known.Pays, route.Pays), cmp.Or(known.Guard, route.Guard)
	return known
}

// match finds the most specific pattern for an address, as routers do.
func (t *Table) match(address string) *Route {
	var best *Route
	parts := segments(address)
	for _, route := range t.patterns {
		// An id that was guessed from addresses stands for other ids, not for /orders/new.
		if !route.Seen && matches(segments(route.Path), parts) && (best == nil || slices.Compare(specificity(route), specificity(best)) > 0) {
			best = route
		}
	}
	return best
}

// Serves reports whether an address is a page of a route, below whatever base path the app is deployed at.
func Serves(route, address string) bool {
	pattern, parts := segments(clean(route)), segments(clean(address))
	for base := range len(parts) + 1 {
		if matches(pattern, parts[base:]) {
			return true
		}
	}
	return false
}

func specificity(route *Route) []int {
	var ranks []int
	for _, segment := range segments(route.Path) {
		ranks = append(ranks, -1-strings.IndexByte(":*", segment[0]))
	}
	return ranks
}

func matches(pattern, parts []string) bool {
	switch {
	case len(pattern) == 0:
		return len(parts) == 0
	case pattern[0] == "*":
		return true
	case strings.HasSuffix(pattern[0], "?") && matches(pattern[1:], parts):
		return true
	}
	return len(parts) > 0 && (pattern[0][0] == ':' || strings.TrimSuffix(pattern[0], "?") == parts[0]) && matches(pattern[1:], parts[1:])
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func clean(path string) string {
	return "/" + strings.Join(segments(strings.TrimSuffix(strings.TrimSuffix(path, "index.html"), ".html")), "/")
}

var identifier = regexp.MustCompile(`[{*]|^\d+$|^[A-Za-z]{1,4}[-_]\d{3,}$|^[0-9a-fA-F-]{16,}$`)

// Generalize writes the ids in an address as parameters.
func Generalize(address string) string {
	parts := segments(address)
	for i, part := range parts {
		if identifier.MatchString(part) {
			parts[i] = ":id"
		}
	}
	return "/" + strings.Join(parts, "/")
}
