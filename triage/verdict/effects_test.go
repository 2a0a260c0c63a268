package verdict_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/probe/page/pagetest"
	"github.com/darn-dev/darn/triage/verdict"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.Local)

// ticksAndSaves is a test that ticks a box, and then saves with these fields.
func ticksAndSaves(fields map[string]string) *baseline.Trail {
	return &baseline.Trail{
		Began: noon,
		Steps: []*baseline.Step{
			{Call: "check", Acts: true, Place: "/a", View: baseline.View{Digest: 1}},
			{Call: "click", Acts: true, Place: "/a", View: baseline.View{Digest: 2}},
			{Call: probe.Close, Place: "/b", View: baseline.View{Digest: 3}},
		},
		Requests: []*baseline.Request{{After: 1, Method: "POST", Place: "/api/bills/17", Status: 200, Write: true, Fields: fields}},
	}
}

var (
	ticking = verdict.Repair{Step: 0, OldStep: 0, Subject: `checkbox "Paid in full"`, Firm: true}
	saving  = verdict.Repair{Step: 1, OldStep: 1, Subject: `button "Save"`, Firm: true}
)

// objects checks that a run has an objection that says want, or none if want is empty.
func objects(t *testing.T, name string, run verdict.Run, want string) {
	t.Helper()
	var got []verdict.Objection
	for _, effect := range run.Effects() {
		got = append(got, effect.Objections...)
	}
	if (want == "") != (len(got) == 0) || want != "" && !strings.Contains(got[0].Text, want) {
		t.Errorf("%s: objections are %v, want %q", name, got, want)
	}
}

func TestEffectsOfARepairedStep(t *testing.T) {
	for want, change := range map[string]func(*baseline.Trail){
		"":                                   func(t *baseline.Trail) { t.Requests[0].Place, t.Requests[0].Fields["extra"] = "/api/bills/923", "1" },
		`with 2 entries in "ids"`:            func(t *baseline.Trail) { t.Requests[0].Fields["ids[1]"] = "8" },
		"no longer sends":                    func(t *baseline.Trail) { t.Requests = nil },
		`"status" as "cancelled"`:            func(t *baseline.Trail) { t.Requests[0].Fields["status"] = "cancelled" },
		"sends POST /api/bills/17 Void, and": func(t *baseline.Trail) { t.Requests[0].Fields["operationName"] = "Void" },
		"now answers 422":                    func(t *baseline.Trail) { t.Requests[0].Status = 422 },
		"answers 500":                        func(t *baseline.Trail) { t.Requests[0].Status = 500 },
		"more often":                         func(t *baseline.Trail) { t.Requests = append(t.Requests, t.Requests[0]) },
		"ends at /c":                         func(t *baseline.Trail) { t.Steps[2].Place = "/c" },
		"the page throws":                    func(t *baseline.Trail) { t.Errors = []baseline.Uncaught{{After: 1, Text: "x is null"}} },
		"brings up":                          func(t *baseline.Trail) { t.Steps[2].View.Alarms = []string{"Saving failed"} },
		"downloads a .pdf file":              func(t *baseline.Trail) { t.Steps[1].Download = baseline.FileKind("Bills 2026.PDF") },
		"no longer starts":                   func(t *baseline.Trail) { t.Steps[1].Download = "" },
	} {
		old, now := ticksAndSaves(map[string]string{"status": "paid", "ids[0]": "7"}), ticksAndSaves(map[string]string{"status": "paid", "ids[0]": "7"})
		old.Steps[1].Download, now.Steps[1].Download = baseline.FileKind("a.csv"), baseline.FileKind("b.csv")
		change(now)
		objects(t, want, verdict.Run{Old: old, Now: now, Repairs: []verdict.Repair{saving}}, want)
	}
}

func TestAButtonThatOnlyReadHasToDoSomething(t *testing.T) {
	old, now := ticksAndSaves(nil), ticksAndSaves(nil)
	old.Steps[2], now.Steps[2] = &baseline.Step{Call: probe.Close, Place: "/a", View: baseline.View{Digest: 2}}, &baseline.Step{Call: probe.Close, Place: "/a", View: baseline.View{Digest: 2}}
	old.Requests, now.Requests = []*baseline.Request{{After: 1, Method: "GET", Place: "/api/bills", Status: 200}}, nil
	objects(t, "refresh", verdict.Run{Old: old, Now: now, Repairs: []verdict.Repair{saving}}, "does nothing")
}

