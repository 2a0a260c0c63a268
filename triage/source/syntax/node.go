package syntax

import (
	"iter"
	"slices"

	"github.com/darn-dev/darn/probe/locator"
)

// Node is a named node of tree-sitter's TypeScript grammar. Methods that look down the tree accept a nil node.
type Node struct {
	Kind       string
	Field      string // its role in its parent, such as "left" or "body"
	Word       string // its operator or deciding keyword, such as "+", "const" or "get"
	Start, End int
	Parent     *Node
	File       *File

	index, size int32
}

// Is reports whether the node is of one of the kinds.
func (n *Node) Is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// Text is the node's source.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.File.Text[n.Start:n.End]
}

// Line is the line on which the node starts.
func (n *Node) Line() int { return n.File.Line(n.Start) }

// Site is where the node starts or, for a method call, where the method's name does.
func (n *Node) Site() locator.Site { return n.File.Site(n.Anchor()) }

// Anchor is the offset that Site reports.
func (n *Node) Anchor() int {
	if property := n.Callee().Get("property"); property != nil {
		return property.Start
	}
	return n.Start
}

// Children yields the nodes directly below.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		nodes := n.File.nodes
		for i := n.index + 1; i < n.index+n.size && yield(&nodes[i]); i += nodes[i].size {
		}
	}
}

// All yields the node and everything below it, in source order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for i := n.index; i < n.index+n.size && yield(&n.File.nodes[i]); i++ {
		}
	}
}

// Walk visits the node and, where visit returns true, what is below it.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for child := range n.Children() {
			child.Walk(visit)
		}
	}
}

// Child is the child at a position, or nil.
func (n *Node) Child(position int) *Node {
	for child := range n.Children() {
		if position == 0 {
			return child
		}
		position--
	}
	return nil
}

// Position is the node's place among its siblings.
func (n *Node) Position() int { return slices.Index(slices.Collect(n.Parent.Children()), n) }

// Get is the child in a role, or nil.
func (n *Node) Get(field string) *Node {
	for child := range n.Children() {
		if child.Field == field {
			return child
		}
	}
	return nil
}

// Holds reports whether other is the node or lies below it.
func (n *Node) Holds(other *Node) bool {
	return n != nil && other != nil && n.File == other.File && n.index <= other.index && other.index < n.index+n.size
}

// Above is the nearest ancestor of one of the kinds, or nil.
func (n *Node) Above(kinds ...string) *Node {
	for n = n.Parent; n != nil && !n.Is(kinds...); n = n.Parent {
	}
	return n
}

