package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/store"
)

// recall is a span's calls written anew.
type recall struct {
	*span
	project  *Project
	printer  locator.Printer
	weaver   *weaver
	kept     []map[string]keptSlot // for each new link, the fields that keep their source
	patterns map[textUse]pattern   // for each other text
}

type keptSlot struct {
	call int
	slot
}

// textUse is a text of the new links, in as much context as decides how it is written.
type textUse struct {
	text       locator.Text
	role, fold bool
}

func textUseOf(link locator.Link, key string, text locator.Text) textUse {
	return textUse{text, key == argument && link.Method == locator.Role, ignoresCase(link, key)}
}

func (p *Project) planCalls(s *span) (*Rewrite, error) {
	r, err := p.recall(s)
	if err != nil {
		return nil, err
	}
	source := r.source()
	if source == r.oldSource() {
		return nil, errUnchanged
	}
	return r.rewrite(source, nil), nil
}

func (p *Project) recall(s *span) (*recall, error) {
	file := s.calls[0].node.File
	if err := p.mayEdit(file); err != nil {
		return nil, err
	}
	r := &recall{span: s, project: p, printer: p.style(file), patterns: map[textUse]pattern{}}
	holes, err := r.keep()
	if err != nil {
		return nil, err
	}
	r.weaver = newWeaver(append(holes, s.borrowed...))
	for i, link := range s.with {
		for key, kept := range r.kept[i] {
			for _, h := range p.holes(s.calls[kept.call], kept.slot) {
				r.weaver.used[h.node.Text()] = true
			}
			copyField(&link, locator.Link{}, key)
		}
		mapTexts(locator.Locator{link}, func(link locator.Link, key string, text locator.Text) locator.Text {
			use := textUseOf(link, key, text)
			t, unclear := r.weaver.weave(text, use.role, use.fold)
			r.patterns[use], err = t, cmp.Or(err, unclear, r.checkGlue(t))
			return text
		})
		if len(link.Has)+len(link.HasNot)+len(link.Other) > 0 && err == nil {
			r.printer.Page, err = r.page()
		}
	}
	return r, cmp.Or(err, r.weaver.missing())
}

// checkGlue refuses to add text to a value that the app's own source defines.
func (r *recall) checkGlue(t pattern) error {
	for _, h := range r.weaver.holes {
		if h.whole && len(t.parts) > 1 && slices.Contains(t.holes(), h.node) && r.project.isForeign(h.node) {
			return fmt.Errorf("%s is defined outside the test code", h.node.Text())
		}
	}
	return nil
}

func (p *Project) isForeign(n *syntax.Node) bool {
	value := p.suite.Value(n)
	for value.Is("member_expression") {
		value = p.suite.Value(value.Get("object"))
	}
	return p.mayEdit(value.File) != nil || value.Binding().Imported() != nil
}

// keep pairs the new links' fields with old ones of the same value, and lists the holes of all old fields.
func (r *recall) keep() ([]hole, error) {
	r.kept = make([]map[string]keptSlot, len(r.with))
	for i := range r.kept {
		r.kept[i] = map[string]keptSlot{}
	}
	var holes []hole
	for i, c := range r.calls {
		if c.opaque && (len(r.calls) > 1 || !r.sameOptions()) {
			return nil, fmt.Errorf("the options at %s are put together at run time", c.node.Site())
		}
		for _, s := range c.slots {
			taker := r.taker(c, s)
			if taker >= 0 {
				r.kept[taker][s.key] = keptSlot{i, s}
			} else if err := r.mayDrop(c, s); err != nil {
				return nil, err
			}
			for _, h := range r.project.holes(c, s) {
				h.required = h.required && taker < 0
				holes = append(holes, h)
			}
		}
	}
	return holes, nil
}

func (r *recall) sameOptions() bool {
	old := r.calls[0].link
	return len(r.with) == 1 && r.with[0].Method == old.Method && slices.Equal(locator.Printer{}.Options(old), locator.Printer{}.Options(r.with[0]))
}

// taker is the new link that has a field with the same value as an old one, or -1.
func (r *recall) taker(c *call, s slot) int {
	value := printed(c.link, s.key)
	for i, link := range r.with {
		_, taken := r.kept[i][s.key]
		switch {
		case taken || printed(link, s.key) != value:
		case value == "" && link.Method == c.link.Method, value != "" && (s.key != argument || (link.Method == locator.Role) == (c.link.Method == locator.Role)):
			return i
		}
	}
	return -1
}

