package locator

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// String is the chain as JavaScript, without the leading "page.". It ignores stacks, so it serves as an equality key.
func (l Locator) String() string { return Printer{}.Chain(l) }

// String is the call as JavaScript.
func (l Link) String() string { return Printer{}.Call(l) }

// Printer writes locators as JavaScript in which no text can leave its literal. The zero value is Playwright's style.
type Printer struct {
	Quote rune   // ', " or `
	Tight bool   // {name: 'x'} rather than { name: 'x' }
	Page  string // the expression that nested chains start from

	// Expression, if set, may give the source to write for a value. The key is the option's name, or "" for the argument.
	Expression func(link Link, key string, value Text) (source string, ok bool)
}

// Option is one entry of a call's options, with its value as source.
type Option struct{ Key, Source string }

// Chain writes the calls joined by dots.
func (p Printer) Chain(chain Locator) string {
	calls := make([]string, len(chain))
	for i, link := range chain {
		calls[i] = p.Call(link)
	}
	return strings.Join(calls, ".")
}

// Call writes one call.
func (p Printer) Call(link Link) string {
	var args []string
	if arg := p.Argument(link); arg != "" {
		args = append(args, arg)
	}
	if options := p.Options(link); len(options) > 0 {
		args = append(args, p.Object(options))
	}
	method := string(link.Method)
	if !identifier.MatchString(method) {
		method = "[" + p.String(method) + "]"
	}
	return method + "(" + strings.Join(args, ", ") + ")"
}

// Argument writes what the call takes before its options, or "" if it takes nothing.
func (p Printer) Argument(link Link) string {
	switch {
	case link.Method == Nth:
		return strconv.Itoa(link.Index)
	case len(link.Other) > 0:
		return p.nested(link.Other)
	case slices.Contains([]Method{Filter, First, Last, ContentFrame, Owner}, link.Method):
		return ""
	}
	return p.value(link, "", link.Arg)
}

// Options lists the call's options in the order in which they are written.
func (p Printer) Options(link Link) []Option {
	var options []Option
	text := func(key string, value *Text) {
		if value != nil {
			options = append(options, Option{key, p.value(link, key, *value)})
		}
	}
	chain := func(key string, value Locator) {
		if len(value) > 0 {
			options = append(options, Option{key, p.nested(value)})
		}
	}
	text("name", link.Name)
	if link.Exact {
		options = append(options, Option{"exact", "true"})
	}
	text("hasText", link.HasText)
	text("hasNotText", link.HasNotText)
	chain("has", link.Has)
	chain("hasNot", link.HasNot)
	for _, key := range slices.Sorted(maps.Keys(link.Options)) {
		switch value := link.Options[key].(type) {
		case bool, int, float64:
			options = append(options, Option{key, fmt.Sprint(value)})
		default:
			text(key, &Text{Value: fmt.Sprint(value)})
		}
	}
	return options
}

// Object writes options as an object literal.
func (p Printer) Object(options []Option) string {
	entries := make([]string, len(options))
	for i, option := range options {
		entries[i] = p.Entry(option)
	}
	if p.Tight {
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return "{ " + strings.Join(entries, ", ") + " }"
}

// Entry writes one entry of an object literal, in shorthand where the value is a variable named as the key.
func (p Printer) Entry(option Option) string {
	switch {
	case !identifier.MatchString(option.Key):
		return Printer{}.String(option.Key) + ": " + option.Source
	case option.Key == option.Source:
		return option.Key
	}
	return option.Key + ": " + option.Source
}

// Text writes a string or regular expression literal.
func (p Printer) Text(text Text) string {
	if !text.Regex {
		return p.String(text.Value)
	}
	if body, ok := regexBody(text.Value); ok && strings.Trim(text.Flags, "dgimsuvy") == "" {
		return "/" + body + "/" + text.Flags
	}
	return "new RegExp(" + p.String(text.Value) + ", " + p.String(text.Flags) + ")"
}

// String writes a string literal.
func (p Printer) String(value string) string {
	quote := string(p.quote())
	return quote + p.Escape(value) + quote
}

// Escape writes what goes between the quotes of a string literal.
func (p Printer) Escape(value string) string {
	var out strings.Builder
	quote := p.quote()
	for i, r := range value {
		switch {
		case r == quote, r == '\\', quote == '`' && strings.HasPrefix(value[i:], "${"):
			out.WriteByte('\\')
			out.WriteRune(r)
		default:
			out.WriteString(visible(r))
		}
	}
	return out.String()
}

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

func (p Printer) quote() rune {
	if p.Quote == 0 {
		return '\''
	}
	return p.Quote
}

func (p Printer) value(link Link, key string, value Text) string {
	if p.Expression != nil {
		if source, ok := p.Expression(link, key, value); ok {
			return source
		}
	}
	return p.Text(value)
}

func (p Printer) nested(chain Locator) string {
	if p.Page == "" {
		return "page." + p.Chain(chain)
	}
	return p.Page + "." + p.Chain(chain)
}

// visible writes a character so that it can neither end a line nor hide from a reviewer.
func visible(r rune) string {
	switch {
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r == '\t':
		return `\t`
	case !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp):
		return string(r)
	}
	escaped := ""
	for _, unit := range utf16.AppendRune(nil, r) {
		escaped += fmt.Sprintf(`\u%04x`, unit)
	}
	return escaped
}

// regexBody writes what goes between the slashes of a literal. It fails for a pattern that would not end at the second slash.
func regexBody(pattern string) (string, bool) {
	var out strings.Builder
	escaped, inClass := false, false
	for _, r := range pattern {
		shown := visible(r)
		switch {
		case escaped:
			out.WriteString(`\` + strings.TrimPrefix(shown, `\`))
			if r == '\\' {
				out.WriteByte('\\')
			}
			escaped = false
		case r == '\\':
			escaped = true
		case r == '/' && !inClass:
			out.WriteString(`\/`)
		default:
			inClass = r == '[' || inClass && r != ']'
			out.WriteString(shown)
		}
	}
	return out.String(), pattern != "" && pattern[0] != '*' && !escaped && !inClass
}
