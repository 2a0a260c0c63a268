package survey

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/triage/source/syntax"
)

var browserChannel = regexp.MustCompile(`^(chrome|msedge)(-beta|-dev)?$`)

// readConfig takes settings from wherever the file spells them, as configs are assembled in many ways.
func (s *Survey) readConfig(suite *syntax.Suite, file *syntax.File) {
	s.Browsers = []string{"chromium"} // darn probes in it, whatever the projects use
	for n := range file.Root.All() {
		if n.Is("subscript_expression") && n.Get("object").Name() == "devices" {
			add(&s.Browsers, deviceBrowser(n.Get("index").Name()))
		}
		if !n.Is("object") {
			continue
		}
		constant := func(key string) (text string) {
			if value := n.Entry(key); value != nil {
				text, _ = suite.Constant(value)
			}
			return text
		}
		s.TestIDAttribute = cmp.Or(s.TestIDAttribute, constant("testIdAttribute"))
		s.StartsApp = s.StartsApp || n.Entry("webServer") != nil
		if name := constant("browserName"); slices.Contains([]string{"firefox", "webkit"}, name) {
			add(&s.Browsers, name)
		}
		add(&s.Browsers, browserChannel.FindString(constant("channel")))
		if n.Parent.Is("array") && n.Parent.Parent.Name() == "projects" {
			add(&s.Projects, constant("name"))
		}
		if base := n.Entry("baseURL"); base != nil {
			s.readBaseURL(suite, base, 0)
		}
	}
	s.TestIDAttribute = cmp.Or(s.TestIDAttribute, "data-testid")
}

func deviceBrowser(device string) string {
	switch {
	case strings.Contains(device, "Firefox"):
		return "firefox"
	case strings.Contains(device, "Safari"), strings.HasPrefix(device, "iP"):
		return "webkit"
	}
	return "chromium"
}

const maxHops = 8

// readBaseURL follows the alternatives of an expression such as process.env.URL ?? 'https://qa.example.com'.
func (s *Survey) readBaseURL(suite *syntax.Suite, n *syntax.Node, hops int) {
	if n == nil || hops > maxHops {
		return
	}
	value := suite.Value(n).Inner()
	if text, ok := suite.Constant(value); ok {
		if _, err := config.ParseURL(text); err == nil {
			s.URL = cmp.Or(s.URL, text)
		}
	} else if name := variableRead(value); name != "" {
		s.URLVariable = cmp.Or(s.URLVariable, name)
	} else if isFallback(value) || value.Is("ternary_expression") {
		for _, field := range []string{"left", "right", "consequence", "alternative"} {
			s.readBaseURL(suite, value.Get(field), hops+1)
		}
	}
}

func isFallback(n *syntax.Node) bool {
	return n.Is("binary_expression") && (n.Word == "??" || n.Word == "||")
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// variableRead is the NAME of process.env.NAME, process.env['NAME'] or const { NAME } = process.env.
func variableRead(n *syntax.Node) string {
	var from *syntax.Node
	switch {
	case n.Is("member_expression"):
		from, n = n.Get("object"), n.Get("property")
	case n.Is("subscript_expression") && n.Get("index").Is("string"):
		from, n = n.Get("object"), n.Get("index")
	case n.IsVariable() && n.Binding() != nil:
		if origin := n.Binding().Origin(); len(origin.Path) == 1 && origin.Path[0] == n.Name() {
			from = origin.Holder.Get("value")
		}
	}
	if from == nil || from.Inner().Text() != "process.env" {
		return ""
	}
	return variableName.FindString(n.Name())
}
