package write

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/model"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/words"
)

// How much of the suite the model sees.
const (
	exampleBytes = 2500
	helperBytes  = 3500
	helpersBytes = 10_000
)

// byRelevance sorts files by how many of the goal's words they hold. One in a file's name counts most.
func byRelevance(files []*syntax.File, goal Goal) []*syntax.File {
	wanted := slices.DeleteFunc(words.Split(goal.Text+" "+goal.Page), func(word string) bool { return len(word) < 4 })
	scores := map[*syntax.File]int{}
	for _, file := range files {
		name, text := strings.ToLower(file.Path), strings.ToLower(file.Text)
		for _, word := range wanted {
			scores[file] += 3*min(strings.Count(name, word), 1) + min(strings.Count(text, word), 1)
		}
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b *syntax.File) int { return scores[b] - scores[a] })
}

var preparing = regexp.MustCompile(`(^|[./\-_])(setup|teardown|config)\.`)

// example is the spec that the new one follows, or nil in a suite that has none.
func example(suite *syntax.Suite, goal Goal) *syntax.File {
	for _, file := range byRelevance(suite.TestFiles(), goal) {
		if file.Path == goal.Like || goal.Like == "" && len(suite.Tests(file)) > 0 && !preparing.MatchString(file.Path) {
			return file
		}
	}
	return nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// newFile chooses the spec's path. Beside the example and with its ending, the suite's config will pick it up.
func newFile(project *source.Project, dir string, goal Goal, like *syntax.File, taken func(string) bool) (string, error) {
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return !errors.Is(err, fs.ErrNotExist)
	}
	name := path.Clean(filepath.ToSlash(goal.File))
	if goal.File == "" {
		folder, ending := "tests", ".spec.ts"
		if like != nil {
			base := path.Base(like.Path)
			folder, ending = path.Dir(like.Path), path.Ext(strings.TrimSuffix(base, path.Ext(base)))+path.Ext(base)
		}
		parts := strings.Fields(notInName.ReplaceAllString(strings.ToLower(cmp.Or(goal.Name, goal.Text)), " "))
		stem := strings.Join(parts[:min(len(parts), 6)], "-")
		stem = cmp.Or(stem[:min(len(stem), 60)], "new")
		name = path.Join(folder, stem+ending)
		for n := 2; exists(name) || taken(name); n++ {
			if name = path.Join(folder, fmt.Sprintf("%s-%d%s", stem, n, ending)); n > 1000 {
				break
			}
		}
	}
	switch {
	case !filepath.IsLocal(name):
		return "", fault.Input("%s lies outside the suite\nGive --file a path from %s", name, dir)
	case exists(name):
		return "", fault.Input("%s exists, and darn write changes no existing file\nGive --file a new name", name)
	}
	if err := project.MayEdit(name); err != nil {
		return "", fault.Input("%w\nGive --file another path, or add to editable in darn.yaml", err)
	}
	return name, nil
}

// describeSuite shows the example, the helpers that it imports, and then those nearest to the goal.
func describeSuite(suite *syntax.Suite, goal Goal, like *syntax.File, redact func(string) string) string {
	var text strings.Builder
	var imported []*syntax.File
	show := func(file *syntax.File, most int) string {
		return "// " + file.Path + "\n" + plain.Clip(redact(withoutData(suite, file)), most) + "\n"
	}
	if like != nil {
		text.WriteString(model.Fence("example-spec", show(like, exampleBytes)) + "\n")
		for statement := range like.Root.All() {
			if file := suite.Module(cmp.Or(statement.Get("source"), statement.Required())); file != nil {
				imported = append(imported, file)
			}
		}
	}
	exporting := suite.Files(func(name string, content []byte) bool {
		code := string(content)
		return !syntax.IsSpecName(name) && !preparing.MatchString(name) && strings.Contains(code, "export") && usesPlaywright.MatchString(code)
	})
	var helpers string
	shown := map[*syntax.File]bool{}
	for _, file := range slices.Concat(imported, byRelevance(exporting, goal)) {
		if shown[file] || len(helpers) > helpersBytes {
			continue
		}
		shown[file], helpers = true, helpers+show(file, helperBytes)
	}
	if helpers != "" {
		text.WriteString(model.Fence("suite-helpers", helpers) + "\n")
	}
	return text.String()
}

var usesPlaywright = regexp.MustCompile(`@playwright/test|\bpage\.(getBy|locator|goto)|\.extend\b`)

// withoutData is a file's code without comments, and without the literals that are not imports, locators, paths or titles.
// Suites keep passwords in just such places, under any name.
func withoutData(suite *syntax.Suite, file *syntax.File) string {
	type cut struct {
		*syntax.Node
		with string
	}
	var cuts []cut
	for _, comment := range file.Comments {
		cuts = append(cuts, cut{comment, ""})
	}
	file.Root.Walk(func(n *syntax.Node) bool {
		if !n.Is("string", "template_string", "regex") && (!n.Is("number") || len(n.Text()) < 4) {
			return true
		}
		call := n.Above("call_expression")
		argument := call != nil && call.Get("arguments").Holds(n) && !call.Holds(n.Function())
		value, _ := n.StringValue()
		switch runner, _ := suite.Runner(call); {
		case n.Field == "source" || n.Field == "key" || n.Parent.Is("literal_type"):
		case argument && (source.IsLink(call) || call.Required() != nil || runner != nil && n == call.Arg(0) || source.IsInline(call) && n == call.Arg(0)):
		case argument && call.Called() == "goto" && isPath(value) && !strings.ContainsAny(value, "?#"):
		default:
			cuts = append(cuts, cut{n, "'…'"})
		}
		return false
	})
	slices.SortFunc(cuts, func(a, b cut) int { return a.Start - b.Start })
	var text strings.Builder
	at := 0
	for _, c := range cuts {
		if c.Start >= at {
			text.WriteString(file.Text[at:c.Start] + c.with)
			at = c.End
		}
	}
	return strings.TrimSpace(plain.Text(text.String() + file.Text[at:]))
}
