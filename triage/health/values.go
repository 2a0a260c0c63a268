package health

import (
	"slices"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// value is an expression, with the call of the function that it stands in.
type value struct {
	node  *syntax.Node
	frame *frame
}

func (v value) at(node *syntax.Node) value { return value{node, v.frame} }

// frame is one call of one of the suite's functions.
type frame struct {
	function *syntax.Node
	call     value
	depth    int
}

func enter(function *syntax.Node, call value) *frame {
	f := &frame{function: function, call: call}
	if call.frame != nil {
		f.depth = call.frame.depth + 1
	}
	return f
}

func (f *frame) stack(n *syntax.Node) []locator.Site {
	stack := []locator.Site{n.Site()}
	for ; f != nil; f = f.call.frame {
		stack = append(stack, f.call.node.Site())
	}
	return stack
}

// The limits of following one test.
const (
	maxDepth = 10
	maxSteps = 400
	maxWork  = 200_000
)

func (t *tracer) tired() bool {
	t.work++
	return t.work > maxWork
}

// resolve follows names, arguments and calls that only compute, to the expression that gives a value.
func (t *tracer) resolve(v value) value {
	for range 4 * maxDepth {
		next := t.step(v.at(v.node.Inner()))
		if next.node == nil || t.tired() {
			break
		}
		v = next
	}
	return v.at(v.node.Inner())
}

func (t *tracer) step(v value) value {
	n := v.node
	switch {
	case n.Is("call_expression"):
		if function := t.target(n); function != nil {
			return value{function.Result(), enter(function, v)}
		}
	case n.Is("ternary_expression"):
		if holds, known := t.truth(v.at(n.Get("condition"))); known && holds {
			return v.at(n.Get("consequence"))
		} else if known {
			return v.at(n.Get("alternative"))
		}
	case n.Is("method_definition") && n.Word == "get":
		return v.at(n.Result())
	case n.Is("member_expression", "subscript_expression"):
		object := t.resolve(v.at(n.Get("object")))
		if entry := object.node.Entry(n.Name()); entry != nil && n.Name() != "" {
			return object.at(entry)
		}
		return object.at(t.definition(n))
	case n.IsVariable():
		if next := t.definition(n); next != nil {
			return v.at(next)
		}
		if name := n.Binding(); name != nil && len(name.Assigned()) == 0 {
			return t.given(v, name.Origin())
		}
	}
	return value{}
}

// truth says whether a condition holds, where a helper's caller has settled that, as in if (name).
func (t *tracer) truth(condition value) (holds, known bool) {
	if t.nesting++; t.nesting > maxDepth {
		condition.node = nil
	}
	defer func() { t.nesting-- }()
	v := t.resolve(condition)
	switch operator := operatorOf(v.node); {
	case operator == "!":
		holds, known = t.truth(v.at(v.node.Child(0)))
		return !holds, known
	case strings.HasSuffix(operator, "=") && v.node.Get("right").Is("undefined"):
		left := t.resolve(v.at(v.node.Get("left")))
		_, given := left.node.Literal()
		missing := left.node.Is("undefined") || t.omitted(left)
		return missing == strings.HasPrefix(operator, "="), (given || missing) && strings.ContainsAny(operator[:1], "=!")
	case t.omitted(v):
		return false, true
	}
	if text, ok := v.node.StringValue(); ok {
		return text != "", true
	}
	return v.node.Is("true", "object", "array"), v.node.Is("true", "object", "array", "false", "undefined", "null")
}

func operatorOf(n *syntax.Node) string {
	if !n.Is("unary_expression", "binary_expression") {
		return ""
	}
	return n.Word
}

// omitted reports whether a resolved value is a parameter, or a key of one, that the caller has left out.
func (t *tracer) omitted(v value) bool {
	if v.node.Is("member_expression") {
		object := t.resolve(v.at(v.node.Get("object")))
		// Only an object that is written out in the call is sure not to gain the key on the way.
		return object.node.Is("object") && object.node.ArgumentOf() != nil && object.node.Entry(v.node.Name()) == nil && !strings.Contains(object.node.Text(), "...")
	}
	name := v.node.Binding()
	if name == nil || v.frame == nil || len(name.Assigned()) > 0 {
		return false
	}
	function, position := name.Origin().Parameter()
	return function == v.frame.function && v.frame.call.node.Arg(position) == nil
}

// given is the argument for a parameter, or this round's element for the variable of a loop.
func (t *tracer) given(v value, origin syntax.Origin) value {
	var given value
	function, position := origin.Parameter()
	switch {
	case origin.Holder.Is("for_in_statement"):
		given = t.element(v.at(origin.Holder.Get("right")))
	case function != nil && position == 0 && function.ArgumentOf().Called() == "forEach":
		given = t.element(v.at(function.ArgumentOf().Receiver()))
	case function != nil:
		for f := v.frame; f != nil; f = f.call.frame {
			if f.function == function {
				if given = f.call.at(f.call.node.Arg(position)); given.node == nil {
					return v.at(origin.Default)
				}
				break
			}
		}
	}
	for _, key := range origin.Path {
		given = t.resolve(given)
		given.node = given.node.Entry(key)
	}
	return given
}

// element is the current round's entry of an array literal. Outside everyText, a loop's variable is unknown.
func (t *tracer) element(list value) value {
	if t.rounds == 0 {
		return value{}
	}
	list = t.resolve(list)
	elements := slices.Collect(list.node.Children())
	if !list.node.Is("array") || len(elements) == 0 {
		return value{}
	}
	t.rounds = max(t.rounds, len(elements))
	return list.at(elements[min(t.round, len(elements)-1)])
}

// everyText gives an expression's text for each round of the loops around it.
func (t *tracer) everyText(v value) []string {
	var texts []string
	for t.round, t.rounds = 0, 1; t.round < t.rounds; t.round++ {
		texts = append(texts, t.text(v))
	}
	t.round, t.rounds = 0, 0
	return slices.Compact(texts)
}

// text is an expression's value, with {name} for what is known only at run time.
func (t *tracer) text(v value) string { return t.literal(v, 0).Value }

func (t *tracer) literal(v value, depth int) locator.Text {
	resolved := t.resolve(v)
	n := resolved.node
	if text, ok := n.Literal(); ok {
		return text
	}
	var text locator.Text
	args, isRest := t.rest(resolved)
	switch {
	case n == nil:
	case n.Is("number", "true", "false", "null"):
		text.Value = n.Text()
	case depth > maxDepth || t.tired():
		text.Value = "{…}"
	case n.Callee().Text() == "RegExp" || n.Callee().Text() == "String":
		text = t.literal(resolved.at(n.Arg(0)), depth+1)
		text.Regex, text.Flags = n.Called() == "RegExp", n.Arg(1).Name()
	case n.Is("template_string") || n.IsConcatenation():
		for _, part := range n.Parts() {
			text.Value += part.Text + t.literal(resolved.at(part.Hole), depth+1).Value
		}
	case isRest:
		items := make([]string, len(args))
		for i, arg := range args {
			items[i] = shown(t.literal(arg, depth+1))
		}
		text.Value = strings.Join(items, ", ")
	case n.Is("array", "object"):
		var items []string
		for item := range n.Children() {
			if shown := shown(t.literal(resolved.at(item.EntryValue()), depth+1)); n.Is("object") {
				items = append(items, item.Name()+": "+shown)
			} else {
				items = append(items, shown)
			}
		}
		text.Value = strings.Join(items, ", ")
	default:
		text.Value = "{" + nameOf(v.node, n) + "}"
		if t.derives {
			t.unknown = append(t.unknown, t.derivation(resolved, 0))
		}
	}
	return text
}

func shown(text locator.Text) string {
	if text.Regex {
		return "/" + text.Value + "/" + text.Flags
	}
	return text.Value
}

// reshaping holds the methods whose result is best named after their receiver.
var reshaping = syntax.Set("trim toLowerCase toUpperCase toString toFixed replace replaceAll slice substring")

// nameOf is the best short name for a run-time value.
func nameOf(nodes ...*syntax.Node) string {
	for _, n := range nodes {
		for n = n.Inner(); reshaping[n.Called()] && n.Receiver() != nil; {
			n = n.Receiver().Inner()
		}
		if n.Callee().Text() == "Date.now" {
			return "time"
		}
		if n.Callee() != nil {
			n = n.Callee()
		}
		if (n.IsName() || n.Is("member_expression")) && n.Name() != "" {
			return n.Name()
		}
	}
	return "value"
}

// element is a locator with the name that the suite gives it.
type element struct {
	chain locator.Locator
	name  string
}

// locate reads an expression as a locator. The chain is empty if it is none, or none that can be followed.
func (t *tracer) locate(v value) element {
	var found element
	for range 4 * maxDepth {
		written := v.node.Inner()
		if v = t.resolve(v); !source.IsLink(v.node) {
			break
		}
		link := t.link(v, locator.Method(v.node.Called()))
		found.chain = slices.Insert(found.chain, 0, link)
		if found.name == "" && !slices.ContainsFunc(found.chain[1:], selects) {
			if argument := v.node.Arg(0); written != v.node {
				found.name = nameOf(written)
			} else if link.Method == locator.CSS && argument.Is("identifier", "member_expression") {
				found.name = argument.Name()
			}
		}
		v = v.at(v.node.Receiver())
	}
	return found
}

// selects reports whether a link looks for other elements, rather than narrowing the ones found.
func selects(link locator.Link) bool {
	return !link.Positional() && !slices.Contains([]locator.Method{locator.Filter, locator.Or, locator.And}, link.Method)
}

func (t *tracer) link(call value, method locator.Method) locator.Link {
	link := locator.Link{Method: method, Stack: call.frame.stack(call.node)}
	first, options := call.at(call.node.Arg(0)), call.at(call.node.Arg(1))
	nested := func(v value) locator.Locator {
		if t.nesting++; v.node == nil || t.nesting > maxDepth {
			v.node = nil
		}
		defer func() { t.nesting-- }()
		return t.locate(v).chain
	}
	switch method {
	case locator.Filter:
		options = first
	case locator.Nth:
		link.Index, _ = strconv.Atoi(strings.TrimSpace(t.resolve(first).node.Text()))
	case locator.Or, locator.And:
		link.Other = nested(first)
	default:
		link.Arg = t.literal(first, 0)
	}
	if options.node == nil {
		return link
	}
	options = t.resolve(options)
	for key, field := range map[string]**locator.Text{"name": &link.Name, "hasText": &link.HasText, "hasNotText": &link.HasNotText} {
		if entry := options.node.Entry(key); entry != nil {
			text := t.literal(options.at(entry), 0)
			*field = &text
		}
	}
	link.Exact = options.node.Entry("exact").Is("true")
	link.Has, link.HasNot = nested(options.at(options.node.Entry("has"))), nested(options.at(options.node.Entry("hasNot")))
	return link
}
