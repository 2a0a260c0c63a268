package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/darn-dev/darn/bench/mutation"
	"github.com/darn-dev/darn/bench/similo"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
)

// ordersApp is a recording in which a test deletes an order.
func ordersApp(t *testing.T) *mutation.App {
	t.Helper()
	const elements = 100
	snapshot, err := page.Parse(ordersJSON(t, elements, oldAction))
	if err != nil {
		t.Fatal(err)
	}
	recording, scene := baseline.New(), orderScene(nil, snapshot, elements)
	recording.AddTrail("deletes", &baseline.Trail{
		Steps: []*baseline.Step{
			{
				Call: "click", Locator: scene.Chain.String(), Acts: true, Place: "/", Page: recording.AddPage(snapshot),
				Matches: [][]int{{scene.Matches[0][0].ID}, {scene.Found()[0].ID}}, View: baseline.View{Digest: snapshot.Digest()},
			},
			{Call: probe.Close, Place: "/", View: baseline.View{Digest: 1}},
		},
		Requests: []*baseline.Request{{Method: "DELETE", Place: "/api/orders/5", Status: 204, Write: true}},
	})
	app, err := mutation.NewApp("orders", recording)
	if err != nil {
		t.Fatal(err)
	}
	return app
}

func mutantsOf(t *testing.T, app *mutation.App, kind mutation.Kind, seed uint64) (mutants []*mutation.Mutant) {
	t.Helper()
	if err := app.Mutate(kind, seed, 8, func(m *mutation.Mutant) { mutants = append(mutants, m) }); err != nil {
		t.Fatal(err)
	}
	return mutants
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestMutantsBreakTheLocatorAndLeaveTheRecording(t *testing.T) {
	app, made := ordersApp(t), 0
	for _, kind := range mutation.Kinds {
		for _, m := range mutantsOf(t, app, kind, 1) {
			made++
			if len(m.Scene.Found()) == 1 || len(m.Scene.Before.Found()) != 1 {
				t.Errorf("%s: %s is not broken by: %s", kind.Name, m.Scene.Chain, m.Note)
			}
			if repairable := slices.ContainsFunc(m.Scene.Page.Elements, func(e *page.Element) bool { return m.IsRight(e) }); repairable == kind.Harmful {
				t.Errorf("%s: a right repair exists: %t, after: %s", kind.Name, repairable, m.Note)
			}
			if asJSON(t, m.Scene.Before.Page) != string(ordersJSON(t, 100, oldAction)) {
				t.Fatalf("%s changed the recorded page", kind.Name)
			}
		}
	}
	if made < 100 {
		t.Errorf("only %d mutants were made", made)
	}
}

func TestASeedGivesTheSameMutants(t *testing.T) {
	pages := func(seed uint64) (text string) {
		app := ordersApp(t)
		for _, kind := range mutation.Kinds {
			for _, m := range mutantsOf(t, app, kind, seed) {
				text += m.Scene.Chain.String() + asJSON(t, m.Scene.Page)
			}
		}
		return text
	}
	if first := pages(1); first != pages(1) || first == pages(2) {
		t.Error("the mutants do not follow from the seed")
	}
}

func TestRewordingReachesTheNamesAroundIt(t *testing.T) {
	mutants := mutantsOf(t, ordersApp(t), mutation.Kinds[0], 1)
	if len(mutants) == 0 {
		t.Fatal("nothing was reworded")
	}
	for _, m := range mutants {
		for _, e := range m.Scene.Page.Elements {
			if (e.Role == "row" || e.Role == "button") && e.Name != e.Text {
				t.Errorf("after %s, %s shows %q", m.Note, e, e.Text)
			}
		}
	}
}

func TestThePlainMatcherFindsARewordedButtonInItsRow(t *testing.T) {
	old, _ := page.Parse(ordersJSON(t, 100, oldAction))
	now, _ := page.Parse(ordersJSON(t, 100, newAction))
	button := orderScene(nil, old, 100).Found()[0]
	if best, score := similo.Best(button, now); best.Index != button.Index || score >= 1 {
		t.Errorf("got element %d at %.2f, want %d below 1", best.Index, score, button.Index)
	}
	if _, score := similo.Best(button, old); score != 1 {
		t.Errorf("an unchanged element scores %f", score)
	}
}

func TestThresholdAndCalibration(t *testing.T) {
	var outcomes []outcome
	for _, c := range []choice{{right: true, confidence: 0.95}, {right: true, confidence: 0.75}, {confidence: 0.75}, {right: true, confidence: 0.75}, {confidence: 0.405}} {
		outcomes = append(outcomes, outcome{darn: c, plain: c})
	}
	if got := bestThreshold(outcomes); got != 0.41 {
		t.Errorf("the threshold is %v, want 0.41", got)
	}
	// The buckets are off by 0.05, 0.25 and 0.405, over five outcomes.
	if got := calibration("all", outcomes); !strings.Contains(got, "error: 0.141") {
		t.Errorf("got\n%s", got)
	}
}
