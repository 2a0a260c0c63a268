package routes

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// maxSitemap is the sitemap protocol's own limit.
const maxSitemap = 50 << 20

// FromSitemap reads a sitemap file: XML, or one address on each line.
func FromSitemap(name string) ([]Route, error) {
	addresses, err := readSitemap(name)
	if err != nil {
		return nil, fault.Input("cannot read the sitemap %s: %w\nGive a saved sitemap.xml, or a file with one address on each line", name, err)
	}
	var routes []Route
	for _, address := range addresses {
		parsed, err := url.Parse(strings.TrimSpace(address))
		if err != nil || parsed.Host == "" && !strings.HasPrefix(parsed.Path, "/") {
			return nil, fault.Input("the sitemap %s holds %.80q, which is not an address\nGive each as https://host/path or /path", name, address)
		}
		routes = append(routes, Route{Path: PathOf(parsed), From: "sitemap", Seen: true})
	}
	return routes, nil
}

// PathOf is the route of an address, which a hash router keeps in the fragment.
func PathOf(address *url.URL) string {
	if strings.HasPrefix(address.Fragment, "/") {
		path, _, _ := strings.Cut(address.Fragment, "?")
		return path
	}
	return address.Path
}

func readSitemap(name string) ([]string, error) {
	content, err := plain.ReadFile(name, maxSitemap)
	text := strings.TrimSpace(string(content))
	switch {
	case err != nil:
		return nil, cmp.Or(errors.Unwrap(err), err)
	case text == "":
		return nil, errors.New("it is empty")
	case strings.HasPrefix(text, "\x1f\x8b"):
		return nil, errors.New("it is compressed, so unpack it first")
	case !utf8.ValidString(text):
		return nil, errors.New("it is not UTF-8, so save it as that")
	case text[0] != '<':
		return strings.Fields(text), nil
	}
	var sitemap struct {
		Pages []string `xml:"url>loc"`
		Parts []string `xml:"sitemap>loc"`
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	switch err := decoder.Decode(&sitemap); {
	case err != nil:
		return nil, err
	case len(sitemap.Parts) > 0:
		return nil, errors.New("it is an index, so give each sitemap that it lists with a --sitemap of its own")
	case len(sitemap.Pages) == 0:
		return nil, errors.New("it lists no page")
	}
	return sitemap.Pages, nil
}
