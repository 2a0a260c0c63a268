package syntax

import "slices"

// Step is the expression, function, class or module that a name or member access stands for, one definition away.
// It is nil for a parameter, a variable with several values, and anything else that is known only at run time.
func (s *Suite) Step(n *Node) *Node { return s.resolver().step(n) }

// Value follows Step as far as it goes.
func (s *Suite) Value(n *Node) *Node { return s.resolver().value(n) }

// Owner is the object literal, class, enum or module whose members an expression has, or nil. Beyond Value, it
// looks through new, calls, fixtures and type annotations.
func (s *Suite) Owner(n *Node) *Node { return s.resolver().owner(n) }

// Member lists the values that an owner's member is given, looking through spreads, inheritance and re-exports.
func (s *Suite) Member(owner *Node, name string) []*Node { return s.resolver().member(owner, name) }

// Base is the class that a class extends, or nil.
func (s *Suite) Base(class *Node) *Node { return s.resolver().base(class) }

// Target is the suite's function that a call runs, or nil. For new and super it is the constructor.
func (s *Suite) Target(call *Node) *Node { return s.resolver().target(call) }

// Constant is the value of an expression that comes to a fixed string, number or boolean.
func (s *Suite) Constant(n *Node) (string, bool) { return s.resolver().constant(n) }

// resolver answers one question. Its fuel ends circular definitions.
type resolver struct {
	*Suite
	fuel int
}

func (s *Suite) resolver() *resolver { return &resolver{s, 3000} }

func (r *resolver) spent() bool {
	r.fuel--
	return r.fuel < 0
}

func (r *resolver) value(n *Node) *Node {
	for n = n.Inner(); ; {
		next := r.step(n)
		if n.Is("method_definition") && n.Word == "get" {
			next = n.Result()
		}
		if next == nil {
			return n
		}
		n = next.Inner()
	}
}

func (r *resolver) step(n *Node) *Node {
	n = n.Inner()
	switch {
	case n == nil || r.spent():
		return nil
	case n.Is("namespace_export"):
		return r.namespace(n.Parent.Get("source"))
	case n.Parent.Is("export_specifier") && n.Above("export_statement").Get("source") != nil:
		return r.imported(n.Above("export_statement").Get("source"), n.Name())
	case n.IsVariable():
		return r.declared(n.Binding())
	case n.Is("member_expression"):
		return only(r.member(r.owner(n.Get("object")), n.Name()))
	case n.Is("subscript_expression"):
		if key, ok := r.constant(n.Get("index")); ok {
			return only(r.member(r.owner(n.Get("object")), key))
		}
	case n.Required() != nil:
		return r.namespace(n.Required())
	}
	return nil
}

func (r *resolver) declared(name *Node) *Node {
	if name == nil {
		return nil
	}
	origin := name.Origin()
	switch holder := origin.Holder; {
	case holder.Is("variable_declarator"):
		value := r.descend(holder.Get("value"), origin.Path)
		if later := name.Assigned(); len(later) > 0 {
			if holder.Get("value") != nil {
				return nil
			}
			return only(later)
		}
		return value
	case holder.Is("import_specifier"):
		return r.imported(name.Imported(), holder.Name())
	case holder.Is("import_clause"):
		return r.imported(name.Imported(), "default")
	case holder.Is("namespace_import", "import_require_clause"):
		return r.namespace(name.Imported())
	case name.Field == "name":
		return holder
	}
	return nil
}

func (r *resolver) descend(value *Node, path []string) *Node {
	for _, key := range path {
		value = only(r.member(r.owner(value), key))
	}
	return value
}

func (r *resolver) namespace(specifier *Node) *Node {
	file := r.Module(specifier)
	if file == nil {
		return nil
	}
	return first(file.Document(), file.commonJS, file.Root)
}

func (r *resolver) imported(specifier *Node, name string) *Node {
	module := r.namespace(specifier)
	value := only(r.member(r.owner(module), name))
	if value == nil && name == "default" {
		return module
	}
	return value
}

