package plain

import (
	"bytes"
	"html"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func TestFunctions(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Text("\x1b[31mred\x1b[0m\r\n\tnext\x00\u202e\u009b"), "red\n\tnext"},
		{Text("a\x1b]52;c;aGk=\ab\x1b]8;;http://x\x1b\\c"), "abc"},
		{Text("a\x1b]0;never ends\nb"), "a\nb"},
		{Text("日本語 é \xff"), "日本語 é \uFFFD"},
		{Line(" a\n\tb  c "), "a b c"},
		{Clip("日本語です", 10), "日本…"},
		{Clip("short", 5), "short"},
		{Count(0, "test") + ", " + Count(1, "match") + ", " + Count(2, "match"), "0 tests, 1 match, 2 matches"},
		{Log("ok\n  ::error::x ##[group]y"), "ok\n  : :error::x ## [group]y"},
		{Prose("type “a@b.test”."), "type “`a@b.test`”."},
		{Code("a`b"), "`` a`b ``"},
		{Code(" \n"), ""},
		{Fence("ts", "```\n::stop-commands::x\n"), "````ts\n```\n: :stop-commands::x\n````\n"},
		{Cell(Code("a|b")), "`a\\|b`"},
		{Prose("pays @smoke, fixes #12"), "pays `@smoke,` fixes `#12`"},
		{Prose("1. see <b>"), `1\. see &lt;b&gt;`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestDecode(t *testing.T) {
	for saved, want := range map[string]string{
		"é": "é", "\ufeffé": "é", "\xff\xfe\xe9\x00": "é", "\xfe\xff\x00\xe9": "é", "caf\xe9": "caf\xe9", "": "",
	} {
		if got, err := io.ReadAll(Decode(strings.NewReader(saved))); err != nil || string(got) != want {
			t.Errorf("%q gives %q, %v, want %q", saved, got, err, want)
		}
	}
}

func TestProseRendersAsItself(t *testing.T) {
	pieces := strings.Split("a,b , ,\n,`,``,*,_,~,[,],(,),<,>,&,amp;,|,\\,#,1,.,-,+,=,!,@x,http://x.y,www.x.y,<!--,:,$", ",")
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM))
	spans := regexp.MustCompile(`<code>.*?</code>`)
	tags := strings.NewReplacer("<p>", "", "</p>\n", "", "<code>", "", "</code>", "")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := ""
		for range 1 + random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		var out bytes.Buffer
		if err := markdown.Convert([]byte(Prose(text)), &out); err != nil {
			t.Fatal(err)
		}
		shown := tags.Replace(out.String())
		if strings.Contains(shown, "<") || html.UnescapeString(shown) != strings.ReplaceAll(Line(text), "##[", "## [") {
			t.Fatalf("%q became %q and rendered as %q", text, Prose(text), out.String())
		}
		if strings.Contains(spans.ReplaceAllString(out.String(), ""), "@") {
			t.Fatalf("%q can mention someone: %q", text, out.String())
		}
	}
}
