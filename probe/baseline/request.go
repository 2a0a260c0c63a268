package baseline

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/probe"
)

const (
	// MaxFields is how many of a body's fields are kept.
	MaxFields     = 200
	maxFieldValue = 80
	// Withheld stands for a value that is secret or long. That it was sent still counts.
	Withheld = "…"
)

var (
	graphQLRead   = regexp.MustCompile(`"query"\s*:\s*"(\s|\\n)*(query\b|\{)`)
	multipartPart = regexp.MustCompile(`(?i)content-disposition: form-data; name="([^"]*)"(?:\r\n\r\n([^\r]*))?`)
)

// NewRequest describes a request that was sent after the action with this index.
func NewRequest(traffic probe.Traffic, after int) *Request {
	r := &Request{After: after, Method: traffic.Method, Place: Place(traffic.URL), Page: traffic.Resource == "document"}
	switch traffic.Method {
	case "POST", "PUT", "PATCH", "DELETE":
		r.Write = traffic.Resource != "ping" && !graphQLRead.MatchString(traffic.Body)
	}
	if r.Write {
		r.Fields = map[string]string{}
		r.addBody(traffic.Body)
	}
	return r
}

func (r *Request) addBody(body string) {
	var value any
	if json.Unmarshal([]byte(body), &value) == nil {
		r.add("", value)
	} else if parts := multipartPart.FindAllStringSubmatch(body, MaxFields); parts != nil {
		for _, part := range parts {
			r.add(part[1], part[2])
		}
	} else if form, err := url.ParseQuery(body); err == nil && strings.Contains(body, "=") {
		for name, values := range form {
			r.add(name, strings.Join(values, ","))
		}
	}
}

func (r *Request) add(name string, value any) {
	if len(r.Fields) >= MaxFields {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			r.add(strings.TrimPrefix(name+"."+key, "."), value[key])
		}
	case []any:
		if len(value) == 0 {
			r.add(name+"[0]", nil) // so that it shows
		}
		for i, inner := range value {
			r.add(fmt.Sprintf("%s[%d]", name, i), inner)
		}
	case nil:
		r.Fields[name] = ""
	default:
		text := fmt.Sprint(value)
		if text != "" && (secret.SensitiveName(name) || len(text) > maxFieldValue) {
			text = Withheld
		}
		r.Fields[name] = text
	}
}