func (r *resolver) owner(n *Node) *Node {
	n = r.value(n)
	switch {
	case n == nil || r.spent():
		return nil
	case n.IsClass() || n.Is("object", "enum_declaration", "program"):
		return n
	case n.Is("this"):
		holder := n.Above("class_body", "method_definition", "function_expression", "function_declaration")
		if holder.Is("function_expression") && holder.Parent.Is("pair") {
			holder = holder.Parent
		}
		if holder != nil && holder.Parent.Is("object") {
			return holder.Parent
		}
		return n.Class()
	case n.Is("super"):
		return r.base(n.Class())
	case n.Is("new_expression"):
		return r.owner(n.Callee())
	case n.Is("call_expression"):
		function := r.target(n)
		if owner := r.owner(function.Result()); owner != nil {
			return owner
		}
		return r.typed(function.Get("return_type"))
	case n.IsVariable() && n.Binding() != nil:
		return r.variableOwner(n.Binding())
	}
	return nil
}

func (r *resolver) variableOwner(name *Node) *Node {
	origin := name.Origin()
	if fixture := r.fixtureFor(name); fixture != nil {
		return r.owner(r.descend(fixture.Provided(), origin.Path[1:]))
	}
	if later := name.Assigned(); len(later) > 0 && origin.Holder.Get("value") == nil {
		owner := r.owner(later[0])
		if owner != nil && !slices.ContainsFunc(later[1:], func(value *Node) bool { return r.owner(value) != owner }) {
			return owner
		}
	}
	if len(origin.Path) > 0 {
		return nil
	}
	return r.typed(origin.Holder.Get("type"))
}

// typed is the class that a type annotation names, alone or in a Promise.
func (r *resolver) typed(annotation *Node) *Node {
	name := annotation.Child(0)
	if name.Is("generic_type") && name.Name() == "Promise" {
		name = name.Get("type_arguments").Child(0)
	}
	if class := r.value(name); class.IsClass() {
		return class
	}
	return nil
}

// Extends is the expression after a class's extends, or nil.
func (n *Node) Extends() *Node {
	for child := range n.Children() {
		if child.Is("class_heritage") {
			return child.Child(0).Get("value")
		}
	}
	return nil
}

func (r *resolver) base(class *Node) *Node {
	if base := r.value(class.Extends()); base.IsClass() {
		return base
	}
	return nil
}

func (r *resolver) member(owner *Node, name string) []*Node {
	if owner == nil || name == "" || r.spent() {
		return nil
	}
	if owner.Is("object") {
		return r.entry(owner, name)
	}
	var values []*Node
	for _, member := range owner.Members() {
		if member.Name == name {
			values = append(values, member.Value)
		}
	}
	switch {
	case values != nil:
	case owner.IsClass():
		return r.member(r.base(owner), name)
	case owner.Is("program"):
		for _, star := range owner.File.stars {
			if values := r.member(r.owner(r.namespace(star)), name); values != nil {
				return values
			}
		}
	}
	return values
}

func (r *resolver) entry(object *Node, name string) []*Node {
	var values []*Node
	for entry := range object.Children() {
		if !entry.Is("spread_element") {
			if entry.Name() == name {
				values = []*Node{entry.EntryValue()}
			}
		} else if spread := r.owner(entry.Child(0)); spread == nil {
			values = nil // it may override anything before it
		} else if found := r.member(spread, name); found != nil {
			values = found
		}
	}
	return values
}

func (r *resolver) target(call *Node) *Node {
	callee := r.value(call.Callee())
	if callee.Is("super") || callee.IsClass() {
		callee = only(r.member(r.owner(callee), "constructor"))
	}
	if callee.IsFunction() {
		return callee
	}
	return nil
}

func (r *resolver) constant(n *Node) (string, bool) {
	n = r.value(n)
	if n.Is("number", "true", "false") {
		return n.Text(), true
	}
	if !n.Is("string", "template_string") && !n.IsConcatenation() || r.spent() {
		return "", false
	}
	text := ""
	for _, part := range n.Parts() {
		if part.Hole != nil {
			var ok bool
			if part.Text, ok = r.constant(part.Hole); !ok || len(text) > 1<<16 {
				return "", false
			}
		}
		text += part.Text
	}
	return text, true
}

func only(nodes []*Node) *Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return nil
}
