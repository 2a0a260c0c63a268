package syntax

// Member is a named value of an object, class, enum or module.
type Member struct {
	Name  string
	Value *Node // an expression or a method; for a constructor's parameter without a default, its name
}

type scoped struct {
	scope *Node
	name  string
}

// declarations is what a file declares, indexed once so that the file is read-only afterwards.
type declarations struct {
	bindings map[scoped]*Node
	members  map[*Node][]Member // of each class, and of the root for the file's exports
	assigned map[*Node][]*Node  // the values assigned to each variable after its declaration
	stars    []*Node            // the paths of export * from
	commonJS *Node              // the value of module.exports
}

func (f *File) declare() {
	f.bindings, f.members, f.assigned = map[scoped]*Node{}, map[*Node][]Member{}, map[*Node][]*Node{}
	var assignments []*Node
	for n := range f.Root.All() {
		switch n.Kind {
		case "variable_declarator":
			scope := n.Above("statement_block", "for_statement", "switch_body")
			if n.Parent.Is("variable_declaration") {
				scope = n.Function()
			}
			f.bind(scope, n.Get("name"))
		case "function_declaration", "generator_function_declaration", "class_declaration", "abstract_class_declaration", "enum_declaration":
			f.bind(n.Above("statement_block"), n.Get("name"))
		case "function_expression", "class":
			f.bind(n, n.Get("name"))
		case "arrow_function", "catch_clause":
			f.bind(n, n.Get("parameter"))
		case "for_in_statement":
			if n.Word != "" {
				f.bind(n, n.Get("left"))
			}
		case "required_parameter", "optional_parameter":
			f.declareParameter(n)
		case "import_specifier":
			f.bind(nil, first(n.Get("alias"), n.Get("name")))
		case "import_clause", "namespace_import", "import_require_clause":
			f.bind(nil, n.Child(0))
		case "method_definition", "public_field_definition":
			if n.Parent.Is("class_body") && n.Is("method_definition") {
				f.add(n.Class(), n.Name(), n)
			} else if n.Parent.Is("class_body") {
				f.add(n.Class(), n.Name(), n.Get("value"))
			}
		case "export_statement":
			f.declareExport(n)
		case "assignment_expression", "augmented_assignment_expression", "update_expression":
			assignments = append(assignments, n)
		}
	}
	for _, n := range assignments {
		f.declareAssignment(n)
	}
}

func (f *File) bind(scope, pattern *Node) {
	for _, name := range pattern.Bound() {
		f.bindings[scoped{first(scope, f.Root), name.Text()}] = name
	}
}

func (f *File) add(owner *Node, name string, value *Node) {
	if owner != nil && value != nil {
		f.members[owner] = append(f.members[owner], Member{name, value})
	}
}

func (f *File) declareParameter(n *Node) {
	function, name := n.Parent.Parent, n.Get("pattern")
	f.bind(function, name)
	if function.Is("method_definition") && (n.Word == "readonly" || n.Child(0).Is("accessibility_modifier")) {
		f.add(function.Class(), name.Text(), first(n.Get("value"), name))
	}
}

func (f *File) declareExport(n *Node) {
	declaration := n.Get("declaration")
	switch first := n.Child(0); {
	case n.Word == "default" && declaration != nil:
		f.add(f.Root, "default", declaration)
	case n.Word == "default":
		f.add(f.Root, "default", n.Get("value"))
	case declaration.Is("lexical_declaration", "variable_declaration"):
		for declarator := range declaration.Children() {
			for _, name := range declarator.Get("name").Bound() {
				f.add(f.Root, name.Text(), name)
			}
		}
	case declaration != nil:
		f.add(f.Root, declaration.Name(), declaration)
	case first.Is("export_clause"):
		for specifier := range first.Children() {
			name := specifier.Get("name")
			if alias := specifier.Get("alias"); alias != nil {
				f.add(f.Root, alias.Name(), name)
			} else {
				f.add(f.Root, name.Name(), name)
			}
		}
	case first.Is("namespace_export"):
		f.add(f.Root, first.Child(0).Name(), first)
	case n.Get("source") != nil:
		f.stars = append(f.stars, n.Get("source"))
	default:
		f.commonJS = first
	}
}

