package health

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// action is how one of Playwright's methods reads. ELEMENT and VALUE in the sentence are filled in.
type action struct {
	kind     Kind
	sentence string
}

var actions = map[string]action{
	"click":             {Click, "Click ELEMENT"},
	"tap":               {Click, "Tap ELEMENT"},
	"dblclick":          {Click, "Double-click ELEMENT"},
	"fill":              {Enter, "Type VALUE into ELEMENT"},
	"type":              {Enter, "Type VALUE into ELEMENT"},
	"pressSequentially": {Enter, "Type VALUE into ELEMENT"},
	"insertText":        {Enter, "Type VALUE into ELEMENT"},
	"clear":             {Enter, "Clear ELEMENT"},
	"selectOption":      {Choose, "Choose VALUE in ELEMENT"},
	"check":             {Choose, "Tick ELEMENT"},
	"uncheck":           {Choose, "Untick ELEMENT"},
	"setChecked":        {Choose, "Set ELEMENT to VALUE"},
	"press":             {Press, "Press VALUE in ELEMENT"},
	"hover":             {Gesture, "Point at ELEMENT"},
	"selectText":        {Gesture, "Select the text of ELEMENT"},
	"dragTo":            {Gesture, "Drag ELEMENT"},
	"dragAndDrop":       {Gesture, "Drag ELEMENT"},
	"setInputFiles":     {Gesture, "Upload a file to ELEMENT"},
	"setFiles":          {Gesture, "Upload a file to ELEMENT"},
}

var (
	mocks    = syntax.Set("route routeFromHAR")
	requests = map[string]string{"get": "Fetch", "fetch": "Fetch", "post": "Send data to", "put": "Send data to", "patch": "Send data to", "delete": "Delete"}

	submitWords = newVocabulary(`save submit create add send confirm apply update delete remove pay buy order checkout continue next finish
		register sign log login publish invite approve search issue subscribe upload execute`)
	dismissWords = newVocabulary("cancel close back dismiss discard option tab combobox menu")
	errorStatus  = regexp.MustCompile(`^[45]\d\d$`)
)

// recognize reads a call of Playwright as a step.
func (t *tracer) recognize(v value) (Step, bool) {
	n := v.node
	name, receiver, first := n.Called(), n.Receiver(), v.at(n.Arg(0))
	if receiver == nil {
		return Step{}, false
	}
	if name == "dispatchEvent" && slices.ContainsFunc(n.Args(), func(arg *syntax.Node) bool { return t.text(v.at(arg)) == "click" }) {
		name = "click"
	}
	if action, ok := actions[name]; ok {
		return t.act(v, action)
	}
	switch {
	case strings.HasPrefix(name, "to"):
		return t.verify(v)
	case name == "goto" && first.node != nil:
		return Step{Kind: Visit, Sentence: "Open " + pageName(t.text(first)), Paths: t.paths(first)}, true
	case name == "reload":
		return Step{Kind: Reload, Sentence: "Reload the page"}, true
	case name == "goBack":
		return Step{Kind: Reload, Sentence: "Go back", Leaves: true}, true
	case name == "waitForTimeout":
		return Step{Kind: Sleep, Sentence: "Pause", Value: t.text(first)}, true
	case name == "waitForURL":
		paths := t.paths(first)
		check := &Check{Matcher: "toHaveURL", Dangling: n.Parent.Is("expression_statement")}
		return Step{Kind: Wait, Sentence: "Arrive at " + pageName(strings.Join(paths, "")), Target: "the address", Paths: paths, Check: check}, len(paths) == 1
	case name == "waitFor", name == "waitForSelector":
		return t.wait(v)
	case mocks[name]:
		step := Step{Kind: Mock, Sentence: "Fake the answer to " + quote(t.literal(first, 0)), Fails: t.fails(t.resolve(v.at(n.Arg(1))))}
		if step.Fails {
			step.Sentence = "Make requests to " + quote(t.literal(first, 0)) + " fail"
		}
		return step, true
	case requests[name] != "" && (strings.Contains(strings.ToLower(receiver.Name()), "request") || strings.HasPrefix(receiver.Name(), "api")):
		return Step{Kind: Request, Sentence: requests[name] + " " + pageName(t.text(first)) + " through the API", Value: name}, true
	}
	return Step{}, false
}

// fails reports whether a route's handler aborts the request, or answers with an error.
func (t *tracer) fails(handler value) bool {
	for n := range handler.node.All() {
		status := n.Entry("status")
		if status.Is("binary_expression") {
			status = status.Get("left") // options.status ?? 200
		}
		if n.Called() == "abort" || status != nil && errorStatus.MatchString(t.text(handler.at(status))) {
			return true
		}
	}
	return false
}