// The checkbox is repaired and the button is not, so only the whole test's writes show the fault.
func TestWhichValuesOfAWriteMayDiffer(t *testing.T) {
	const same, other = false, true
	for _, c := range []struct {
		name, was, is string
		differs       bool
		entered       string
	}{
		{"paid", "true", "false", other, ""},
		{"planId", "pro", "basic", other, ""},
		{"candidate", "Ann", "Bo", other, ""},
		{"amount", "1200.50", "120.05", other, ""},
		{"cents", "120000", "12000", other, ""},
		{"cents", "4950", "49.50", other, "49.50"},
		{"first", "Ann", "Ames", other, "Ames"},
		{"guests", "2", "12", other, "2"},
		{"room", "Room 12", "Room 13", other, ""},
		{"time", "10:00", "11:00", other, ""},
		{"duration", "30", "60", other, ""},
		{"checkIn", "2026-03-15", "2026-03-14", other, ""},
		{"from", "2026-03-15T00:00:00Z", "2026-03-14T23:00:00Z", other, ""},
		{"due", "15/03/2026", "16/03/2026", other, ""},
		{"lat", "51.507351", "-0.127758", other, ""},
		{"note", "", "undefined", other, ""},
		{"amount", "12", "12.0", same, ""},
		{"email", "ann-8kq2@example.com", "bo-z71x@example.com", same, "bo-z71x@example.com"},
		{"customerId", "17", "923", same, ""},
		{"draft", "3f2b8c1e-0d4a-4b6e-9a55-1c2d3e4f5a6b", "a91c77d0-5e3f-4c21-8b0a-6f5e4d3c2b1a", same, ""},
		{"title", "Order 48213", "Order 48377", same, ""},
		{"sent", "2026-03-10T12:00:01.120Z", "2026-03-10T12:00:41.007Z", same, ""},
		{"clock", fmt.Sprint(1773144001120.0), fmt.Sprint(1773144041007.0), same, ""},
		{"updatedAt", "2026-02-01T08:00:00Z", "2026-01-07T09:30:00Z", same, ""},
		{"version", "3", "8", same, ""},
		{"elapsed", "1834", "2210", same, ""},
		{"lat", "51.507351", "51.507402", same, ""},
		{"salt", "0.8312764", "0.1129873", same, ""},
		{"returnTo", "https://main.example.com/bills", "https://pr-7.example.com/bills", same, ""},
	} {
		old, now := ticksAndSaves(map[string]string{c.name: c.was, "last": "Ames"}), ticksAndSaves(map[string]string{c.name: c.is, "last": "Ames"})
		now.Began = noon.Add(40 * time.Second)
		want := map[bool]string{other: `after ticking the checkbox "Paid in full", the test sends POST /api/bills/17 with "` + c.name}[c.differs]
		objects(t, c.name+" "+c.is, verdict.Run{Old: old, Now: now, Repairs: []verdict.Repair{ticking}, Entered: []string{c.entered}}, want)
	}
}

func TestADateMayFollowTheCalendarSinceAnOldBaseline(t *testing.T) {
	for is, want := range map[string]string{"2026-03-18": "", "2026-03-14": `"day" as "2026-03-14"`, "2027-03-15": `"day" as "2027-03-15"`} {
		old, now := ticksAndSaves(map[string]string{"day": "2026-03-15"}), ticksAndSaves(map[string]string{"day": is})
		now.Began = noon.AddDate(0, 0, 3)
		objects(t, is, verdict.Run{Old: old, Now: now, Repairs: []verdict.Repair{ticking}}, want)
	}
}

func TestAWriteToAnotherEntry(t *testing.T) {
	list := func(attributes string) verdict.Sighting {
		return sight(`<table><tr><td>Rent</td></tr><tr `+attributes+`><td>Power</td><td><button>Pay</button></td></tr><tr><td>Water</td></tr></table>`,
			locator.Locator{locator.Select("button")})
	}
	for _, c := range []struct {
		name, oldRow, row, id string
		seeded                bool
		want                  string
	}{
		{"the row keeps its id", `data-id="17"`, `data-id="17"`, "923", true, "on the baseline it sent POST /api/bills/17"},
		{"the row has the new id", `data-id="17"`, `data-id="18"`, "18", false, ""},
		{"a neighbour's id", "", "", "18", false, "on the baseline it sent POST /api/bills/17"},
		{"the test made the entry", "", "", "18", true, ""},
		{"another database", "", "", "923", false, ""},
	} {
		run := verdict.Run{Old: ticksAndSaves(nil), Now: ticksAndSaves(nil), Repairs: []verdict.Repair{saving}, Keys: verdict.Keys{Seeded: c.seeded}}
		run.Now.Requests[0].Place = "/api/bills/" + c.id
		run.Keys.Note(list(c.oldRow), list(c.row))
		objects(t, c.name, run, c.want)
	}
}

