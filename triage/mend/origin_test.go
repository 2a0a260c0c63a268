package mend

import (
	"testing"

	"github.com/darn-dev/darn/probe"
)

func TestTrespass(t *testing.T) {
	const own, other = "http://qa.example.com", "https://www.example.com"
	f := &fence{Bounds: Bounds{URL: own, Others: []string{other, "https://login.example.com"}, ThirdParty: []string{"https://pay.example.net"}}}
	for _, c := range []struct {
		method, target, base string
		stopped              bool
	}{
		{probe.Goto, "/cart", own, false},
		{probe.Goto, "HTTP://QA.example.com:80/cart", other, false},
		{probe.Goto, "https://qa.example.com/cart", own, false},
		{probe.Goto, "about:blank", other, false},
		{probe.Goto, "data:text/html,<p>100%</p>", own, false},
		{probe.Goto, "https://pay.example.net/card", own, false},
		{probe.Goto, "https://acme.okta.com/", own, false},
		{probe.Goto, "https://door.example.net/?back=http%3A%2F%2Fqa.example.com", own, false},
		{probe.Fetch, "https://api.example.com/seed", own, false},
		{probe.Fetch, "/seed", "", false},

		{probe.Goto, other + "/cart", own, true},
		{probe.Goto, other + "/sale/100%", own, true},
		{probe.Goto, " " + other, own, true},
		{probe.Goto, "//www.example.com/cart", own, true},
		{probe.Goto, "http://qa.example.com:8080/", own, true},
		{probe.Goto, "https://unknown.example.org/", own, true},
		{probe.Goto, "https://login.example.com/", own, true},
		{probe.Goto, "/cart", other, true},
		{probe.Goto, "", other, true},
		{probe.Fetch, other + "/api/orders", own, true},
		{probe.Fetch, "/api/orders", "https://unknown.example.org", true},
	} {
		why := f.trespass(&probe.Step{Call: probe.Call{Method: c.method, Value: c.target}, URL: c.base})
		if (why != "") != c.stopped {
			t.Errorf("%s %q on %s: %q, want stopped: %t", c.method, c.target, c.base, why, c.stopped)
		}
	}
}
