package survey

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/triage/source/syntax"
)

var (
	locatorKinds = map[string]string{
		"getByRole": "role", "getByLabel": "label", "getByPlaceholder": "placeholder", "getByText": "text",
		"getByAltText": "alt", "getByTitle": "title", "getByTestId": "testid", "locator": "css",
	}
	takesURL    = syntax.Set("goto waitForURL toHaveURL get post put patch delete head fetch")
	smokeTag    = regexp.MustCompile(`(?i)@smoke[\w-]*`)
	smokeWord   = regexp.MustCompile(`(?i)smoke`)
	accountName = regexp.MustCompile(`(?i)(^|_)(user|username|email|login|account|client_id)(_|$)`)
	origin      = regexp.MustCompile(`^(https?://)(?:[^/?#\s]*@)?([^/?#\s*]+)`)
)

func (s *Survey) readSource(suite *syntax.Suite, configFile *syntax.File) {
	var specs []*syntax.File
	var tag string
	for _, file := range suite.TestFiles() {
		tests := suite.Tests(file)
		if s.Tests += len(tests); len(tests) > 0 {
			specs = append(specs, file)
		}
		for _, test := range tests {
			for _, call := range append(suite.Groups(test.Call), test.Call) {
				args := call.Args()
				for _, titleOrDetails := range args[:len(args)-1] {
					found := smokeTag.FindString(titleOrDetails.Text())
					if found != "" && (tag == "" || len(found) < len(tag)) {
						tag = found
					}
				}
			}
			// --grep sees the names of files and projects as well.
			s.Smoke = cmp.Or(s.Smoke, smokeWord.FindString(file.Path))
		}
	}
	s.Smoke = cmp.Or(tag, smokeWord.FindString(strings.Join(s.Projects, " ")), s.Smoke)

	// An app beside the suite may lend it constants, so there a file is the suite's only if it uses Playwright.
	mixed := s.Tools.HoldsApp || s.StartsApp
	own := map[string]bool{}
	for _, file := range reachable(suite, append(slices.Clone(specs), configFile)) {
		locates := s.readFile(suite, file, file == configFile)
		if file != configFile && (!mixed || locates || slices.Contains(specs, file) || strings.Contains(file.Text, "@playwright/test")) {
			own[file.Path] = true
		}
	}
	s.Editable = covering(own, suite.Paths(), mixed)
	slices.Sort(s.Credentials)
}

// reachable lists the files and all that they import from the suite, by path.
func reachable(suite *syntax.Suite, files []*syntax.File) []*syntax.File {
	seen := map[*syntax.File]bool{}
	for len(files) > 0 {
		file := files[0]
		if files = files[1:]; file == nil || seen[file] {
			continue
		}
		seen[file] = true
		for n := range file.Root.All() {
			if from := n.Required(); from != nil {
				files = append(files, suite.Module(from))
			} else if n.Is("import_statement", "export_statement") && n.Get("source") != nil {
				files = append(files, suite.Module(n.Get("source")))
			} else if n.Is("pair") && (n.Name() == "globalSetup" || n.Name() == "globalTeardown") {
				for part := range n.Get("value").All() {
					if part.Is("string") {
						files = append(files, suite.Module(part))
					}
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(seen), func(a, b *syntax.File) int { return cmp.Compare(a.Path, b.Path) })
}

// readFile notes a file's habits, and reports whether it builds locators.
func (s *Survey) readFile(suite *syntax.Suite, file *syntax.File, isConfig bool) (locates bool) {
	for n := range file.Root.All() {
		// A variable with a fallback is left out: CI would set it to an empty string, which ?? takes for a value.
		if name := variableRead(n); name != "" && !isFallback(n.Outer().Parent) && (secret.SensitiveName(name) || accountName.MatchString(name)) {
			add(&s.Credentials, name)
		}
		if n.Is("pair") && n.Name() == "baseURL" && !isConfig {
			s.noteOrigin(suite, n.Get("value"))
		}
		if !n.Is("call_expression") || n.Receiver() == nil {
			continue
		}
		switch method := n.Called(); {
		case locatorKinds[method] != "":
			locates = true
			s.Locators[locatorKinds[method]]++
			if n.Class() != nil {
				add(&s.PageObjects, file.Path)
			}
		case takesURL[method]:
			s.noteOrigin(suite, n.Arg(0))
		case method == "extend" && len(suite.Fixtures(n)) > 0:
			add(&s.Fixtures, file.Path)
		case method == "storageState":
			add(&s.Auth, file.Path)
		case method == "fulfill" || method == "routeFromHAR" || method == "routeWebSocket":
			add(&s.Mocks, file.Path)
		}
	}
	return locates
}

// noteOrigin follows the start of a URL through constants, templates and sums to the literal that gives its origin.
func (s *Survey) noteOrigin(suite *syntax.Suite, n *syntax.Node) {
	for hops := 0; n != nil && hops < maxHops; hops++ {
		n = suite.Value(n)
		parts := slices.DeleteFunc(n.Parts(), func(p syntax.Part) bool { return p == syntax.Part{} })
		if n.Is("binary_expression") && n.Word == "+" {
			n = n.Get("left")
			continue
		}
		if len(parts) == 0 || parts[0].Hole == n {
			return
		}
		if m := origin.FindStringSubmatch(parts[0].Text); m != nil {
			if found := (Origin{m[1] + m[2], n.File.Path, n.Line()}); !slices.Contains(s.Origins, found) {
				s.Origins = append(s.Origins, found)
			}
		}
		n = parts[0].Hole
	}
}

// covering gives each of the suite's own files its highest folder. Beside an app, that is the highest
// in which most source files are the suite's, and failing that the file alone.
func covering(own map[string]bool, all []string, mixed bool) []string {
	lead := map[string]int{}
	for _, file := range all {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if own[file] || !mixed {
				lead[dir]++
			} else {
				lead[dir]--
			}
		}
	}
	escape := strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "*", `\*`, "?", `\?`)
	var globs []string
	for _, file := range slices.Sorted(maps.Keys(own)) {
		glob := escape.Replace(file)
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if lead[dir] > 0 {
				glob = escape.Replace(dir) + "/**"
			}
		}
		add(&globs, glob)
	}
	return globs
}

// Prefer is darn's default order of locators, with those that make up a fifth of the suite's moved to the front.
// Text and CSS keep their places: they are the quickest to rot again.
func (s *Survey) Prefer() []string {
	total := 0
	for _, count := range s.Locators {
		total += count
	}
	habit := func(kind string) int {
		if kind == "text" || kind == "css" || s.Locators[kind]*5 < total {
			return 0
		}
		return s.Locators[kind]
	}
	order := config.Default().Prefer
	slices.SortStableFunc(order, func(a, b string) int { return habit(b) - habit(a) })
	return order
}