func TestALapseHoldsBackTheEditThatIsMissedLeast(t *testing.T) {
	for field, costs := range map[string][]int{"flag": {1, 9}, "paid": {9, 1}, "save": {9, verdict.Needless}} {
		run := verdict.Run{
			Old: ticksAndSaves(map[string]string{field: "true"}), Now: ticksAndSaves(map[string]string{field: "false"}),
			Repairs: []verdict.Repair{ticking, saving}, Cost: func(i int) int { return costs[i] },
		}
		if effects := run.Effects(); len(effects[0].Objections) != 1 || len(effects[1].Objections) != 0 {
			t.Errorf("%s: want the checkbox alone held back, got %v", field, effects)
		}
	}
}

func TestTheLastActionHasToEndAsOnTheBaseline(t *testing.T) {
	toast := func(text string) string { return `<div role="status">` + text + `</div>` }
	fares := func(first, second string) string {
		return fmt.Sprintf(`<div class="guest"><h2>Ailsa</h2><b>%s</b></div><div class="guest"><h2>Rory</h2><b>%s</b></div>`, first, second)
	}
	all := rows("Rent", "Power", "Water")
	for _, c := range []struct{ before, was, is, want string }{
		{all, rows("Power"), rows("Power"), ""},
		{all, rows("Power"), rows("Rent", "Power"), `leaves "Rent" in the list`},
		{all, rows("Rent", "Water"), rows("Water"), `takes "Rent" off the list`},
		{all, all, rows("Power"), ""},
		{all, rows("Power", "Rent", "Water"), rows("Water", "Rent", "Power"), `puts "Water" where the baseline put "Power"`},
		{all, rows("Power", "Rent", "Water"), all, `puts "Rent" where`},
		{"<p>Basket (0)</p>", "<p>Basket (1)</p>", "<p>Basket (2)</p>", `leads to "Basket (2)"`},
		{"<p>Total <b>$0</b></p>", "<p>Total <b>$40</b></p>", "<p>Total <b>$0</b></p>", `leads to "Total $0"`},
		{fares("Adult", "Adult"), fares("Adult", "Child"), fares("Adult", "Child"), ""},
		{fares("Adult", "Adult"), fares("Adult", "Child"), fares("Child", "Adult"), `puts "Child" beside "Ailsa", and the baseline put it beside "Rory"`},
		{"<b>0:00</b><b>2:00</b>", "<b>0:42</b><b>2:00</b>", "<b>0:44</b><b>2:00</b>", ""},
		{"<b>0:00</b><b>2:00</b>", "<b>0:42</b><b>2:00</b>", "<b>0:01</b><b>2:00</b>", `does not lead to "0:42"`},
		{"<p>Played 0:00</p>", "<p>Played 0:01</p>", "<p>Played 0:02</p>", ""},
		{"", toast("Link copied"), toast("The link has been copied"), ""},
		{"", toast("Order 4821 placed"), toast("Order 4906 placed"), ""},
		{"", toast("Loading…"), all, ""},
		{"", toast("Added to your basket"), toast("Added to your wishlist"), `brings up "Added to your wishlist"`},
		{"", toast("Reminders enabled"), toast("Reminders disabled"), `brings up "Reminders disabled"`},
		{"", "<dialog><h2>Share with others</h2><p>Anyone with the link</p></dialog>", "<dialog><h2>Print preview</h2></dialog>", `brings up "Print preview"`},
		{"", "<p>Shipping takes three days</p>", "<p hidden>Shipping takes three days</p>", "no longer brings up"},
	} {
		trail := func() *baseline.Trail {
			trail := ticksAndSaves(nil)
			trail.Requests, trail.Steps[2].Place = nil, "/a"
			return trail
		}
		ending := verdict.Answer{OldStep: 1, OldBefore: pagetest.Of(c.before), OldAfter: pagetest.Of(c.was), Before: pagetest.Of(c.before), After: []*page.Snapshot{pagetest.Of(c.is)}}
		objects(t, c.is, verdict.Run{Old: trail(), Now: trail(), Repairs: []verdict.Repair{saving}, Ending: ending}, c.want)
	}
}

