package source

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// The limits of a typed locator.
const (
	maxLocatorSize    = 4096
	maxLocatorLinks   = 32
	maxLocatorNesting = 5
)

// looksLikeCode tells a call from a selector, in which a bracket only follows a pseudo-class or stands in XPath.
var looksLikeCode = regexp.MustCompile("^(await\\s|['\"`]|(this\\s*\\.\\s*)?page\\s*[.\\[]|[\\w$]+(\\s*\\.\\s*[\\w$]+)*\\s*\\(|getBy)")

// ParseLocator reads a locator that a person or a model typed: a chain of Playwright calls with literal arguments,
// or a bare selector. Nothing is evaluated.
func ParseLocator(text string) (locator.Locator, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	switch {
	case text == "":
		return nil, errors.New("the locator is empty")
	case len(text) > maxLocatorSize:
		return nil, fmt.Errorf("the locator is longer than %d bytes", maxLocatorSize)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return nil, errors.New("the locator is not plain UTF-8 text")
	case !looksLikeCode.MatchString(text):
		return locator.Locator{locator.Select(text)}, nil
	}
	file, err := syntax.Parse("the locator.ts", []byte(text))
	if err != nil {
		return nil, errors.New("the locator is nested too deeply")
	}
	if file.Broken || file.Root.Child(1) != nil || !file.Root.Child(0).Is("expression_statement") {
		return nil, errors.New("the locator is not one complete expression: check its quotes and brackets")
	}
	expression := file.Root.Child(0).Child(0).Inner()
	if selector, ok := expression.StringValue(); ok {
		return locator.Locator{locator.Select(selector)}, validate(locator.Locator{locator.Select(selector)}, true)
	}
	chain, err := reader{literal: (*syntax.Node).Inner}.chain(expression, 0)
	if err != nil {
		return nil, err
	}
	return chain, validate(chain, true)
}

// StaticLink reads one call of the suite as a link. It fails unless every argument is fixed in the source.
func (p *Project) StaticLink(node *syntax.Node) (locator.Link, error) {
	link, err := reader{literal: p.suite.Value}.link(node, IsInline(node), 0)
	link.Stack = []locator.Site{node.Site()}
	return link, err
}

// reader turns calls into links. Literal gives the literal that an expression stands for.
type reader struct {
	literal func(*syntax.Node) *syntax.Node
}

func (r reader) chain(n *syntax.Node, depth int) (locator.Locator, error) {
	if depth > maxLocatorNesting {
		return nil, fmt.Errorf("the locator is nested more than %d deep", maxLocatorNesting)
	}
	var chain locator.Locator
	for ; n.Is("call_expression"); n = n.Receiver() {
		if len(chain) == maxLocatorLinks {
			return nil, fmt.Errorf("the locator has more than %d calls", maxLocatorLinks)
		}
		link, err := r.link(n, false, depth)
		if err != nil {
			return nil, err
		}
		chain = slices.Insert(chain, 0, link)
	}
	if len(chain) == 0 || n != nil && n.Text() != "page" && n.Text() != "this.page" {
		return nil, fmt.Errorf("a locator has to start from page, as in page.getByRole('button'), not from %s", n.Text())
	}
	return chain, nil
}

func (r reader) link(n *syntax.Node, inline bool, depth int) (locator.Link, error) {
	link := locator.Link{Method: locator.Method(n.Called())}
	if inline {
		link = locator.Link{Method: locator.CSS, Inline: true}
	}
	if linkOptions[link.Method] == nil || !n.Callee().Is("identifier", "member_expression") || !n.Get("arguments").Is("arguments") {
		return link, fmt.Errorf("%s() does not make a locator: use getByRole, getByLabel, getByText, getByTestId, locator or the like", n.Called())
	}
	c := readCall(n, link)
	_, hasArgument := c.slot(argument)
	switch {
	case c.opaque:
		return link, fmt.Errorf("the options of %s() have to be spelt out, as in { exact: true }", link.Method)
	case takesArgument(link.Method) && !hasArgument:
		return link, fmt.Errorf("%s() needs an argument", link.Method)
	case !inline && (n.Arg(2) != nil || !hasArgument && n.Arg(1) != nil):
		return link, fmt.Errorf("%s() has too many arguments", link.Method)
	}
	for _, s := range c.slots {
		if s.key != argument && !linkOptions[link.Method][s.key] {
			return link, fmt.Errorf("%s() has no option %q", link.Method, s.key)
		}
		if err := r.field(&link, s.key, r.literal(s.value), depth); err != nil {
			return link, err
		}
	}
	return link, nil
}

func (r reader) field(link *locator.Link, key string, value *syntax.Node, depth int) (err error) {
	text, isLiteral := literalText(value)
	number, notNumber := strconv.Atoi(value.Text())
	option := func(value any) { copyField(link, locator.Link{Options: map[string]any{key: value}}, key) }
	switch method := link.Method; {
	case key == "has":
		link.Has, err = r.chain(value, depth+1)
	case key == "hasNot":
		link.HasNot, err = r.chain(value, depth+1)
	case key == argument && (method == locator.Or || method == locator.And || method == locator.CSS && IsLink(value)):
		link.Other, err = r.chain(value, depth+1)
	case key == argument && method == locator.Nth && notNumber == nil:
		link.Index = number
	case slices.Contains(textKeys, key) && method != locator.Nth && isLiteral:
		setText(link, key, text)
	case key == "exact" && value.Is("true", "false"):
		link.Exact = value.Is("true")
	case key == "level" && notNumber == nil:
		option(float64(number))
	case key == "description" && isLiteral && !text.Regex:
		option(text.Value)
	case !slices.Contains(textKeys, key) && key != "level" && key != "description" && value.Is("true", "false"):
		option(value.Is("true"))
	default:
		return fmt.Errorf("%s() cannot take %s: give a literal of the right type", method, value.Text())
	}
	return err
}

func literalText(n *syntax.Node) (locator.Text, bool) {
	if !isText(n) {
		return locator.Text{}, false
	}
	t := patternOf(n)
	return t.fill(nil), len(t.holes()) == 0
}

// validate checks that links are ones that Playwright takes. Start says whether they are called on the page.
func validate(chain locator.Locator, start bool) error {
	for i, link := range chain {
		options := linkOptions[link.Method]
		plain := link.Method == locator.Role || isSelector(link, argument)
		switch {
		case options == nil:
			return fmt.Errorf("%q does not make a locator", link.Method)
		case i == 0 && start && !startsChain(link):
			return fmt.Errorf("a locator cannot start with %s", link)
		case plain && len(link.Other) == 0 && (link.Arg.Regex || strings.TrimSpace(link.Arg.Value) == ""):
			return fmt.Errorf("%s() needs a string that is not empty", link.Method)
		}
		for _, field := range fieldsOf(link) {
			if field.Key != argument && !options[field.Key] {
				return fmt.Errorf("%s() has no option %q", link.Method, field.Key)
			}
			if text := textOf(link, field.Key); text != nil && strings.Trim(text.Flags, "dgimsuvy") != "" {
				return fmt.Errorf("%q are not flags of a regular expression", text.Flags)
			}
			if err := validate(chainOf(link, field.Key), true); err != nil {
				return err
			}
		}
	}
	return nil
}