// operands gives the element that a call works on, and the argument that follows it.
func (t *tracer) operands(v value) (element, value) {
	n := v.node
	if !source.IsInline(n) {
		return t.locate(v.at(n.Receiver())), v.at(n.Arg(0))
	}
	found := element{chain: locator.Locator{{Method: locator.CSS, Arg: t.literal(v.at(n.Arg(0)), 0), Inline: true, Stack: v.frame.stack(n)}}}
	if !n.Arg(0).Is("string", "template_string") {
		found.name = nameOf(n.Arg(0))
	}
	return found, v.at(n.Arg(1))
}

// wait reads a wait for an element. Many suites check nothing else.
func (t *tracer) wait(v value) (Step, bool) {
	found, options := t.operands(v)
	options = t.resolve(options)
	check := &Check{Matcher: "toBeVisible", Subject: found.chain.String(), Dangling: v.node.Parent.Is("expression_statement")}
	if state := t.text(options.at(options.node.Entry("state"))); state == "hidden" || state == "detached" {
		check.Matcher, check.Absence = "toBeHidden", true
	}
	step := Step{Kind: Wait, Target: found.describe(), Locator: found.chain, Check: check}
	step.Sentence = "Wait until " + claim(step, nil)
	return step, len(found.chain) > 0
}

func (t *tracer) act(v value, action action) (Step, bool) {
	n := v.node
	found, given := t.operands(v)
	if len(found.chain) == 0 {
		if found.name = nameOf(n.Receiver()); found.name == "keyboard" || found.name == "mouse" {
			found.name = "page"
		} else if n.Outer() == n && !n.Parent.Is("return_statement", "arrow_function", "array") {
			return Step{}, false // not awaited, so an array's fill or a map's clear
		}
	}
	step := Step{Kind: action.kind, Target: found.describe(), Locator: found.chain, Hovers: n.Called() == "hover"}
	shownValue := ""
	if strings.Contains(action.sentence, "VALUE") {
		step.Value = t.text(given)
		if shownValue = quote(locator.Text{Value: step.Value}); step.Kind == Press {
			shownValue = strings.ReplaceAll(step.Value, "ControlOrMeta", "Ctrl")
		}
	}
	if step.Kind == Enter && step.Value != "" && (t.holdsSecret(found) || t.sensitive(nameOf(given.node)) || nameOf(given.node) == "key") {
		if shownValue = "a secret value"; len(step.Value) >= 4 && step.Value[0] != '{' {
			t.secrets = append(t.secrets, step.Value)
		}
	}
	// What is done with an element says more of its kind than a label or an input tag does.
	switch {
	case step.Kind == Click, step.Kind == Gesture:
		step.Target = strings.Replace(step.Target, "” field", "” control", points(!found.byRole(), 1))
	case step.Kind == Enter:
		step.Target = strings.Replace(step.Target, "” element", "” field", 1)
	case strings.HasSuffix(n.Called(), "check"):
		step.Target = strings.Replace(step.Target, "” field", "” box", 1)
	}
	step.Sentence = strings.TrimSuffix(strings.TrimSuffix(fillIn(action.sentence, step.Target, shownValue), " in the page"), " into the page")
	switch step.Kind {
	case Enter, Choose:
		t.entered = t.entered || step.Target != "the page" // typing into an editor fills in no form
	case Press:
		step.Submits = step.Value == "Enter"
	case Click:
		step.Leaves = found.role() == "link"
		mayBeButton := strings.Contains(step.Target, "button") || strings.HasSuffix(step.Target, "” element")
		step.Submits = !step.Leaves && !dismissWords.in(step.Target) && (t.entered && mayBeButton || submitWords.in(step.Target))
	}
	t.entered = t.entered && !step.Submits
	return step, true
}

func (e element) byRole() bool {
	return subject(e.chain) >= 0 && e.chain[subject(e.chain)].Method == locator.Role
}

func (r *reading) holdsSecret(e element) bool {
	return r.sensitive(e.name) || r.sensitive(e.chain[max(0, subject(e.chain)):].String())
}