// mayDrop refuses to lose a field that varies at run time and is not text, whose holes are looked after elsewhere.
func (r *recall) mayDrop(c *call, s slot) error {
	varies := fmt.Errorf("%s at %s has to stay a parameter", s.value.Text(), c.node.Site())
	if nested := chainOf(c.link, s.key); len(nested) > 0 {
		if slices.ContainsFunc(nested, func(link locator.Link) bool { return len(r.project.Parameters(link)) > 0 }) || !IsLink(r.project.suite.Value(s.value)) {
			return varies
		}
		return nil
	}
	if textOf(c.link, s.key) != nil {
		if s.value.Inner().Is("ternary_expression") {
			return fmt.Errorf("the other branch of %s would be lost", s.value.Text())
		}
		return nil
	}
	if _, constant := r.project.suite.Constant(s.value); !constant && s.value.Text() != "-1" {
		return varies
	}
	return nil
}

// page is the expression from which a nested locator can start.
func (r *recall) page() (string, error) {
	if slices.ContainsFunc(slices.Concat(r.before, r.with), locator.Link.EntersFrame) {
		return "", errors.New("a nested locator cannot be written inside a frame")
	}
	node := r.calls[0].node
	root, links := node.Receiver(), 0
	for ; IsLink(root); root = root.Receiver() {
		links++
	}
	switch {
	case links == len(r.before) && isPath(root):
		return root.Text(), nil
	case len(r.before) > 0:
		if c, err := r.project.locate(r.before[0]); err == nil && isPath(c.node.Receiver()) && visible(c.node.Receiver(), node) {
			return c.node.Receiver().Text(), nil
		}
	}
	switch {
	case len(r.project.suite.Member(node.Class(), "page")) > 0 && node.Lookup("page") == nil:
		return "this.page", nil
	case node.Lookup("page") != nil:
		return "page", nil
	case isPath(root):
		return root.Text() + ".page()", nil
	}
	return "", fmt.Errorf("no page is at hand at %s for a nested locator to start from", node.Site())
}

// isPath reports whether an expression is only names and dots, and so can be repeated.
func isPath(n *syntax.Node) bool {
	return n.Is("identifier", "this") || n.Is("member_expression") && isPath(n.Get("object").Inner())
}

func (r *recall) bounds() (file *syntax.File, start, end int) {
	first := r.calls[0].node
	return first.File, first.Anchor(), r.calls[len(r.calls)-1].node.End
}

func (r *recall) oldSource() string {
	file, start, end := r.bounds()
	return file.Text[start:end]
}

func (r *recall) source() string {
	if source, ok := r.inPlace(); ok {
		return source
	}
	calls := make([]string, len(r.with))
	for i, link := range r.with {
		var args []string
		var options []locator.Option
		for _, field := range r.fields(i) {
			if field.Key == argument {
				args = append(args, field.Source)
			} else {
				options = append(options, field)
			}
		}
		if len(options) > 0 {
			args = append(args, r.printer.Object(options))
		}
		calls[i] = string(link.Method) + "(" + strings.Join(args, ", ") + ")"
	}
	return strings.Join(calls, separator(r.calls[len(r.calls)-1].node))
}

// fields writes a new link's fields. Those that it shares with the old call stay in their order.
func (r *recall) fields(i int) []locator.Option {
	printer, link := r.printer, r.with[i]
	printer.Expression = func(link locator.Link, key string, text locator.Text) (string, bool) {
		t, ok := r.patterns[textUseOf(link, key, text)]
		if !ok {
			return "", false
		}
		return r.weaver.write(t, quoted(r.printer, text.Value)), true
	}
	fields := printer.Options(link)
	if arg := printer.Argument(link); arg != "" {
		fields = slices.Insert(fields, 0, locator.Option{Key: argument, Source: arg})
	}
	for key, kept := range r.kept[i] {
		fields = slices.DeleteFunc(fields, func(field locator.Option) bool { return field.Key == key })
		fields = append(fields, locator.Option{Key: key, Source: kept.value.Text()})
	}
	var order []string
	if old := r.calls[0]; old.link.Method == link.Method {
		for _, s := range old.slots {
			order = append(order, s.key)
		}
	}
	for _, field := range fieldsOf(link) {
		order = append(order, field.Key)
	}
	slices.SortFunc(fields, func(a, b locator.Option) int {
		return cmp.Or(cmp.Compare(uint(slices.Index(order, a.Key)), uint(slices.Index(order, b.Key))), cmp.Compare(a.Key, b.Key))
	})
	return fields
}

