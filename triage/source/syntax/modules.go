package syntax

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// alias maps import paths to files, as tsconfig's paths and package.json's imports do. Each side may hold one *.
type alias struct{ pattern, target string }

// Module is the suite's file that an import path names, or nil for a package or anything outside the suite.
func (s *Suite) Module(specifier *Node) *File {
	name, ok := specifier.StringValue()
	if !ok {
		return nil
	}
	dir := path.Dir(specifier.File.Path)
	return s.modules.Get([2]string{dir, name}, func() *File {
		if name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
			return s.ModuleAt(path.Join(dir, name))
		}
		for _, alias := range s.aliasesIn(dir) {
			prefix, suffix, wild := strings.Cut(alias.pattern, "*")
			rest, starts := strings.CutPrefix(name, prefix)
			rest, ends := strings.CutSuffix(rest, suffix)
			if starts && ends && (wild || rest == "") {
				if file := s.ModuleAt(path.Clean(strings.Replace(alias.target, "*", rest, 1))); file != nil {
					return file
				}
			}
		}
		return nil
	})
}

// ModuleAt is the file that a path from the root names, with or without its extension, or nil.
func (s *Suite) ModuleAt(name string) *File {
	var tries []string
	if ext := path.Ext(name); ext == ".json" || ext == ".vue" || slices.Contains(extensions, ext) {
		tries = append(tries, name, strings.TrimSuffix(name, ext)+strings.Replace(ext, "js", "ts", 1))
	}
	for _, stem := range []string{name, path.Join(name, "index")} {
		for _, ext := range extensions {
			tries = append(tries, stem+ext)
		}
	}
	for _, try := range append(tries, name+".json") {
		if file, err := s.File(try); err == nil {
			return file
		}
	}
	return nil
}

// Document is the value of a JSON file, or nil.
func (f *File) Document() *Node {
	if f == nil || path.Ext(f.Path) != ".json" {
		return nil
	}
	return f.Root.Child(0).Child(0)
}

func (s *Suite) document(name string) *Node {
	file, _ := s.File(name)
	return file.Document()
}

// aliasesIn lists the aliases that hold in a folder, nearest and longest first.
func (s *Suite) aliasesIn(dir string) []alias {
	return s.aliases.Get(dir, func() []alias {
		aliases := slices.Concat(s.compilerAliases(path.Join(dir, "tsconfig.json"), 0), s.compilerAliases(path.Join(dir, "jsconfig.json"), 0))
		for _, entry := range s.document(path.Join(dir, "package.json")).Entry("imports").Members() {
			if target, ok := entry.Value.StringValue(); ok {
				aliases = append(aliases, alias{entry.Name, path.Join(dir, target)})
			}
		}
		slices.SortStableFunc(aliases, func(a, b alias) int { return cmp.Compare(len(b.pattern), len(a.pattern)) })
		if dir != "." {
			aliases = append(aliases, s.aliasesIn(path.Dir(dir))...)
		}
		return aliases
	})
}

func (s *Suite) compilerAliases(name string, depth int) []alias {
	const maxExtends = 5
	config := s.document(name)
	if config == nil || depth > maxExtends {
		return nil
	}
	var aliases []alias
	options := config.Entry("compilerOptions")
	baseURL, hasBase := options.Entry("baseUrl").StringValue()
	base := path.Join(path.Dir(name), baseURL)
	for _, entry := range options.Entry("paths").Members() {
		for target := range entry.Value.Children() {
			aliases = append(aliases, alias{entry.Name, path.Join(base, target.Name())})
		}
	}
	if hasBase {
		aliases = append(aliases, alias{"*", path.Join(base, "*")})
	}
	for n := range config.Entry("extends").All() {
		if parent, ok := n.StringValue(); ok {
			parent = strings.TrimSuffix(parent, ".json") + ".json"
			aliases = append(aliases, s.compilerAliases(path.Join(path.Dir(name), parent), depth+1)...)
		}
	}
	return aliases
}

// Imported is the path from which a declared name is imported or required, or nil.
func (n *Node) Imported() *Node {
	if n == nil {
		return nil
	}
	if statement := n.Above("import_statement"); statement != nil {
		return first(statement.Get("source"), n.Parent.Get("source"))
	}
	value := n.Origin().Holder.Get("value").Inner()
	for value.Is("member_expression") {
		value = value.Get("object").Inner()
	}
	return value.Required()
}

// Required is the path in require(path) or import(path), or nil.
func (n *Node) Required() *Node {
	if n.Is("call_expression") && (n.Callee().Text() == "require" || n.Callee().Is("import")) {
		return n.Arg(0)
	}
	return nil
}

// Reexported lists the modules that a file passes on with export * from.
func (s *Suite) Reexported(file *File) []*Node {
	var modules []*Node
	for _, star := range file.stars {
		modules = append(modules, s.resolver().namespace(star))
	}
	return modules
}
