package source

import (
	"maps"
	"slices"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// A link's fields are named as its options are in source. Its first argument is the field "".
const argument = ""

// linkOptions holds the calls that make links, each with the options that it takes.
var linkOptions = map[locator.Method]map[string]bool{
	locator.CSS:          syntax.Set("hasText hasNotText has hasNot"),
	locator.Filter:       syntax.Set("hasText hasNotText has hasNot visible"),
	locator.Role:         syntax.Set("name exact checked disabled expanded includeHidden level pressed selected description"),
	locator.Label:        syntax.Set("exact"),
	locator.Placeholder:  syntax.Set("exact"),
	locator.ByText:       syntax.Set("exact"),
	locator.AltText:      syntax.Set("exact"),
	locator.Title:        syntax.Set("exact"),
	locator.TestID:       {},
	locator.First:        {},
	locator.Last:         {},
	locator.Nth:          {},
	locator.Or:           {},
	locator.And:          {},
	locator.FrameLocator: {},
	locator.ContentFrame: {},
	locator.Owner:        {},
}

// inlineCalls are the methods of a page or frame that take a selector first.
var inlineCalls = syntax.Set(`$ $$ $eval $$eval check click dblclick dispatchEvent dragAndDrop fill focus getAttribute hover innerHTML
	innerText inputValue isChecked isDisabled isEditable isEnabled isHidden isVisible press selectOption setChecked setInputFiles tap
	textContent type uncheck waitForSelector`)

// IsLink reports whether a node is a call that makes a link of a locator.
func IsLink(n *syntax.Node) bool {
	if n.Receiver() == nil {
		return false
	}
	method := locator.Method(n.Called())
	return linkOptions[method] != nil && (method != locator.Filter || !n.Arg(0).IsFunction() && n.Arg(0).Text() != "Boolean")
}

// IsInline reports whether a node is a call such as page.click(selector).
func IsInline(n *syntax.Node) bool {
	return inlineCalls[n.Called()] && n.Arg(0) != nil && !n.Arg(0).Is("object") && IsPage(n.Receiver())
}

// IsPage reports whether an expression is, by its name or declared type, a page or frame.
func IsPage(n *syntax.Node) bool {
	if binding := n.Binding(); binding != nil && binding.Parent.Get("type").Child(0).Text() == "Page" {
		return true
	}
	return pageNames[n.Name()]
}

var pageNames = syntax.Set("page _page #page frame popup newPage page1 page2")

func takesArgument(method locator.Method) bool {
	return (locator.Printer{}).Argument(locator.Link{Method: method}) != ""
}

// startsChain reports whether a link can be called on a page.
func startsChain(link locator.Link) bool {
	return takesArgument(link.Method) && link.Method != locator.Nth && len(link.Other) == 0
}

// fieldsOf lists a link's fields, printed, so that they can be compared.
func fieldsOf(link locator.Link) []locator.Option {
	var printer locator.Printer
	options := printer.Options(link)
	if arg := printer.Argument(link); arg != "" {
		return slices.Insert(options, 0, locator.Option{Key: argument, Source: arg})
	}
	return options
}

func printed(link locator.Link, key string) string {
	for _, field := range fieldsOf(link) {
		if field.Key == key {
			return field.Source
		}
	}
	return ""
}

// textOf is a field's value if it is text, or nil.
func textOf(link locator.Link, key string) *locator.Text {
	switch key {
	case argument:
		if startsChain(link) {
			return &link.Arg
		}
	case "name":
		return link.Name
	case "hasText":
		return link.HasText
	case "hasNotText":
		return link.HasNotText
	}
	return nil
}

var textKeys = []string{argument, "name", "hasText", "hasNotText"}

func setText(link *locator.Link, key string, text locator.Text) {
	copyField(link, locator.Link{Arg: text, Name: &text, HasText: &text, HasNotText: &text}, key)
}

// chainOf is a field's value if it is a nested locator.
func chainOf(link locator.Link, key string) locator.Locator {
	return map[string]locator.Locator{argument: link.Other, "has": link.Has, "hasNot": link.HasNot}[key]
}

func copyField(to *locator.Link, from locator.Link, key string) {
	switch key {
	case argument:
		to.Arg, to.Index, to.Other = from.Arg, from.Index, from.Other
	case "name":
		to.Name = from.Name
	case "exact":
		to.Exact = from.Exact
	case "hasText":
		to.HasText = from.HasText
	case "hasNotText":
		to.HasNotText = from.HasNotText
	case "has":
		to.Has = from.Has
	case "hasNot":
		to.HasNot = from.HasNot
	default:
		options := map[string]any{}
		maps.Copy(options, to.Options)
		delete(options, key)
		if value, ok := from.Options[key]; ok {
			options[key] = value
		}
		to.Options = options
	}
}

// mapTexts returns a copy of a chain with every text, nested ones too, passed through change.
func mapTexts(chain locator.Locator, change func(link locator.Link, key string, text locator.Text) locator.Text) locator.Locator {
	chain = slices.Clone(chain)
	for i, link := range chain {
		for _, key := range textKeys {
			if text := textOf(link, key); text != nil {
				setText(&chain[i], key, change(link, key, *text))
			}
		}
		chain[i].Has, chain[i].HasNot, chain[i].Other = mapTexts(link.Has, change), mapTexts(link.HasNot, change), mapTexts(link.Other, change)
	}
	return chain
}

// ignoresCase reports whether Playwright matches a field's text whatever its case.
func ignoresCase(link locator.Link, key string) bool {
	if key == argument {
		return linkOptions[link.Method]["exact"] && link.Method != locator.Role && !link.Exact
	}
	return key != "name" || !link.Exact
}

func isSelector(link locator.Link, key string) bool {
	return key == argument && (link.Method == locator.CSS || link.Method == locator.FrameLocator)
}