func (f *File) declareAssignment(n *Node) {
	target, value := n.Child(0).Inner(), n
	if n.Is("assignment_expression") {
		value = n.Get("right")
	}
	switch object := target.Get("object"); {
	case target.Text() == "module.exports":
		f.commonJS = value
	case object.Text() == "exports" || object.Text() == "module.exports":
		f.add(f.Root, target.Name(), value)
	case object.Is("this"):
		f.add(n.Class(), target.Name(), value)
	default:
		for _, name := range target.Bound() {
			if binding := name.Binding(); binding != nil && name == target {
				f.assigned[binding] = append(f.assigned[binding], value)
			} else if binding != nil {
				f.assigned[binding] = append(f.assigned[binding], n)
			}
		}
	}
}

// Bound lists the variables that a name or destructuring pattern declares.
func (n *Node) Bound() []*Node {
	switch {
	case n.IsVariable():
		return []*Node{n}
	case n.Is("pair_pattern"):
		return n.Get("value").Bound()
	case n.Is("assignment_pattern", "object_assignment_pattern"):
		return n.Get("left").Bound()
	case !n.Is("object_pattern", "array_pattern", "rest_pattern"):
		return nil
	}
	var names []*Node
	for child := range n.Children() {
		names = append(names, child.Bound()...)
	}
	return names
}

// Binding is the name that declares a variable, or nil for a global.
func (n *Node) Binding() *Node {
	if !n.IsVariable() {
		return nil
	}
	return n.Lookup(n.Text())
}

// Lookup finds the declaration that a name would have at this place, or nil.
func (n *Node) Lookup(name string) *Node {
	for scope := n; scope != nil; scope = scope.Parent {
		switch scope.Kind {
		case "member_expression", "call_expression", "arguments", "await_expression", "expression_statement":
			continue
		}
		if binding := n.File.bindings[scoped{scope, name}]; binding != nil {
			return binding
		}
	}
	return nil
}

// Assigned lists the values that a declared name is given after its declaration.
func (n *Node) Assigned() []*Node { return n.File.assigned[n] }

// Origin describes where a declared name gets its value.
type Origin struct {
	Holder  *Node    // the declarator, parameter, loop, import or declaration; for a lone parameter, its arrow function
	Path    []string // the keys under which it is destructured; "" for a position or the rest
	Default *Node
}

// Origin describes a declared name.
func (n *Node) Origin() Origin {
	var origin Origin
	if n.Is("shorthand_property_identifier_pattern") {
		origin.Path = []string{n.Text()}
	}
	for origin.Holder = n.Parent; ; origin.Holder = origin.Holder.Parent {
		switch holder := origin.Holder; holder.Kind {
		case "pair_pattern":
			origin.Path = append([]string{holder.Name()}, origin.Path...)
		case "array_pattern", "rest_pattern":
			origin.Path = append([]string{""}, origin.Path...)
		case "assignment_pattern", "object_assignment_pattern":
			if holder == n.Parent {
				origin.Default = holder.Get("right")
			}
		case "object_pattern":
		default:
			if holder == n.Parent && holder.Is("required_parameter", "optional_parameter") {
				origin.Default = holder.Get("value")
			}
			return origin
		}
	}
}

// Parameter gives the function and position if the name is a parameter, or part of one.
func (o Origin) Parameter() (function *Node, position int) {
	switch {
	case o.Holder.Is("arrow_function"):
		return o.Holder, 0
	case o.Holder.Is("required_parameter", "optional_parameter"):
		return o.Holder.Parent.Parent, o.Holder.Position()
	}
	return nil, 0
}

// Members lists what an object, class, enum or module itself declares, without spreads or inheritance.
func (n *Node) Members() []Member {
	var members []Member
	switch {
	case n.Is("object"):
		for entry := range n.Children() {
			if !entry.Is("spread_element") {
				members = append(members, Member{entry.Name(), entry.EntryValue()})
			}
		}
	case n.Is("enum_declaration"):
		for entry := range n.Get("body").Children() {
			members = append(members, Member{entry.Name(), first(entry.Get("value"), entry)})
		}
	case n != nil:
		return n.File.members[n]
	}
	return members
}

func first(nodes ...*Node) *Node {
	for _, n := range nodes {
		if n != nil {
			return n
		}
	}
	return nil
}