// inPlace changes the values of a call that keeps its fields, so that its layout and comments stay.
func (r *recall) inPlace() (string, bool) {
	c := r.calls[0]
	if len(r.calls) > 1 || len(r.with) > 1 {
		return "", false
	}
	fields := map[string]string{}
	for _, field := range r.fields(0) {
		fields[field.Key] = field.Source
	}
	if !c.opaque && len(fields) != len(c.slots) {
		return "", false
	}
	text, source, at := c.node.File.Text, string(r.with[0].Method), c.node.Callee().End
	if c.link.Inline {
		source = c.node.Called()
	}
	for _, s := range c.slots {
		value, ok := fields[s.key]
		if !ok {
			return "", false
		}
		if s.value.Is("shorthand_property_identifier") {
			value = r.printer.Entry(locator.Option{Key: s.key, Source: value})
		}
		source, at = source+text[at:s.value.Start]+value, s.value.End
	}
	return source + text[at:c.node.End], true
}

// rewrite makes the plan. Finish, if set, adds to the new links, given the chain so far and the links they replace.
func (r *recall) rewrite(source string, finish func(before, old, with locator.Locator) locator.Locator) *Rewrite {
	file, start, end := r.bounds()
	first := r.calls[0].node
	var apply func(use locator.Locator) (locator.Locator, bool)
	apply = func(use locator.Locator) (locator.Locator, bool) {
		use, changed := slices.Clone(use), false
		for i := range use {
			for _, nested := range []*locator.Locator{&use[i].Has, &use[i].HasNot, &use[i].Other} {
				if after, ok := apply(*nested); ok {
					*nested, changed = after, true
				}
			}
		}
		for i := 0; i+len(r.calls) <= len(use); i++ {
			end := i + len(r.calls)
			with, ok := r.instantiate(use[:i], use[i:end])
			if !ok {
				continue
			}
			if finish != nil {
				with = finish(use[:i], use[i:end], with)
			}
			use, changed = use.Splice(i, end, with), true
			i += len(with) - 1
		}
		return use, changed
	}
	return &Rewrite{Key: r.project.key(first), Site: first.Site(), Edits: []store.Edit{replace(file, start, end, source)}, apply: apply}
}

// instantiate gives the new links for another run of the same calls, or false if the links come from elsewhere.
func (r *recall) instantiate(before, old locator.Locator) (locator.Locator, bool) {
	held := values{}
	for i, link := range old {
		planned := r.calls[i]
		if link.Method != planned.link.Method || len(link.Stack) == 0 || link.Stack[0].File != planned.node.File.Path {
			return nil, false
		}
		c, err := r.project.locate(link)
		if err != nil || c.node != planned.node || c.link.Inline && c.slots[0] != planned.slots[0] {
			return nil, false
		}
		for _, s := range c.slots {
			for _, h := range r.project.holes(c, s) {
				held[h.node] = h.value
			}
		}
	}
	for _, h := range r.project.parametersAt(before, r.calls[0].node) {
		if h.node != nil {
			held[h.node] = h.value
		}
	}
	complete := true
	with := mapTexts(r.with, func(link locator.Link, key string, text locator.Text) locator.Text {
		t, ok := r.patterns[textUseOf(link, key, text)]
		if !ok {
			return text
		}
		complete = complete && !slices.ContainsFunc(t.holes(), func(hole *syntax.Node) bool { _, known := held[hole]; return !known })
		return t.fill(held)
	})
	for i := range with {
		from := old[min(i, len(old)-1)]
		with[i].Stack, with[i].Inline = from.Stack, from.Inline
		for key, kept := range r.kept[i] {
			copyField(&with[i], old[kept.call], key)
		}
		if r.calls[0].opaque {
			arg := with[i]
			with[i] = from
			copyField(&with[i], arg, argument)
		}
	}
	return with, complete
}
