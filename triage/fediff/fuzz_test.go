package fediff

import (
	"errors"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
)

// FuzzParse checks that any bytes are either refused as bad input, or give a diff that answers every question.
func FuzzParse(f *testing.F) {
	const header = "diff --git a/cart.tsx b/cart.tsx\n--- a/cart.tsx\n+++ b/cart.tsx\n"
	for _, text := range []string{
		header + "@@ -1,2 +1,2 @@\n <form>\n-<button id=\"pay\" className={`a ${b}`}>Pay</button>\n+<button id='pay-now'>Pay now</button>\n",
		header + "@@ -1 +0,0 @@\r\n-\"pay\": \"Pay \\\"\r\n\\ No newline at end of file\r\n",
		"\xef\xbb\xbf--- a\n+++ b\n@@ -1 +1 @@\n\x1b[31m-<a pay\x1b[m\n+<\n",
		header + "@@ -1 +1 @@\n-<Pay a='pay' onClick={() => post('/pay', { id })}>{sum}</Pay>\n+<Pay a='b' onClick={() => post(`/pay`, { all }>{tax}</Pay>\n",
		header + "@@ -1,9 +1,9 @@\n-pay\n", "\xff\xfe-\x00", "",
	} {
		f.Add([]byte(text), "pay")
	}
	f.Fuzz(func(t *testing.T, text []byte, wanted string) {
		diff, err := Parse(text)
		if err != nil && (diff != nil || !errors.Is(err, fault.ErrInput)) {
			t.Fatalf("got %v and the error %v", diff, err)
		}
		for _, change := range diff.Changes(wanted) {
			if strength, _ := change.Support([]string{wanted, "Pay now"}); change.Hunk == nil || change.Deleted() && strength != 0 {
				t.Errorf("the change %+v has the strength %d", change, strength)
			}
			change.Rewiring()
			change.Refilling()
		}
		diff.RequestChange(wanted)
		diff.RewiringOf([]string{wanted}, func(string) bool { return true })
		if hunk, fresh := diff.Adds(wanted); fresh && hunk == nil {
			t.Error("a fresh signal has no hunk")
		}
		diff.Suspect(wanted, []string{wanted})
	})
}
