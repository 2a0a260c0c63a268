package words

import "testing"

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		old, now string
		want     Change
	}{
		{"Full name *", "Full name", Unchanged},
		{"Log in", "Login", Unchanged},
		{"COTACT US", "CONTACT US", Corrected},
		{"Save", "Save changes", Rephrased},
		{"Settings saved", "Your settings were updated", Rephrased},
		{"Order", "Orders", Rephrased},
		{"Sign in", "Continue", Reworded},
		{"Net 60", "60 days", Reworded},
		{"Save", "Create invoice", Reworded},
		{"Create invoice", "Create licence", Swapped},
		{"Save", "Save and sign out", OtherAction},
		{"VAT number", "VAT no.", Rephrased},
		{"Orders", "??form.orders??", Garbled},
		{"bookId - ID of the book", "bookId", Rephrased},
		{"Sign in", "Sing in", NearMiss},
		{"Speichern", "Speichren", NearMiss},
		{"Save", "Save draft", OtherAction},
		{"Delete", "Delete all", OtherAction},
		{"Edit", "Duplicate", OtherAction},
		{"Payment received", "Payment pending", OtherStatus},
		{"Total: $42.00", "Total: $0.00", OtherNumber},
		{"Balance 5", "Balance -5", OtherNumber},
		{"Sat May 03 2025", "Choose Saturday, May 3rd, 2025", Unchanged},
		{"Sat May 03 2025", "Saturday, May 10th, 2025", OtherNumber},
		{"Due on Monday", "Due on Tuesday", OtherValue},
		{"Weight (kg)", "Weight (lb)", OtherValue},
		{"Checkout", "Proceed to checkout ($40.00)", Rephrased},
		{"Remove logo", "", Lost},
		{"Contact us", "Cotact us", Misspelt},
		{"Download CSV", "exports.download_csv", Garbled},
		{"Hello Dana", "Hello undefined", Garbled},
		{"Hello Dana", "Hello {{name}}", Garbled},
		{"Approve", "Reject", Opposite},
		{"Subscribe", "Unsubscribe", Opposite},
		{"Sign in", "Sign out", Opposite},
		{"Reminders sent", "Reminders could not be sent", Opposite},
	} {
		if got, _, _ := Compare(c.old, c.now); got != c.want {
			t.Errorf("%q to %q is change %d, want %d", c.old, c.now, got, c.want)
		}
	}
}

func TestGenerated(t *testing.T) {
	for name, want := range map[string]bool{
		"css-1x2y3z": true, "sc-bdVaJa": true, "jss42": true, ":r1:": true, "mui-12345": true, "rc_select_0": true, "Row_cell__x7K2p": true,
		"ember123": true, "btn-primary": false, "orders_wrapper": false, "ql-indent-1": false, "tradingName": false,
		"card__header": false, "dataTables_scrollBody": false, "h2": false,
	} {
		if got := Generated(name); got != want {
			t.Errorf("Generated(%q) = %v", name, got)
		}
	}
}

func TestSplitKeepsScriptsWithoutSpaces(t *testing.T) {
	if got := Likeness(Split("保存する"), Split("変更を保存する")); got < 0.5 || got >= 1 {
		t.Errorf("likeness is %v", got)
	}
}
