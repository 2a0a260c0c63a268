package routes

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/source/syntax"
)

// entry is a route as React Router, Vue Router and Angular declare it: an object, or a <Route> element.
type entry struct {
	node   *syntax.Node
	fields map[string]*syntax.Node
}

var (
	pageFields  = []string{"element", "component", "Component", "components", "loadComponent", "lazy", "render"}
	childFields = []string{"children", "loadChildren"}
	guardFields = []string{"element", "canActivate", "canActivateChild", "canMatch", "meta", "data", "beforeEnter", "loader", "handle"}
	constraint  = regexp.MustCompile(`\([^)]*\)`)
	repeated    = regexp.MustCompile(`:\w+[*+]|\*\*`)
)

func (e entry) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return e.fields[key] != nil })
}

func readEntry(n *syntax.Node) (entry, bool) {
	e := entry{n, map[string]*syntax.Node{}}
	tag := cmp.Or(n.Get("open_tag"), n)
	switch {
	case n.Is("object"):
		for _, member := range n.Members() {
			e.fields[member.Name] = member.Value
		}
		return e, e.has("path", "index") && (e.has(pageFields...) || e.has(childFields...)) || e.has(pageFields...) && e.has(childFields...)
	case n.Is("jsx_element", "jsx_self_closing_element") && strings.HasSuffix(tag.Get("name").Text(), "Route"):
		for attribute := range tag.Children() {
			if value := cmp.Or(attribute.Child(1), attribute); attribute.Is("jsx_attribute") {
				if value.Is("jsx_expression") {
					value = value.Child(0)
				}
				e.fields[attribute.Child(0).Text()] = value
			}
		}
		return e, e.has("path", "index") || tag.Get("name").Text() == "Route"
	}
	return e, false
}

// router is all the entries of an app.
type router struct {
	*app
	entries map[*syntax.Node]entry
	mounts  map[*syntax.Node]*syntax.Node // the entry under which a list, component or file of routes is mounted
}

func (a *app) declared() []Route {
	r := router{a, map[*syntax.Node]entry{}, map[*syntax.Node]*syntax.Node{}}
	var entries []entry
	for _, file := range a.Files(func(name string, content []byte) bool {
		return isSource(name) && bytes.Contains(content, []byte("path")) && (bytes.Contains(content, []byte("oute")) || strings.Contains(name, "oute"))
	}) {
		for n := range file.Root.All() {
			if !n.Is("object", "jsx_element", "jsx_self_closing_element") {
				continue
			}
			if e, ok := readEntry(n); ok {
				entries, r.entries[n] = append(entries, e), e
			}
		}
	}
	for _, e := range entries {
		r.mount(e)
	}
	var routes []Route
	for _, e := range entries {
		isPage := e.has("path", "index") && (e.has(pageFields...) || e.node.Is("jsx_element") && !strings.Contains(e.node.Text()[1:], "<Route"))
		if !isPage || e.has("redirect", "redirectTo") || strings.HasPrefix(e.fields["element"].Text(), "<Navigate") {
			continue
		}
		route, ok := r.place(e, 0)
		if !ok || strings.HasSuffix(route.Path, "*") && (e.has("path") && len(segments(r.ownPath(e))) == 1 || r.hasMounts(e)) {
			continue // a page for everything else, or a holder of other routes
		}
		route.From = e.node.Site().String()
		if e.has("action") {
			route.Writes = "the route has an action"
		}
		for _, page := range r.pages(e) {
			if page.File != e.node.File {
				route = a.withSigns(route, page.File.Path)
			} else if signs := signsOf([]byte(page.Text()), page.Name()); page.IsFunction() || page.IsClass() {
				route.Form, route.Writes, route.Pays = signs.Form, cmp.Or(route.Writes, signs.Writes), signs.Pays
			}
		}
		routes = append(routes, route)
	}
	return routes
}

func (r router) hasMounts(e entry) bool {
	for node, under := range r.mounts {
		for other := range r.entries {
			if under == e.node && node.Holds(other) {
				return true
			}
		}
	}
	return false
}

// named lists the definitions and modules that an expression names.
func (r router) named(expression *syntax.Node) []*syntax.Node {
	var found []*syntax.Node
	expression.Walk(func(n *syntax.Node) bool {
		if _, nested := r.entries[n]; nested {
			return false
		}
		specifier := n.Required()
		if n.Is("identifier", "shorthand_property_identifier") {
			value := r.Value(n)
			if value != n && !strings.HasSuffix(value.File.Path, ".vue") {
				found = append(found, value)
				for inner := range value.All() {
					if value.Is("call_expression", "arrow_function") && value.File == n.File {
						specifier = cmp.Or(specifier, inner.Required()) // lazy(() => import(...))
					}
				}
			} else {
				specifier = n.Binding().Imported()
			}
		}
		if file := r.Module(specifier); file != nil {
			found = append(found, file.Root)
		}
		return true
	})
	return found
}

func (r router) pages(e entry) []*syntax.Node {
	var pages []*syntax.Node
	for _, key := range pageFields {
		pages = append(pages, r.named(e.fields[key])...)
	}
	return pages
}

// mount notes the routes that an entry takes in from elsewhere.
func (r router) mount(e entry) {
	mounted := slices.Concat(r.named(e.fields["children"]), r.named(e.fields["loadChildren"]))
	if strings.HasSuffix(r.ownPath(e), "*") {
		mounted = append(mounted, r.pages(e)...)
	}
	for _, n := range mounted {
		if n.Holds(e.node) {
			continue
		}
		r.mounts[n] = e.node
		// An Angular module keeps its routes in a routing module that it imports.
		for statement := range n.Children() {
			if file := r.Module(statement.Get("source")); file != nil && e.has("loadChildren") && strings.Contains(file.Path, "rout") && file != e.node.File {
				r.mounts[file.Root] = e.node
			}
		}
	}
}

func (r router) ownPath(e entry) string {
	path, ok := r.Constant(e.fields["path"])
	if !ok && e.has("path") {
		return "{unknown}"
	}
	return repeated.ReplaceAllString(constraint.ReplaceAllString(path, ""), "*")
}

// place gives an entry's full path, and the guard that it has or inherits.
func (r router) place(e entry, depth int) (Route, bool) {
	const maxNesting = 20
	route, own := Route{}, r.ownPath(e)
	for n := e.node; n != nil && depth < maxNesting; n = n.Parent {
		parent, nested := r.entries[n]
		if !nested || n == e.node {
			parent, nested = r.entries[r.mounts[n]]
		}
		if nested {
			route, _ = r.place(parent, depth+1)
			break
		}
	}
	// An absolute path stands alone, except in a component below a path that ends in *.
	if strings.HasPrefix(own, "/") && !strings.HasSuffix(route.Path, "*") {
		route.Path = ""
	}
	route.Path = clean(strings.TrimSuffix(route.Path, "*") + "/" + own)
	for _, key := range guardFields {
		text := e.fields[key].Text()
		if key == "element" && !e.fields[key].Is("jsx_element") && !strings.Contains(text, "=") && !strings.Contains(text, "Require") {
			continue // the page itself, whose name is no guard
		}
		if guard := routeGuard.FindString(text); guard != "" {
			route.Guard = "guarded by " + guard
		}
	}
	return route, !strings.Contains(route.Path, "{unknown}")
}
