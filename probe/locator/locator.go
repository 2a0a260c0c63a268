// Package locator holds Playwright locators as values: a chain of calls that can be compared, printed and rebuilt,
// and that is never run as code.
package locator

import (
	"fmt"
	"slices"
)

// Method is the Playwright call that makes one link of a chain.
type Method string

// The calls that a chain can hold.
const (
	CSS          Method = "locator" // any selector string: CSS, XPath or Playwright's own syntax
	Role         Method = "getByRole"
	Label        Method = "getByLabel"
	Placeholder  Method = "getByPlaceholder"
	ByText       Method = "getByText"
	AltText      Method = "getByAltText"
	Title        Method = "getByTitle"
	TestID       Method = "getByTestId"
	Filter       Method = "filter"
	First        Method = "first"
	Last         Method = "last"
	Nth          Method = "nth"
	Or           Method = "or"
	And          Method = "and"
	FrameLocator Method = "frameLocator"
	ContentFrame Method = "contentFrame"
	Owner        Method = "owner"
)

// Text is a string or a regular expression, as Playwright takes either.
type Text struct {
	Value string `json:"value"`
	Regex bool   `json:"regex,omitempty"`
	Flags string `json:"flags,omitempty"`
}

// Site is a place in the suite's source. Line and Column count from 1, the column in UTF-16 units as V8 does.
// File is relative to the suite's root, with forward slashes.
type Site struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
}

func (s Site) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// Link is one call of a chain, with the values that its arguments had at run time.
type Link struct {
	Method     Method         `json:"method"`
	Arg        Text           `json:"arg,omitzero"` // the selector, role, text or test id
	Index      int            `json:"index,omitempty"`
	Name       *Text          `json:"name,omitempty"`
	Exact      bool           `json:"exact,omitempty"`
	HasText    *Text          `json:"hasText,omitempty"`
	HasNotText *Text          `json:"hasNotText,omitempty"`
	Has        Locator        `json:"has,omitempty"`
	HasNot     Locator        `json:"hasNot,omitempty"`
	Other      Locator        `json:"other,omitempty"`   // the argument of or, and, or locator(another)
	Options    map[string]any `json:"options,omitempty"` // level, checked, visible and the like: bool, float64 or string

	// Stack is where the call was made, innermost first, in the suite's own files. A proposed link has none.
	Stack []Site `json:"stack,omitempty"`
	// Inline marks the selector of a call such as page.click(selector), which only a selector string can replace.
	Inline bool `json:"inline,omitempty"`
}

// Positional reports whether the link picks by position.
func (l Link) Positional() bool { return l.Method == First || l.Method == Last || l.Method == Nth }

// Narrows reports whether the link picks among what the links before it match.
func (l Link) Narrows() bool { return l.Positional() || l.Method == Filter || l.Method == And }

// EntersFrame reports whether the links after this one are looked up in an iframe.
func (l Link) EntersFrame() bool { return l.Method == FrameLocator || l.Method == ContentFrame }

// Locator is a chain of links, starting from a page or frame.
type Locator []Link

// Descends reports whether any link looks inside what comes before it.
func (l Locator) Descends() bool {
	return slices.ContainsFunc(l, func(link Link) bool { return !link.Narrows() && link.Method != Or })
}

// Splice returns the chain with the links from..to (exclusive) replaced.
func (l Locator) Splice(from, to int, with Locator) Locator {
	return slices.Concat(l[:from], with, l[to:])
}

// Select is a locator(selector) link.
func Select(selector string) Link { return By(CSS, selector) }

// By is a link with one string argument.
func By(method Method, value string) Link { return Link{Method: method, Arg: Text{Value: value}} }

// Named is a getByRole link with a name.
func Named(role, name string) Link {
	return Link{Method: Role, Arg: Text{Value: role}, Name: &Text{Value: name}}
}
