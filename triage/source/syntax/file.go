// Package syntax reads a suite's TypeScript and JavaScript as immutable trees, and follows names through them.
// It knows no types and runs nothing: what it cannot follow, it reports as unknown.
package syntax

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"sort"
	"sync"
	"unicode/utf16"

	"github.com/darn-dev/darn/probe/locator"
)

// The limits of one source file.
const (
	MaxFileSize = 4 << 20
	MaxDepth    = 400
)

// File is one parsed source file.
type File struct {
	Path     string // relative to the suite's root, with forward slashes
	Text     string
	Root     *Node
	Comments []*Node
	Broken   bool // part of it did not parse

	nodes []Node // in source order, parents first
	lines []int  // the offset at which each line starts
	declarations

	names func() map[string][]*Node
	hash  func() string
}

// Parse reads source text. The name's extension picks the grammar.
func Parse(name string, content []byte) (*File, error) {
	if len(content) > MaxFileSize {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, MaxFileSize>>20)
	}
	file := &File{Path: name, Text: string(content), lines: []int{0}}
	for i, c := range content {
		if c == '\n' || c == '\r' && (i+1 == len(content) || content[i+1] != '\n') {
			file.lines = append(file.lines, i+1)
		}
	}
	grammar := tsx
	switch path.Ext(name) {
	case ".ts", ".mts", ".cts":
		grammar = typescript
	}
	if err := grammar().build(file, content); err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	file.declare()
	file.names = sync.OnceValue(file.indexNames)
	file.hash = sync.OnceValue(func() string { return Hash([]byte(file.Text)) })
	return file, nil
}

// Hash is the SHA-256 of a file's content, in hex.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Hash is the SHA-256 of the file as it was read.
func (f *File) Hash() string { return f.hash() }

// Line is the line, from 1, that holds an offset.
func (f *File) Line(offset int) int { return sort.SearchInts(f.lines, offset+1) }

// Site is an offset as V8 would report it.
func (f *File) Site(offset int) locator.Site {
	site := locator.Site{File: f.Path, Line: f.Line(offset), Column: 1}
	for _, r := range f.Text[f.lines[site.Line-1]:offset] {
		site.Column += utf16.RuneLen(r)
	}
	return site
}

// Named lists the variables, properties and keys that are spelt as name, in source order.
func (f *File) Named(name string) []*Node { return f.names()[name] }

// FirstError is the line of the first thing that did not parse.
func (f *File) FirstError() int {
	for n := range f.Root.All() {
		if n.Kind == "ERROR" || n != f.Root && n.Start == n.End {
			return n.Line()
		}
	}
	return f.Line(len(f.Text))
}

func (f *File) indexNames() map[string][]*Node {
	names := map[string][]*Node{}
	for n := range f.Root.All() {
		if n.IsName() || n.Kind == "string" && (n.Field == "index" || n.Field == "key") {
			names[n.Name()] = append(names[n.Name()], n)
		}
	}
	return names
}