func (t *tracer) verify(v value) (Step, bool) {
	expect := v.node.Receiver()
	for expect.Is("member_expression") {
		expect = expect.Get("object").Inner()
	}
	assertion, ok := source.Assertion(expect)
	if !ok || assertion.Matcher == "toPass" {
		return Step{}, false
	}
	subject := v.at(assertion.Subject)
	if subject.node.IsFunction() {
		subject.node = cmp.Or(subject.node.Result(), subject.node)
	}
	t.unknown = nil
	found, resolved := t.locate(subject), t.resolve(subject)
	check := &Check{Matcher: assertion.Matcher, Negated: assertion.Negated, Absence: assertion.OfAbsence(), Subject: found.chain.String()}
	check.Dangling = webMatchers[check.Matcher] != "" && v.node.Parent.Is("expression_statement")
	_, check.Trivial = t.trees.Constant(assertion.Subject)
	target := found.describe()
	if len(found.chain) == 0 {
		check.Subject = strings.Join(strings.Fields(resolved.node.Text()), " ")
		target = cmp.Or(readings[subject.node.Inner().Called()], "the "+humanize(nameOf(subject.node)))
		if read := t.locate(resolved.at(resolved.node.Receiver())); len(read.chain) > 0 {
			found, check.Snapshot = read, expect.Called() != "poll"
			target = readingOf(resolved.node.Called(), read.describe())
		}
	}
	var expected []locator.Text
	if !presenceMatchers[check.Matcher] {
		t.unknown = nil // the locator's text is the expected value only where nothing else is
	}
	for i, arg := range v.node.Args() {
		if options := arg.Is("object") && (i > 0 || webMatchers[check.Matcher] != ""); !options {
			expected = append(expected, t.readable(v.at(arg)))
			check.Expected += shown(t.literal(v.at(arg), 0)) + "\n"
			continue
		}
		for entry := range arg.Children() {
			if entry.Name() != "timeout" {
				check.Expected += entry.Name() + ": " + t.text(v.at(entry.EntryValue())) + "\n"
			}
		}
	}
	check.Sources, check.Repeated = slices.Clip(t.unknown), t.repeated
	step := Step{Kind: Verify, Target: target, Locator: found.chain, Check: check, Value: strings.TrimSpace(check.Expected)}
	if check.Matcher == "toHaveURL" && !check.Negated {
		step.Paths = t.paths(v.at(v.node.Arg(0)))
	}
	if len(expected) > 0 && len(step.Value) >= 4 && check.Matcher == "toHaveValue" && t.holdsSecret(found) {
		t.secrets = append(t.secrets, step.Value)
	}
	step.Sentence = "Check that " + claim(step, expected)
	return step, true
}

// readable is an expected value, with the patterns in a list shown as the text that they look for.
func (t *tracer) readable(v value) locator.Text {
	list := t.resolve(v)
	if !list.node.Is("array") {
		return t.literal(v, 0)
	}
	var items []string
	for item := range list.node.Children() {
		items = append(items, unpattern(t.literal(list.at(item), 0)))
	}
	return locator.Text{Value: strings.Join(items, "”, “")}
}

// readings names the results of the methods whose own names say little.
var readings = map[string]string{
	"ok": "whether the request succeeds", "status": "the status of the answer", "url": "the address", "title": "the page's title", "json": "the answer",
	"evaluate": "the result of a script in the page", "$eval": "the result of a script in the page", "$$eval": "the result of a script in the page",
}

// readingOf names what a method reads from an element.
func readingOf(method, target string) string {
	switch {
	case strings.HasPrefix(method, "is"):
		return fmt.Sprintf("whether %s is %s", target, humanize(method[2:]))
	case method == "count":
		return "the number of " + strings.TrimPrefix(target, "the ")
	case strings.Contains(strings.ToLower(method), "text"):
		return "the text of " + target
	}
	return fmt.Sprintf("the %s of %s", humanize(strings.TrimPrefix(method, "get")), target)
}

// paths lists the paths that an address, glob or regular expression stands for.
func (t *tracer) paths(v value) []string {
	regex := t.literal(v, 0).Regex
	var paths []string
	for _, text := range t.everyText(v) {
		if regex {
			text = regexAsPath(text)
		}
		if path, ok := pathOf(text); ok && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

var (
	anyText = regexp.MustCompile(`(\.|\\[dwS]|\[[^\]]*\])([*+]|\{[\d,]+\})`)
	origin  = regexp.MustCompile(`^(https?://[^/?#]*|\{[^}]*(?i:url|host|origin|base)[^}]*\}|\*+|\.)`)
	scheme  = regexp.MustCompile(`^[a-z-]+:`)
)

func regexAsPath(pattern string) string {
	pattern = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$"), `\/?`)
	pattern, _, _ = strings.Cut(anyText.ReplaceAllString(pattern, "*"), `\?`)
	if pattern = strings.ReplaceAll(pattern, `\`, ""); strings.ContainsAny(pattern, "()[]|?+=") {
		return "{pattern}"
	}
	return pattern
}

// pathOf drops an address's origin, query and fragment, but keeps a route that stands in the fragment.
func pathOf(address string) (string, bool) {
	path := origin.ReplaceAllString(address, "")
	if _, route, ok := strings.Cut(path, "#/"); ok {
		path = route
	}
	if i := strings.IndexAny(path, "?#"); i >= 0 {
		path = path[:i]
	}
	if strings.HasPrefix(path, "{") || scheme.MatchString(path) || path == "" && strings.HasPrefix(address, "{") && !strings.Contains(strings.ToLower(address), "base") {
		return "", false
	}
	if !strings.HasSuffix(path, "/*") {
		path = strings.TrimRight(path, "*")
	}
	return "/" + strings.Trim(path, "/"), true
}