func TestWithoutABaselineWhatIsEnteredHasToBeSentOn(t *testing.T) {
	snapshot := pagetest.Of(`<input id="country"><b role="option" id="no">Norway</b><input id="quantity"><input role="switch" id="photos">`)
	action := func(call probe.Call, id string) verdict.Action {
		found, _ := snapshot.Find(locator.Locator{locator.Select("#" + id)})
		return verdict.Action{Call: call, Page: snapshot, Element: found[0]}
	}
	actions := []verdict.Action{action(click, "country"), action(click, "no"), action(probe.Call{Method: "fill", Value: "2"}, "quantity"), action(click, "photos")}
	for want, fields := range map[string]map[string]string{
		"":                         {"country": "NO", "note": "", "shipping.country": "", "qty": "2", "photos": "true", "news": "false"},
		`with "countryId" as ""`:   {"countryId": "", "email": "a@example.com"},
		`with "seats" as "NaN"`:    {"country": "NO", "seats": "NaN"},
		`with "qty" as "1"`:        {"qty": "1"},
		`with "photos" as "false"`: {"photos": "false", "reminders": "true"},
	} {
		objects(t, want, verdict.Run{Now: ticksAndSaves(fields), Repairs: []verdict.Repair{{OldStep: -1, Misspelt: true}}, Actions: actions}, want)
	}
}

func TestWithNoEvidenceAWriteMayCarryOnlyWhatTheTestEntered(t *testing.T) {
	snapshot := pagetest.Of(`<button>Delete</button>`)
	for _, c := range []struct {
		place, value string
		misspelt     bool
		want         string
	}{
		{"/api/v2/notes", "Call back", false, ""},
		{"/api/v2/notes", "2026-03-15", false, "no baseline or diff shows that its data is right"},
		{"/api/notes/17", "Call back", false, "no baseline or diff shows that its data is right"},
		{"/api/notes/17", "2026-03-15", true, ""},
	} {
		now := ticksAndSaves(map[string]string{"note": c.value})
		now.Requests[0].Place = c.place
		objects(t, c.place+" "+c.value, verdict.Run{
			Now: now, Repairs: []verdict.Repair{{Step: 1, OldStep: -1, Misspelt: c.misspelt}}, Entered: []string{"Call back"},
			Actions: []verdict.Action{{Step: 1, Call: click, Page: snapshot, Element: snapshot.Elements[len(snapshot.Elements)-1]}},
		}, c.want)
	}
}

func TestWithoutABaselineTheDiffShowsWhatElseIsRewired(t *testing.T) {
	const source = "<h2>Closed days</h2>\n<DayPicker %s onDayClick={%s} />\n<button onClick={() => publish(%s)}>Publish days</button>\nconst publish = (day) => post(`/bills/${%s}`);"
	snapshot := pagetest.Of(`<h2>Closed days</h2><div class="picker"><button class="day">28</button></div><button>Publish days</button>`)
	buttons, _ := snapshot.Find(locator.Locator{locator.Select("button")})
	for want, now := range map[string]string{
		"":                              fmt.Sprintf(source, "multiple", "handleToggle", "chosen", "this.bill.id"),
		"changes what <DayPicker> does": fmt.Sprintf(source, "multiple", "replace", "chosen", "bill.id"),
		"changes its onClick":           fmt.Sprintf(source, "multiple", "toggle", "month", "bill.id"),
		"changes that request":          fmt.Sprintf(source, "multiple", "toggle", "chosen", "bills[index].id"),
	} {
		objects(t, want, verdict.Run{
			Now: ticksAndSaves(nil), Repairs: []verdict.Repair{{OldStep: -1, Firm: true}}, Diff: diffOf(t, fmt.Sprintf(source, "", "toggle", "chosen", "bill.id"), now),
			Actions: []verdict.Action{{Step: 0, Page: snapshot, Element: buttons[0]}, {Step: 1, Page: snapshot, Element: buttons[1]}},
		}, want)
	}
}