var (
	functionKinds = []string{"arrow_function", "function_expression", "function_declaration", "method_definition", "generator_function", "generator_function_declaration"}
	classKinds    = []string{"class_declaration", "class", "abstract_class_declaration"}
	wrapperKinds  = []string{"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "await_expression"}
)

// IsFunction reports whether the node is a function or method.
func (n *Node) IsFunction() bool { return n.Is(functionKinds...) }

// IsClass reports whether the node is a class.
func (n *Node) IsClass() bool { return n.Is(classKinds...) }

// IsVariable reports whether the node is a use or declaration of a variable.
func (n *Node) IsVariable() bool {
	return n.Is("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "type_identifier")
}

// IsName reports whether the node is a variable or the name of a property.
func (n *Node) IsName() bool {
	return n.IsVariable() || n.Is("property_identifier", "private_property_identifier")
}

// Function is the nearest function around the node, or nil.
func (n *Node) Function() *Node { return n.Above(functionKinds...) }

// Class is the nearest class around the node, or nil.
func (n *Node) Class() *Node { return n.Above(classKinds...) }

// Inner looks through brackets, await, type assertions and Object.freeze.
func (n *Node) Inner() *Node {
	for {
		switch {
		case n.Is(wrapperKinds...):
			n = n.Child(0)
		case n.Is("type_assertion"):
			n = n.Child(1)
		case n.Is("call_expression") && n.Child(0).Text() == "Object.freeze":
			n = n.Arg(0)
		default:
			return n
		}
	}
}

// Outer is the reverse of Inner: the widest expression that has the node's value.
func (n *Node) Outer() *Node {
	for {
		parent := n.Parent
		if parent.Is("arguments") {
			parent = parent.Parent
		}
		if parent == nil || parent.Inner() != n.Inner() {
			return n
		}
		n = parent
	}
}

// Name is the text of a name or string, the last name of a member access, or the name that a definition is given.
func (n *Node) Name() string {
	switch {
	case n == nil:
		return ""
	case n.IsName() || n.Is("number", "this", "super"):
		return n.Text()
	case n.Is("member_expression"):
		return n.Get("property").Text()
	case n.Is("subscript_expression"):
		key, _ := n.Get("index").StringValue()
		return key
	case n.Is("pair", "pair_pattern"):
		return n.Get("key").Name()
	case n.Is("string", "template_string"):
		value, _ := n.StringValue()
		return value
	case n.Get("name") != nil:
		return n.Get("name").Name()
	case n.IsFunction() || n.IsClass():
		if holder := n.Outer().Parent; holder.Is("assignment_expression") {
			return holder.Get("left").Name()
		} else if holder.Is("pair", "variable_declarator", "public_field_definition") {
			return holder.Name()
		}
	}
	return ""
}

// Callee is what a call or new calls, or nil for any other node.
func (n *Node) Callee() *Node {
	if !n.Is("call_expression", "new_expression") {
		return nil
	}
	return n.Child(0).Inner()
}

// Called is the name of the function, method or class that a call calls.
func (n *Node) Called() string { return n.Callee().Name() }

// Receiver is the a of a.b(), or nil.
func (n *Node) Receiver() *Node { return n.Callee().Get("object").Inner() }

// Args lists a call's arguments.
func (n *Node) Args() []*Node {
	if list := n.Get("arguments"); list.Is("arguments") {
		return slices.Collect(list.Children())
	}
	return nil
}

// Arg is a call's argument at a position, or nil.
func (n *Node) Arg(position int) *Node {
	if list := n.Get("arguments"); list.Is("arguments") {
		return list.Child(position)
	}
	return nil
}

// ArgumentOf is the call that takes the node as an argument, or nil.
func (n *Node) ArgumentOf() *Node {
	if list := n.Outer().Parent; list.Is("arguments") {
		return list.Parent
	}
	return nil
}

// CalledBy is the call that calls the node, or nil.
func (n *Node) CalledBy() *Node {
	if call := n.Outer().Parent; call.Callee() == n.Inner() {
		return call
	}
	return nil
}

// Accessed is the member access n.x, or nil.
func (n *Node) Accessed() *Node {
	if outer := n.Outer(); outer.Field == "object" {
		return outer.Parent
	}
	return nil
}

// Next is the call n.x() that continues a chain, or nil.
func (n *Node) Next() *Node {
	if access := n.Accessed(); access != nil {
		return access.CalledBy()
	}
	return nil
}

// Parameter is the name or pattern of a function's parameter, or nil.
func (n *Node) Parameter(position int) *Node {
	if only := n.Get("parameter"); only != nil && position == 0 {
		return only
	}
	return n.Get("parameters").Child(position).Get("pattern")
}

// Returns lists the expressions that a function returns.
func (n *Node) Returns() []*Node {
	body := n.Get("body")
	if !n.IsFunction() || body == nil {
		return nil
	}
	if !body.Is("statement_block") {
		return []*Node{body}
	}
	var results []*Node
	body.Walk(func(inner *Node) bool {
		if inner.Is("return_statement") && inner.Child(0) != nil {
			results = append(results, inner.Child(0))
		}
		return !inner.IsFunction()
	})
	return results
}

// Result is what a function returns if it has just one return, or nil.
func (n *Node) Result() *Node {
	if results := n.Returns(); len(results) == 1 {
		return results[0].Inner()
	}
	return nil
}

// Entry is the value of an object literal's key, as written there, or nil.
func (n *Node) Entry(key string) *Node {
	var value *Node
	if object := n.Inner(); object.Is("object") {
		for entry := range object.Children() {
			if entry.Name() == key {
				value = entry.EntryValue()
			}
		}
	}
	return value
}

// EntryValue is the value of one entry of an object literal: a pair, a shorthand or a method.
func (n *Node) EntryValue() *Node {
	if n.Is("pair") {
		return n.Get("value")
	}
	return n
}
