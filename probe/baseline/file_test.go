package baseline

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/page"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestASavedBaselineKeepsItsTrailsAndNoSecret(t *testing.T) {
	snapshot, err := page.Parse([]byte(`{"url": "https://qa.example.com/cart?code=in-query", "elements": [
		{"id": 1, "parent": -1, "tag": "p", "lead": "Hint: typed-later", "attrs": {"data-token": "in-attribute"}}]}`))
	check(t, err)
	b, redactor := New(), new(secret.Redactor)
	b.AddTrail("orders", &Trail{
		Steps: []*Step{{Call: "click", Locator: "getByText('typed-later')", Page: b.AddPage(snapshot), Matches: [][]int{{1}}}},
		Requests: []*Request{
			NewRequest(probe.Traffic{Method: "POST", URL: "/login?key=in-query", Body: `{"user": {"name": "ann", "password": "in-json"}, "p": "typed-later"}`}, 0),
			NewRequest(probe.Traffic{Method: "POST", URL: "/login", Body: "csrf=in-form"}, 0),
		},
		Errors: []Uncaught{{Text: "bad typed-later"}},
	})
	redactor.Add("typed-later")
	path := filepath.Join(t.TempDir(), "baseline")
	check(t, b.Save(path, redactor.String))

	packed, _ := os.ReadFile(path)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	text, _ := io.ReadAll(unpacked)
	for _, value := range []string{"typed-later", "in-query", "in-attribute", "in-json", "in-form"} {
		if bytes.Contains(text, []byte(value)) {
			t.Errorf("the file holds %s", value)
		}
	}
	loaded, err := Load(path)
	check(t, err)
	trail := loaded.Trail("orders")
	seen, err := loaded.Page(trail.Steps[0].Page)
	check(t, err)
	if seen.URL != "/cart" || seen.ByID(trail.Steps[0].Matches[0]...)[0].Tag != "p" || trail.Requests[0].Fields["user.name"] != "ann" {
		t.Errorf("the baseline came back otherwise:\n%s", text)
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	pack := func(text string) []byte {
		var out bytes.Buffer
		packer := gzip.NewWriter(&out)
		_, _ = packer.Write([]byte(text))
		check(t, packer.Close())
		return out.Bytes()
	}
	const header, trail = `{"format": "darn-baseline", "version": 1}` + "\n", `{"key": "a", "trail": {"steps": []}}` + "\n"
	whole := pack(header + trail)
	for says, content := range map[string][]byte{
		"invalid header":     []byte(header + trail),
		"unexpected EOF":     whole[:len(whole)-4],
		"no baseline header": pack(trail),
		"newer darn":         pack(`{"format": "darn-baseline", "version": 2}` + "\n" + trail),
		"no test":            pack(header),
		"damaged":            pack(header + `{"key": "a", "trail": {"steps": [null]}}`),
		"lacks a page":       pack(header + `{"key": "a", "trail": {"steps": [{"page": "lost"}]}}`),
	} {
		path := filepath.Join(t.TempDir(), "baseline")
		check(t, os.WriteFile(path, content, 0o600))
		if _, err := Load(path); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want bad input that says %q", err, says)
		}
	}
}
