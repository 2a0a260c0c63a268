package syntax

import "bytes"

// References are the places that read a value by the name under which it is kept.
type References struct {
	Sure   []*Node // expressions that stand for it
	Maybe  []*Node // members of the same name whose owner is unknown
	Holder *Node   // the object literal or enum that holds it, if one does
}

// References finds the reads of the variable, field, key or function that holds a value. It fails when the value
// is not kept under a name.
func (s *Suite) References(value *Node) (References, bool) {
	outer := value.Outer()
	search := referenceSearch{suite: s, target: s.Value(value), seen: map[*Node]bool{}}
	switch holder := outer.Parent; {
	case value.Is("method_definition"), value.Is("shorthand_property_identifier"):
		if holder.Is("object") {
			search.Holder = holder
		}
		search.everywhere(value.Name())
	case value.Is("function_declaration", "enum_declaration", "class_declaration"):
		search.variable(value.Get("name"))
	case holder.Is("variable_declarator") && holder.Get("name").IsVariable():
		search.variable(holder.Get("name"))
	case holder.Is("assignment_expression") && holder.Get("left").Binding() != nil:
		search.variable(holder.Get("left").Binding())
	case holder.Is("required_parameter", "optional_parameter", "object_assignment_pattern") && holder.Child(0) != outer:
		name := first(holder.Get("pattern"), holder.Get("left"))
		search.variable(name)
		if name.Function().Name() == "constructor" {
			search.everywhere(name.Text())
		}
	case outer == value.File.commonJS, outer == value.File.Document(), holder.Is("export_statement"):
		search.importers(value.File)
	case holder.Is("assignment_expression"):
		search.everywhere(holder.Get("left").Name())
	case holder.Is("pair"):
		search.Holder = holder.Parent
		search.everywhere(holder.Name())
	case holder.Is("enum_assignment"):
		search.Holder = holder.Parent.Parent
		search.everywhere(holder.Name())
	case holder.Is("public_field_definition"):
		search.everywhere(holder.Name())
	default:
		return References{}, false
	}
	return search.References, true
}

// Reads lists the uses of a declared name in its own file.
func (n *Node) Reads() []*Node {
	var reads []*Node
	for _, use := range n.File.Named(n.Text()) {
		if use != n && use.Binding() == n && !use.isAssigned() {
			reads = append(reads, use)
		}
	}
	return reads
}

func (n *Node) isAssigned() bool { return n.Field == "left" && n.Parent.Is("assignment_expression") }

type referenceSearch struct {
	References
	suite  *Suite
	target *Node
	seen   map[*Node]bool
	names  map[string]bool
}

func (r *referenceSearch) variable(name *Node) {
	if r.seen[name] {
		return
	}
	r.seen[name] = true
	for _, read := range name.Reads() {
		r.found(read)
	}
	if export := name.Above("export_statement", "statement_block", "formal_parameters"); export.Is("export_statement") {
		if export.Word == "default" {
			r.importers(name.File)
		} else {
			r.everywhere(name.Text())
		}
	}
}

func (r *referenceSearch) found(n *Node) {
	if r.seen[n] {
		return
	}
	r.seen[n] = true
	if n.Parent.Is("export_specifier") {
		if name := first(n.Parent.Get("alias"), n).Name(); name == "default" {
			r.importers(n.File)
		} else {
			r.everywhere(name)
		}
	} else if !n.Is("type_identifier") && !n.Parent.Is("type_query") {
		r.Sure = append(r.Sure, n)
	}
}

func (r *referenceSearch) everywhere(name string) {
	if r.names[name] || name == "" {
		return
	}
	if r.names == nil {
		r.names = map[string]bool{}
	}
	r.names[name] = true
	for _, file := range r.suite.Mentioning(name) {
		for _, n := range file.Named(name) {
			r.consider(n)
		}
	}
}

func (r *referenceSearch) consider(n *Node) {
	switch parent := n.Parent; {
	case n.Field == "property" || n.Field == "index":
		if parent.isAssigned() {
			return
		}
		if r.suite.Value(parent) == r.target {
			r.found(parent)
		} else if owner := r.suite.Owner(parent.Get("object")); owner == nil || owner.IsClass() && len(r.suite.Member(owner, n.Name())) != 1 {
			r.Maybe = append(r.Maybe, parent)
		}
	case parent.Is("export_specifier") && n.Field == "name":
		if r.suite.Value(n) == r.target {
			r.found(n)
		}
	case parent.Is("import_specifier"):
		r.local(first(parent.Get("alias"), n))
	case parent.Is("pair_pattern") && n.Field == "key":
		for _, name := range parent.Bound() {
			r.local(name)
		}
		if inner := parent.Get("value"); inner.Is("object_pattern") && r.target.Is("object") {
			r.Maybe = append(r.Maybe, inner)
		}
	case n.Is("shorthand_property_identifier_pattern"):
		r.local(n)
	}
}

// local follows a name that an import or a destructuring declares.
func (r *referenceSearch) local(name *Node) {
	if value := r.suite.Value(name); value == r.target {
		r.variable(name)
	} else if value == name && name.Imported() == nil {
		r.Maybe = append(r.Maybe, name.Reads()...)
	}
}

// importers finds the reads of a module's default export, which each importer names as it likes.
func (r *referenceSearch) importers(module *File) {
	for _, file := range r.suite.Files(func(string, []byte) bool { return true }) {
		for n := range file.Root.All() {
			switch {
			case n.Is("import_clause", "namespace_import", "import_require_clause") && n.Child(0).IsVariable():
				r.local(n.Child(0))
			case n.Field == "name" && n.Parent.Is("export_specifier", "import_specifier") && n.Text() == "default":
				r.consider(n)
			case n.Required() != nil && r.suite.Module(n.Required()) == module:
				r.found(n)
			}
		}
	}
}

// Mentioning parses the source files whose text holds a word.
func (s *Suite) Mentioning(word string) []*File {
	return s.mentions.Get(word, func() []*File {
		return s.Files(func(_ string, content []byte) bool { return bytes.Contains(content, []byte(word)) })
	})
}

// Methods lists the functions that the suite's classes hold under a name.
func (s *Suite) Methods(name string) []*Node {
	var methods []*Node
	for _, file := range s.Mentioning(name) {
		for _, n := range file.Named(name) {
			if function := first(n.Parent.Get("value"), n.Parent); n.Field == "name" && n.Parent.Parent.Is("class_body") && function.IsFunction() {
				methods = append(methods, function)
			}
		}
	}
	return methods
}
