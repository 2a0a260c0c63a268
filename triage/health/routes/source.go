package routes

import (
	"bytes"
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// app is a frontend's source.
type app struct {
	*syntax.Suite
	signs syntax.Memo[string, Route]
}

// FromSource finds the routes of a React Router, Vue Router, Angular or Next.js app or, failing those, its HTML pages.
func FromSource(dir string) ([]Route, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fault.Input("%s is not a folder\nGive --app the folder of the frontend's source", dir)
	}
	a := &app{Suite: syntax.Open(dir)}
	routes := append(a.nextPages(), a.declared()...)
	if len(routes) == 0 {
		routes = a.htmlPages()
	}
	if len(routes) == 0 {
		return nil, fault.Input("no routes of React Router, Next.js, Vue Router or Angular, and no HTML pages, were found in %s\nGive --app the frontend's folder, or use --sitemap or --baseline", dir)
	}
	return routes, nil
}

var (
	built    = regexp.MustCompile(`(^|/)(dist|build|out|coverage|storybook-static|__tests__|__mocks__)/|\.(stories|min)\.`)
	nextPage = regexp.MustCompile(`^(?:src/)?(?:app/((?:.*/)?)page|pages/(.*))\.(?:[jt]sx?|mdx)$`)
	nextName = strings.NewReplacer("[[...", "*", "[...", "*", "[", ":", "]", "")
)

func isSource(name string) bool { return !built.MatchString(name) && !syntax.IsSpecName(name) }

func (a *app) nextPages() []Route {
	var routes []Route
	for _, manifest := range a.AllPaths() {
		if path.Base(manifest) != "package.json" {
			continue
		}
		file, _ := a.File(manifest)
		if file.Document().Entry("dependencies").Entry("next") == nil && file.Document().Entry("devDependencies").Entry("next") == nil {
			continue
		}
		for _, name := range a.AllPaths() {
			inside, ok := strings.CutPrefix(name, strings.TrimSuffix(manifest, "package.json"))
			if match := nextPage.FindStringSubmatch(inside); ok && match != nil && !syntax.IsSpecName(name) {
				if route, ok := nextRoute(match[1], match[2]); ok {
					routes = append(routes, a.withSigns(Route{Path: route, From: name}, name))
				}
			}
		}
	}
	return routes
}

// nextRoute reads a page's folder under app, or its file under pages.
func nextRoute(folder, file string) (string, bool) {
	if strings.HasPrefix(file, "api/") || file == "404" || file == "500" {
		return "", false
	}
	route := ""
	for _, segment := range segments(folder + strings.TrimSuffix("/"+file, "/index")) {
		switch segment = nextName.Replace(segment); {
		case segment == "" || segment[0] == '_' || strings.HasPrefix(segment, "(."):
			return "", false
		case segment[0] == '*':
			route += "/*"
		case segment[0] != '(' && segment[0] != '@':
			route += "/" + segment
		}
	}
	return cmp.Or(route, "/"), true
}

var siteRoot = regexp.MustCompile(`^(.*/)?(pages|public|static|www)/`)

// htmlPages takes each HTML file for a page, at its path below the folder that a server would publish.
func (a *app) htmlPages() []Route {
	names := slices.DeleteFunc(slices.Clone(a.AllPaths()), func(name string) bool { return path.Ext(name) != ".html" || !isSource(name) })
	if slices.ContainsFunc(names, siteRoot.MatchString) {
		names = slices.DeleteFunc(names, func(name string) bool { return !siteRoot.MatchString(name) })
	}
	var routes []Route
	for _, name := range names {
		routes = append(routes, a.withSigns(Route{Path: "/" + siteRoot.ReplaceAllString(name, ""), From: name}, name))
	}
	return routes
}

var (
	formSign    = regexp.MustCompile(`<(form|Form|[a-z]+-form)[\s>]`)
	writeSign   = regexp.MustCompile(`(?i:\bmethod\s*[:=]\s*["'](?:post|put|patch|delete)["'])|\b(?:axios|api|http|client|\$http)\w*\.(?:post|put|patch|delete)\b|\buse\w*Mutation\b|["']use server["']|["'](?:POST|PUT|PATCH|DELETE)["']`)
	paySign     = regexp.MustCompile(`(?i)\b(?:stripe|paypal|braintree|adyen|klarna|cc-number)\b`)
	guardSign   = regexp.MustCompile(`\b(?:has|check|require|use)(?:Permissions?|Roles?|Admin)\b|\bisAdmin\b`)
	routeGuard  = regexp.MustCompile(`(?i)\w*(?:admin|role|permission)\w*`)
	templateURL = regexp.MustCompile(`templateUrl:\s*["']([^"']+)`)
	importPath  = regexp.MustCompile(`\bfrom\s+["'](\.[^"']+)["']`)
)

// withSigns adds what a page's file, its template and the components beside it say about risk. Shared code, such as
// an API client or a header, says nothing about one page.
func (a *app) withSigns(route Route, name string) Route {
	content, _ := a.Read(name)
	names := []string{name}
	if match := templateURL.FindSubmatch(content); match != nil {
		names = append(names, path.Join(path.Dir(name), string(match[1])))
	}
	for _, match := range importPath.FindAllSubmatch(content, -1) {
		if file := a.ModuleAt(path.Join(path.Dir(name), string(match[1]))); file != nil && ownPart(name, file.Path) {
			names = append(names, file.Path)
		}
	}
	if file, err := a.File(name); err == nil && path.Ext(name) != ".html" {
		for statement := range file.Root.Children() {
			if part := a.Module(statement.Get("source")); part != nil && strings.Contains(path.Base(strings.ToLower(part.Path)), "form") {
				names = append(names, part.Path)
			}
		}
	}
	for _, name := range names {
		signs := a.signsIn(name)
		route.Form = route.Form || signs.Form
		route.Writes, route.Pays, route.Guard = cmp.Or(route.Writes, signs.Writes), cmp.Or(route.Pays, signs.Pays), cmp.Or(route.Guard, signs.Guard)
	}
	return route
}

var sharedName = regexp.MustCompile(`(?i)(api|client|service|store|layout|header|nav\w*|utils?|lib|hooks?)\.\w+$`)

func ownPart(page, imported string) bool {
	return strings.HasPrefix(imported, strings.TrimPrefix(path.Dir(page)+"/", "./")) && !sharedName.MatchString(imported)
}

func (a *app) signsIn(name string) Route {
	return a.signs.Get(name, func() Route {
		content, _ := a.Read(name)
		return signsOf(content, path.Base(name))
	})
}

func signsOf(content []byte, where string) Route {
	find := func(sign *regexp.Regexp) string {
		if found := sign.Find(content); found != nil {
			return string(bytes.Trim(bytes.ReplaceAll(bytes.ReplaceAll(found, []byte("'"), nil), []byte(`"`), nil), " ")) + " in " + where
		}
		return ""
	}
	return Route{Form: formSign.Match(content), Writes: find(writeSign), Pays: find(paySign), Guard: find(guardSign)}
}
