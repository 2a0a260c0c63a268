package syntax

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	grammars "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// The TSX grammar also reads JavaScript, JSX and JSON with comments.
var (
	typescript = loadGrammar(grammars.LanguageTypescript)
	tsx        = loadGrammar(grammars.LanguageTSX)
)

type grammar struct {
	language *sitter.Language
	kinds    []string
	named    []bool
	fields   []string
}

func loadGrammar(load func() unsafe.Pointer) func() *grammar {
	return sync.OnceValue(func() *grammar {
		g := &grammar{language: sitter.NewLanguage(load())}
		for id := range uint16(g.language.NodeKindCount()) {
			g.kinds = append(g.kinds, g.language.NodeKindForId(id))
			g.named = append(g.named, g.language.NodeKindIsNamed(id))
		}
		for id := range uint16(g.language.FieldCount()) + 1 {
			g.fields = append(g.fields, g.language.FieldNameForId(id))
		}
		return g
	})
}

var (
	punctuation = Set(`( ) { } [ ] , . ; : ' " => await async`)
	leaves      = Set("identifier property_identifier string number")
)

// token is one of tree-sitter's nodes, keywords and operators included.
type token struct {
	start, end  uint32
	kind, field uint16
	depth       uint32
}

func (g *grammar) tokens(content []byte) (tokens []token, broken bool, err error) {
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(g.language); err != nil {
		return nil, false, err
	}
	tree := parser.Parse(content, nil)
	if tree == nil {
		return nil, false, errors.New("could not be parsed")
	}
	defer tree.Close()
	cursor := tree.Walk()
	defer cursor.Close()
	for depth := uint32(0); ; {
		// Each question is a call into C, so none is asked about punctuation, which is half of all nodes.
		n := cursor.Node()
		t := token{kind: n.KindId(), depth: depth}
		if kind, named := g.kind(t); named || !punctuation[kind] {
			t.start, t.end, t.field = uint32(n.StartByte()), uint32(n.EndByte()), cursor.FieldId()
			tokens = append(tokens, t)
			if !leaves[kind] && cursor.GotoFirstChild() {
				depth++
				continue
			}
		}
		for ; !cursor.GotoNextSibling(); depth-- {
			if !cursor.GotoParent() {
				return tokens, tree.RootNode().HasError(), nil
			}
		}
	}
}

// build copies tree-sitter's tree into Go memory, where it is safe to share and cheap to walk.
func (g *grammar) build(file *File, content []byte) error {
	tokens, broken, err := g.tokens(content)
	if err != nil {
		return err
	}
	count := 0
	for _, t := range tokens {
		if t.depth >= MaxDepth {
			return fmt.Errorf("is nested more than %d deep", MaxDepth)
		}
		if _, named := g.kind(t); named {
			count++
		}
	}
	nodes := make([]Node, 0, count)
	var open [MaxDepth]*Node
	for _, t := range tokens {
		var parent *Node
		if t.depth > 0 {
			parent = open[t.depth-1]
		}
		kind, named := g.kind(t)
		field := g.fields[t.field]
		switch {
		case !named:
			open[t.depth] = parent
			if field == "operator" && !parent.Is("for_in_statement") || field == "kind" || kind == "get" || kind == "default" || kind == "readonly" {
				parent.Word = kind
			}
		case kind == "comment":
			file.Comments = append(file.Comments, &Node{Kind: kind, Start: int(t.start), End: int(t.end), Parent: parent, File: file})
		default:
			nodes = append(nodes, Node{
				Kind: kind, Field: field, Start: int(t.start), End: int(t.end), Parent: parent, File: file, index: int32(len(nodes)), size: 1,
			})
			open[t.depth] = &nodes[len(nodes)-1]
		}
	}
	for i := len(nodes) - 1; i > 0; i-- {
		nodes[i].Parent.size += nodes[i].size
	}
	file.nodes, file.Root, file.Broken = nodes, &nodes[0], broken
	return nil
}

func (g *grammar) kind(t token) (kind string, named bool) {
	if int(t.kind) >= len(g.kinds) {
		return "ERROR", true
	}
	return g.kinds[t.kind], g.named[t.kind]
}
