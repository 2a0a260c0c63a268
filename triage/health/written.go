package health

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/source/syntax"
)

const maxWritten = 64 << 10

// CheckWritten vets a spec that a model wrote, before it is run. Name is the path that it would have in the suite.
// It may use a fixed part of the language and of Playwright, and what the suite's own files export. The error lists
// what is refused, by line, in words that can go back to the model.
func CheckWritten(suite *syntax.Suite, name, code string) error {
	file, err := parseWritten(name, code)
	if err != nil {
		return err
	}
	v := vetter{suite: suite}
	// Imports go first, as they take effect before the code above them does.
	for _, imports := range []bool{true, false} {
		for statement := range file.Root.Children() {
			if statement.Is("import_statement") == imports {
				statement.Walk(v.node)
			}
		}
	}
	if len(v.refusals) > 0 {
		return errors.Join(v.refusals[:min(len(v.refusals), 8)]...)
	}
	tests := newReading(suite).spec(file).Tests
	if len(tests) == 0 {
		return errors.New("the code declares no test")
	}
	for _, test := range tests {
		if !slices.ContainsFunc(test.Steps, Step.asserts) {
			return fmt.Errorf("line %d: the test needs an awaited assertion that always runs", test.Line)
		}
	}
	return nil
}

// Parsers disagree about these characters, so code could hide behind them.
var hiding = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\x{85}\x{2028}\x{2029}\x{202a}-\x{202e}\x{2066}-\x{2069}]|\r([^\n]|$)|sourceMappingURL|<!--|-->`)

func parseWritten(name, code string) (*syntax.File, error) {
	switch {
	case len(code) > maxWritten:
		return nil, fmt.Errorf("the code is longer than %d KiB", maxWritten>>10)
	case !utf8.ValidString(code) || hiding.MatchString(code):
		return nil, errors.New("the code holds control characters, an HTML comment or a source map")
	}
	file, err := syntax.Parse(name, []byte(code))
	if err == nil && file.Broken {
		err = fmt.Errorf("line %d: the code does not parse", file.FirstError())
	}
	return file, err
}

type vetter struct {
	suite    *syntax.Suite
	runners  []*syntax.Node // the names under which test is imported
	refusals []error
}

// isTest reports whether a variable is Playwright's test, under any name.
func (v *vetter) isTest(n *syntax.Node) bool {
	return n.Text() == "test" || slices.Contains(v.runners, n.Binding())
}

func (v *vetter) refuse(n *syntax.Node, why string) bool {
	v.refusals = append(v.refusals, fmt.Errorf("line %d: %s %s", n.Line(), plain.Clip(plain.Line(n.Text()), 60), why))
	return false
}

// node vets one node, and reports whether to go on below it.
func (v *vetter) node(n *syntax.Node) bool {
	switch {
	case !allowedSyntax[n.Kind] || n.Is("unary_expression") && !strings.Contains("!-+", n.Word):
		return v.refuse(n, "is not allowed: keep to plain steps and assertions")
	case n.IsName() && strings.ContainsFunc(n.Text(), func(r rune) bool { return r == '\\' || r >= utf8.RuneSelf }):
		return v.refuse(n, "has to be spelt in plain ASCII")
	}
	switch n.Kind {
	case "import_statement":
		return v.imports(n.Get("source"), slices.DeleteFunc(slices.Collect(n.All()), func(name *syntax.Node) bool { return name.Binding() != name }))
	case "variable_declarator":
		if specifier := n.Get("value").Required(); specifier != nil && n.Parent.Parent.Is("program") && n.Get("value").Called() == "require" {
			n.Get("name").Walk(v.node)
			return v.imports(specifier, n.Get("name").Bound())
		}
	case "identifier":
		v.variable(n)
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		v.variable(n)
		v.key(n)
	case "pair_pattern", "pair":
		v.key(n)
	case "member_expression":
		v.member(n)
	case "subscript_expression":
		if !n.Get("index").Is("number") {
			return v.refuse(n, "computes a member's name")
		}
	case "call_expression", "new_expression":
		v.call(n)
	case "assignment_expression", "augmented_assignment_expression", "update_expression", "for_in_statement":
		if name := n.Child(0).Binding(); n.Word != "const" && (name == nil || name.Imported() != nil) {
			return v.refuse(n, "may only set a variable of the test's own")
		}
	case "function_declaration":
		if !n.Parent.Is("program", "statement_block") {
			return v.refuse(n, "has to stand in a block")
		}
	case "return_statement":
		if _, names := v.suite.Runner(n.Function().ArgumentOf()); n.Function() == nil || n.Parent != n.Function().Get("body") || n.Parent.Child(n.Position()+1) != nil || names != nil {
			return v.refuse(n, "would skip the steps after it")
		}
	case "type_identifier":
		v.annotation(n)
	case "string", "template_string", "binary_expression":
		v.address(n)
	}
	return true
}

func (v *vetter) imports(specifier *syntax.Node, names []*syntax.Node) bool {
	file, playwright := v.suite.Module(specifier), specifier.Name() == "@playwright/test"
	switch {
	case specifier == nil:
		v.refusals = append(v.refusals, errors.New("an import has to name its file with from"))
		return false
	case len(names) == 0:
		return v.refuse(specifier, "is imported only to be run")
	case !playwright && (file == nil || syntax.IsSpecName(file.Path) || strings.Contains(path.Base(file.Path), ".config.")):
		return v.refuse(specifier, "is not one of the suite's helpers")
	}
	for _, name := range names {
		origin := name.Origin()
		exported := origin.Holder.Name()
		if len(origin.Path) > 0 {
			exported = origin.Path[0]
		}
		value := v.suite.Value(name)
		own := value != name && value.Binding() == nil && !value.Parent.Is("export_specifier") && !value.Is("program", "call_expression", "member_expression")
		switch {
		case origin.Holder.Is("namespace_import") || playwright && len(origin.Path) == 0 && !origin.Holder.Is("import_specifier"):
			v.refuse(name, "has to be imported by name")
		case exported == "test" || exported == "expect":
			// Suites rename test, as in test as it. Assertions are known by the name expect.
			if (name.Text() == "expect") != (exported == "expect") {
				v.refuse(name, "is another name for "+exported+", which is not allowed")
			} else if exported == "test" {
				v.runners = append(v.runners, name)
			}
		case isTypeImport(name) || playwright && (exported == "Page" || exported == "Locator"):
		case !own || name.Text() == "expect":
			if object, _ := v.suite.Runner(firstCallOf(name)); object == nil {
				v.refuse(name, "is not defined by the suite itself")
			}
		}
	}
	return false
}

func firstCallOf(name *syntax.Node) *syntax.Node {
	for _, read := range name.Reads() {
		if call := read.CalledBy(); call != nil {
			return call
		}
	}
	return nil
}

var typeImport = regexp.MustCompile(`\btype\b`)

// isTypeImport reports whether an import is erased, which would leave its name to the global of that name.
func isTypeImport(name *syntax.Node) bool {
	statement := name.Above("import_statement")
	if statement == nil {
		return false
	}
	text := name.File.Text
	return typeImport.MatchString(text[statement.Start:statement.Child(0).Start]) || typeImport.MatchString(text[name.Parent.Start:name.Start])
}

func (v *vetter) variable(n *syntax.Node) {
	binding := n.Binding()
	switch name := n.Text(); {
	case forbiddenVariables[name]:
		v.refuse(n, "reaches outside the test")
	case binding == nil && !allowedGlobals[name], binding != nil && isTypeImport(binding):
		v.refuse(n, "is not defined in the test or its imports")
	case (name == "test" || name == "expect") && binding.Imported() == nil:
		v.refuse(n, "has to be Playwright's own")
	case (v.isTest(n) || name == "expect") && n != binding && n.CalledBy() == nil && n.Accessed() == nil:
		v.refuse(n, "may only be called")
	}
}

// key vets a name that is destructured, or given in an object.
func (v *vetter) key(n *syntax.Node) {
	switch name := n.Name(); {
	case name == "" || isForbiddenMember(name):
		v.refuse(n, "reaches outside the test")
	case strings.HasSuffix(n.Kind, "pattern") && guardedCalls[name]:
		v.refuse(n, "may only be called where it stands")
	}
}

func isForbiddenMember(name string) bool {
	return forbiddenMembers[name] || strings.HasPrefix(name, "_") || strings.HasPrefix(name, "$")
}

func (v *vetter) member(n *syntax.Node) {
	name, call := n.Name(), n.CalledBy()
	own := len(v.suite.Member(v.suite.Owner(n.Get("object")), name)) > 0
	switch root := rootOf(n); {
	case isForbiddenMember(name):
		v.refuse(n.Get("property"), "reaches outside the test, or switches a test off")
	case v.isTest(root) && !runnerMembers[name], root.Text() == "expect" && name != "soft" && name != "poll" && !playwrightWords[name]:
		v.refuse(n, "changes how tests run")
	case own:
	case guardedCalls[name] && call == nil:
		v.refuse(n, "may only be called where it stands")
	case call != nil && !playwrightWords[name] && !runnerMembers[name] && webMatchers[name] == "" && valueMatchers[name] == "":
		v.refuse(n.Get("property"), "is neither an allowed Playwright call nor one of the suite's helpers")
	case name == "fulfill":
		if options := call.Arg(0); !options.Is("object") || slices.ContainsFunc(options.Members(), func(m syntax.Member) bool { return m.Name != "status" && m.Name != "json" }) {
			v.refuse(call, "may only give a status and json")
		}
	case guardedCalls[name]:
		if parts := call.Arg(0).Parts(); len(parts) == 0 || !localPath.MatchString(parts[0].Text) || parts[0].Text == "/" && len(parts) > 1 {
			v.refuse(call, "has to be given a path that starts with /, written out in place")
		}
	}
}

func rootOf(n *syntax.Node) *syntax.Node {
	for n.Is("member_expression") {
		n = n.Get("object").Inner()
	}
	return n
}

func (v *vetter) call(n *syntax.Node) {
	callee := n.Callee()
	object, names := v.suite.Runner(n)
	switch {
	case n.Get("arguments").Is("template_string"), !callee.Is("identifier", "member_expression"):
		v.refuse(n, "has to call a function by its name")
	case object != nil:
		if body := v.suite.Value(n.Arg(len(n.Args()) - 1)); !body.IsFunction() || body.Parameter(1) != nil || len(names) > 0 && names[0] == "step" && body.Parameter(0) != nil {
			v.refuse(n, "has to end in a function that takes only fixtures")
		}
	case callee.Is("identifier") && callee.Binding() != nil && callee.Binding().Imported() == nil && !v.suite.Value(callee).IsFunction():
		v.refuse(n, "calls something that is not known to be a function of the test or the suite")
	}
}

// annotation refuses a type that would pass a page off as one of the suite's classes, whose members are trusted.
func (v *vetter) annotation(n *syntax.Node) {
	if !v.suite.Value(n).IsClass() {
		return
	}
	declarator := n.Parent.Parent
	values := append(slices.Clone(declarator.Child(0).Assigned()), declarator.Get("value"))
	if !declarator.Is("variable_declarator") || slices.ContainsFunc(values, func(value *syntax.Node) bool { return value != nil && !value.Is("new_expression") }) {
		v.refuse(n, "may only be the type of a variable that is set with new")
	}
}

var (
	localPath = regexp.MustCompile(`^/([^/\\\s][^\\\t\r\n]*)?$`)
	absolute  = regexp.MustCompile(`(?i)://|^\s*([/\\]{2}[\w\[]+([.:]|$)|(https?|file|data|javascript|about|blob|chrome|view-source):)|\.\.[/\\]`)
)

// address refuses text that leads off the site, unless it is only typed, looked for or expected.
func (v *vetter) address(n *syntax.Node) {
	text, ok := v.suite.Constant(n)
	if !ok {
		for _, part := range n.Parts() {
			text += part.Text
		}
	}
	call := n.ArgumentOf()
	name := call.Called()
	inert := (name == "fill" || strings.HasPrefix(name, "getBy") || webMatchers[name] != "" || valueMatchers[name] != "") && v.suite.Target(call) == nil
	if !inert && absolute.MatchString(strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(text)) {
		v.refuse(n, "is an address outside the site under test")
	}
}
