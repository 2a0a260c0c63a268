package secret

import (
	"encoding/json"
	"html"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestChildEnvDropsOnlyOurOwnCredentials(t *testing.T) {
	kept := map[string]bool{
		"GH_TOKEN": false, "GITHUB_ENTERPRISE_TOKEN": false, "DARN_APP_PRIVATE_KEY": false, "DRONE_TOKEN": false,
		"DRONE_NETRC_PASSWORD": false, "AZURE_OPENAI_API_KEY": false, "OPENAI_API_KEY": false, "ACTIONS_RUNTIME_TOKEN": false,
		"ACTIONS_ID_TOKEN_REQUEST_TOKEN": false, "INPUT_GITHUB-TOKEN": false,
		"GITHUB_TOKEN": true, "QA_PASSWORD": true, "GITHUB_SHA": true, "DARN_ENV": true,
	}
	for name := range kept {
		t.Setenv(name, "value")
	}
	env := ChildEnv([]string{"GITHUB_TOKEN"})
	for name, want := range kept {
		if got := slices.Contains(env, name+"=value"); got != want {
			t.Errorf("%s kept: %v, want %v", name, got, want)
		}
	}
}

func TestSensitiveName(t *testing.T) {
	for want, names := range map[bool]string{
		true: "password|user[password]|password2|newPassword|Confirm password|QA_PASS|PGPASSWORD|csrfmiddlewaretoken|X-API-Key|APIKey|" +
			"Set-Cookie|Authorization|JSESSIONID|cc-number|Card number|one-time-code|AWS_SECRET_ACCESS_KEY|X-Amz-Signature",
		false: "|email|passenger|author|shipping|key|sortKey|postal code|tokenizer|SSH_AUTH_SOCK|TOKEN_FILE|token_type|AUTH_USER",
	} {
		for name := range strings.SplitSeq(names, "|") {
			if SensitiveName(name) != want {
				t.Errorf("SensitiveName(%q) is not %v", name, want)
			}
		}
	}
}

func TestShapesAreMasked(t *testing.T) {
	const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln-bmF0_dXJl"
	key := strings.Repeat("a1B2", 9)
	for text, want := range map[string]string{
		"got " + jwt + ".":                          "got [redacted].",
		`"line\n` + jwt + `"`:                       `"line\n[redacted]"`,
		"ghp_" + key + " ghs_123_" + jwt:            "[redacted] [redacted]",
		"key sk-proj-" + key:                        "key [redacted]",
		`{"Authorization":"Basic YTpi"}`:            `{"Authorization":"Basic [redacted]"}`,
		"sent Bearer " + key:                        "sent Bearer [redacted]",
		"  - cookie: a=1; b=2\n  - accept: */*":     "  - cookie: [redacted]\n  - accept: */*",
		"https://me:p@ss@qa.example.com/a@b":        "https://[redacted]@qa.example.com/a@b",
		`<a href="/r?id=7&amp;reset_token=x1">`:     `<a href="/r?id=7&amp;reset_token=[redacted]">`,
		`"/r?a=1\u0026sig=x1\u0026b=2"`:             `"/r?a=1\u0026sig=[redacted]\u0026b=2"`,
		"/cb?code=" + key + "#access_token=x":       "/cb?code=[redacted]#access_token=[redacted]",
		"-----BEGIN PRIVATE KEY-----\nAb+/\ncut of": "[redacted]",
	} {
		if got := new(Redactor).String(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	t.Setenv("PWD", "/home/shop")
	t.Setenv("USE_AUTH", "true")
	r := NewRedactor()
	for _, text := range []string{
		"/home/shop/a.ts is true", `class="task-list-item-checkbox-wrapper sk-fading-circle-container-large"`,
		"input[type=password]", "/cart?code=SPRING10&key=price", "Bearer certificates", "Cookie: we use them", "http://a/b@c",
	} {
		if got := r.String(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestKnownValuesAreMaskedInEveryEscaping(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune(`ab1 &<>"'\/%+~*!é=`)
	for range 500 {
		value := "X"
		for range 3 + random.IntN(12) {
			value += string(alphabet[random.IntN(len(alphabet))])
		}
		value += "Y"
		t.Setenv("QA_PASSWORD", value)
		r := NewRedactor()
		quoted, _ := json.Marshal(value)
		for _, form := range []string{value, url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value), string(quoted[1 : len(quoted)-1])} {
			if got := r.String("(" + form + ")"); got != "("+Mask+")" {
				t.Fatalf("%q as %q became %q", value, form, got)
			}
		}
	}
}

func TestOverlappingSecretsLeaveNothing(t *testing.T) {
	var r Redactor
	r.Add("abcdef", "defghijk")
	if got := r.String("<abcdefghijk>"); got != "<"+Mask+">" {
		t.Errorf("got %q", got)
	}
}

func BenchmarkRedactAPage(b *testing.B) {
	var r Redactor
	r.Add("hunter2!", "correct horse & battery", "c2Vzc2lvbi1jb29raWU")
	page := strings.Repeat(`<li class="task-row"><a href="https://example.com/p?id=7&amp;sort=name">Wool socks</a></li>`, 11_000)
	b.SetBytes(int64(len(page)))
	for b.Loop() {
		r.String(page)
	}
}
