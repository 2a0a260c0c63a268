package tui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/tuitest"
)

func TestKeysDecide(t *testing.T) {
	for name, tc := range map[string]struct {
		keys []string
		want []string
		says string
	}{
		"each decision moves on":           {[]string{"arbs"}, []string{"accepted pay#0 by kim", "rejected coupon by kim", "regression save by kim", "skipped send by kim"}, "4 of 6 decided"},
		"accept the other candidate":       {[]string{"la"}, []string{"accepted pay#1 by kim"}, "Accepted."},
		"the highlight stays with its row": {[]string{"ljka"}, []string{"accepted pay#0 by kim"}, "Accepted."},
		"choose without deciding":          {[]string{"lc"}, []string{"pending pay#1 by kim"}, "0 of 6 decided"},
		"all proved leaves out doubt":      {[]string{"A"}, []string{"accepted pay,save by kim"}, "2 proved repairs"},
		"all proved keeps to the filter":   {[]string{"/profile", "enter", "A"}, []string{"accepted save by kim"}, "1 proved repair"},
		"a family leaves out a bug":        {[]string{"jjFy"}, []string{"accepted save,send by kim"}, "2 like changes"},
		"a family needs a yes":             {[]string{"jjFn"}, nil, "Cancelled."},
		"a bug needs a yes":                {[]string{"Gaa"}, nil, "Cancelled."},
		"a bug can be overridden":          {[]string{"Gay"}, []string{"accepted delete#0 by kim"}, "Accepted."},
		"a failed step has nothing to use": {[]string{"Gka"}, nil, "There is no candidate"},
		"undo returns to the break":        {[]string{"aur"}, []string{"accepted pay#0 by kim", "undo by kim", "rejected pay by kim"}, "Rejected."},
		"nothing to undo":                  {[]string{"u"}, nil, "no decision to undo"},
		"typing fires nothing":             {[]string{"/arbq"}, nil, "Nothing matches"},
		"an empty list decides nothing":    {[]string{"/zzz", "enter", "a"}, nil, "No break is selected"},
		"Esc only backs out":               {[]string{"/zzz", "esc", "esc", "esc"}, nil, "1/6"},
		"trace":                            {[]string{"jt"}, []string{"trace coupon"}, "trace viewer is at"},
		"leaving a trace stops its viewer": {[]string{"jt", "esc"}, []string{"trace coupon", "close trace"}, "2/6"},
		"headed":                           {[]string{"R"}, []string{"headed pay"}, "The test passes"},
		"from a test to its break":         {[]string{"2j", "enter", "r"}, []string{"rejected coupon by kim"}, "Rejected."},
	} {
		t.Run(name, func(t *testing.T) {
			host(t, sampleEngine(), 100, 30).hit(tc.keys...).sees(tc.says).asked(tc.want...)
		})
	}
}

func TestLastDecisionLeadsToPublishing(t *testing.T) {
	host(t, sampleEngine(), 80, 24).hit("rrrrr").lacks("p to publish").hit("r").sees("p to publish")
}

// busyEngine never gets round to a run of its own.
type busyEngine struct {
	*tuitest.Engine
	cancelled chan struct{}
}

func (e busyEngine) wait(ctx context.Context) error {
	<-ctx.Done()
	close(e.cancelled)
	return ctx.Err()
}

func (e busyEngine) Hold(ctx context.Context, _ string) (triage.HeldPage, error) {
	return nil, e.wait(ctx)
}
func (e busyEngine) Trace(ctx context.Context, _ string, _ func(string)) error { return e.wait(ctx) }
func (e busyEngine) RerunHeaded(ctx context.Context, _ string) (string, error) {
	return "", e.wait(ctx)
}

func TestAKeyThatWaitsSaysForWhatAndCanBeCancelled(t *testing.T) {
	for _, key := range []string{"i", "t", "R"} {
		engine := busyEngine{sampleEngine(func(state *triage.State) {
			state.Phase, state.Tests = triage.Proving, []triage.TestState{{Stage: triage.StageProving}, {Stage: triage.StageFixed}}
		}), make(chan struct{})}
		d := drive(t, colourful, 80, 24, func(s *shell) { newConsole(s, Options{Engine: engine, Host: engine}) })
		if first := d.hit(key).text(); !strings.Contains(first, "Waiting for the proof, with 1 test to go") || !strings.Contains(first, "esc cancels") {
			t.Errorf("the first frame after %s is\n%s", key, first)
		}
		engine.Change(func(state *triage.State) { state.Phase = triage.Idle })
		d.sees("Running the test").hit("esc").lacks("Running the test").sees("1/6")
		<-engine.cancelled
	}
}

func TestPasteFiresNoAction(t *testing.T) {
	d := host(t, sampleEngine(), 80, 24)
	d.update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("a"), Paste: true})
	d.asked()
}

func TestFailedDecisionIsShownAndStays(t *testing.T) {
	d := host(t, sampleEngine(), 80, 24)
	d.engine.FailNext(errors.New("the disk is full\nFree some space"))
	d.hit("a").sees("the disk is full Free some space", "1/6").hit("a").asked("accepted pay#0 by kim")
}

func TestSelectionSurvivesChanges(t *testing.T) {
	d := host(t, sampleEngine(), 80, 24).hit("l")
	d.engine.Change(func(state *triage.State) {
		pay := &state.Proposals[0]
		pay.Candidates = slices.Insert(slices.Clone(pay.Candidates), 0, store.Candidate{Locator: "getByTestId('late')"})
		slices.Reverse(state.Proposals)
	})
	d.sees("6/6")
	d.resize(160, 45)
	d.hit("a").asked("accepted pay#2 by kim")
}

func TestBreaksFillInWhileTestsRun(t *testing.T) {
	all := sampleEngine().State().Proposals
	d := host(t, sampleEngine(func(state *triage.State) { state.Phase, state.Proposals = triage.Probing, nil }), 80, 24)
	d.sees("locators appear here", "pays by card")
	d.engine.Change(func(state *triage.State) { state.Proposals = all[:1] })
	d.sees("Pay now", "probing").hit("a").asked("accepted pay#0 by kim")
}

func TestTestsWithoutABreakGiveTheirReason(t *testing.T) {
	host(t, sampleEngine(func(state *triage.State) { state.Proposals = nil }), 80, 24).sees("No broken locator", "The total is wrong.")
}

func TestNewsReplacesAnOldMessage(t *testing.T) {
	d := host(t, sampleEngine(), 80, 24).hit("a").sees("Accepted.")
	d.engine.Change(func(state *triage.State) { state.Notices = append(state.Notices, "The model timed out.") })
	d.sees("The model timed out.")
}

func TestStoppedRunSaysWhy(t *testing.T) {
	engine := sampleEngine(func(state *triage.State) {
		*state = triage.State{Phase: triage.Stopped, Err: errors.New("the site is down\nStart it, or pass --url")}
	})
	host(t, engine, 80, 24).sees("the site is down", "Start it, or pass --url").lacks("No broken locator").hit("p").sees("nothing to publish")
}

func TestTypeALocator(t *testing.T) {
	d := host(t, sampleEngine(), 80, 24).hit("i").sees("textbox 割引コード")
	d.hit("getByRole('but").sees("not complete").hit("ton')").sees("4 matches")
	d.hit("ctrl+u", "getByRole('heading')").sees("✓ 1 match").hit("enter").sees("Added as a candidate", "person · 1 match")
	calls := []string{"hold pay", "try getByRole('button')", "try getByRole('heading')", "propose getByRole('heading') by kim", "close pay"}
	d.asked(calls...).hit("a").asked(append(calls, "accepted pay#2 by kim")...)
}

func TestPickAnElement(t *testing.T) {
	d := host(t, sampleEngine(), 80, 24).hit("i").sees("heading Payment")
	d.hit("down", "tab").sees("page.getByRole('heading')", "1 match")
}

func TestLeavingReleasesAPageThatIsStillComing(t *testing.T) {
	host(t, sampleEngine(), 80, 24).hit("i", "esc").asked("hold pay", "close pay").sees("Proposed selectors")
}

func TestLeavingOrQuittingGivesTheTreeBack(t *testing.T) {
	host(t, sampleEngine(), 80, 24).hit("e", "esc").asked("editing pages/checkout.ts", "edited").sees("Proposed selectors")

	d := host(t, sampleEngine(), 80, 24).hit("e")
	d.stop()
	d.asked("editing pages/checkout.ts", "edited")
}

func TestPublishAsksOnceAndCanBeRetried(t *testing.T) {
	d := host(t, sampleEngine(), 160, 45).hit("Ap").sees("2 undecided breaks", "Possible regression")
	d.hit("enter", "n").asked("accepted pay,save by kim")
	d.engine.FailNext(errors.New("403 from GitHub"))
	d.hit("enter", "y").sees("403 from GitHub")
	d.hit("enter", "y").sees("acme/e2e/pull/7", "#issuecomment-1").asked("accepted pay,save by kim", `publish "Repair 3 locators"`)
}

func TestPublishStopsWhenAGuestDecidesMeanwhile(t *testing.T) {
	d := host(t, sampleEngine(), 160, 45).hit("p").sees("Possible regression").hit("enter")
	if err := d.engine.Decide(triage.Decision{Proposals: []string{"delete"}, Status: store.Accepted, Author: "ana"}); err != nil {
		t.Fatal(err)
	}
	d.hit("y").sees("nothing was published", "1 repair accepted").asked("accepted delete by ana")
}

func TestGuestWatchesUntilAllowedAndNeverActsAsHost(t *testing.T) {
	engine, room := sampleEngine(), &Room{Invite: "ssh here"}
	guest := drive(t, colourful, 80, 24, func(s *shell) { newConsole(s, Options{Engine: engine, Author: "ana", Room: room}) })
	guest.engine = engine
	for _, key := range "arbsAFuci" {
		guest.hit(string(key)).sees("You are watching")
	}
	room.allow("ana", true)
	for _, key := range []string{"e", "p", "t", "R", "o"} {
		guest.hit(key).sees("Only the host")
	}
	guest.hit("w", "space").sees("Only the host").hit("esc").asked().hit("a").asked("accepted pay#0 by ana")

	guest.hit("Ga")
	room.allow("ana", false)
	guest.hit("y").asked("accepted pay#0 by ana")
}

func TestCopyUsesTheViewersTerminal(t *testing.T) {
	d := host(t, sampleEngine(), 80, 24).hit("ly")
	d.until("OSC 52", func() bool { return strings.Contains(d.out.text(), "\x1b]52;c;Z2V0QnlUZXh0KCdQYXknKQ==") })
}

func TestMouse(t *testing.T) {
	d := host(t, sampleEngine(), 80, 24)
	mouse := func(button tea.MouseButton, x, y int) { d.update(tea.MouseMsg{X: x, Y: y, Button: button}) }
	mouse(tea.MouseButtonWheelDown, 10, 15)
	d.lacks("Rot: The button").sees("1/6")
	mouse(tea.MouseButtonWheelDown, 10, 4)
	d.sees("2/6")
	mouse(tea.MouseButtonLeft, 10, 6)
	d.sees("4/6")
	mouse(tea.MouseButtonLeft, 14, 1)
	d.sees("[2 Tests]")
}

func TestBackgroundAnswerChangesThemeAndFiresNoKey(t *testing.T) {
	for _, end := range []string{"ctrl+g", `alt+\`} {
		d := host(t, sampleEngine(), 80, 24).hit("alt+]", "11;rgb:fafa/", "fbfb/faaa", end).asked()
		if d.st.Theme.Name != "light" {
			t.Errorf("theme = %s after an answer ended by %s", d.st.Theme.Name, end)
		}
	}
	host(t, sampleEngine(), 80, 24).hit("alt+]", "r").asked("rejected pay by kim")
}

func TestBoardLoadsWhenShownAndAfterAVerb(t *testing.T) {
	loads, queue := 0, []string{"first", "second"}
	board := Board{Name: "Approvals", Load: func(context.Context) (table Table, err error) {
		loads++
		table.Columns = []string{"Name"}
		for _, name := range queue {
			table.Rows = append(table.Rows, Row{Key: name, Cells: []string{name}})
		}
		return table, nil
	}, Verbs: []Verb{{"a", "accept", func(_ context.Context, row string) (string, error) {
		queue = slices.DeleteFunc(queue, func(name string) bool { return name == row })
		return "Done.", nil
	}}}}
	broken := Board{Name: "Runs", Load: func(context.Context) (Table, error) { return Table{}, errors.New("the store is locked") }}
	d := host(t, sampleEngine(), 80, 24, board, broken)
	if loads != 0 {
		t.Fatal("a board loaded before it was shown")
	}
	d.hit("3").sees("second").hit("ja").sees("Done.", "1/1", "first").lacks("second").hit("4").sees("the store is locked")
}

func TestPicker(t *testing.T) {
	var p *picker
	d := drive(t, colourful, 80, 24, func(s *shell) { p = newPicker(s, samplePulls) })
	d.sees("acme/shop#124").hit("/結帳", "enter", "enter").until("quit", func() bool { return d.quitted })
	if !p.chosen || p.ref != "acme/shop#123" {
		t.Errorf("picked %q, %v", p.ref, p.chosen)
	}

	d = drive(t, colourful, 80, 24, func(s *shell) {
		p = newPicker(s, func(context.Context) ([]PullRequest, error) { return nil, errors.New("no token") })
	})
	if d.sees("no token").hit("enter"); !p.chosen || p.ref != "" {
		t.Errorf("picked %q, %v; want the local suite", p.ref, p.chosen)
	}
}

func samplePulls(context.Context) ([]PullRequest, error) {
	return []PullRequest{
		{Ref: "acme/shop#123", Title: "結帳 redesign", Author: "ana", Failing: []string{"smoke", "lint"}},
		{Ref: "acme/shop#124", Title: "Move to Ant Design", Author: "bo", Failing: []string{"smoke"}},
	}, nil
}

func TestCandidatesComeByElementAndStayBesideTheirSignals(t *testing.T) {
	d := host(t, sampleEngine(), 80, 20).hit("j").sees("darn+model")
	d.hit("l").sees("2/3", "▸ getByLabel('ギフトコード')", "name    ギフトコード")
	d.hit("l").sees("3/3", "▸ getByPlaceholder", "role        textbox")
	d.hit("a").asked("accepted coupon#1 by kim")
}

func TestTheStatusLineSaysWhatToDoOnceTheNoticeIsSeen(t *testing.T) {
	d := host(t, sampleEngine(), 80, 24).sees("No model is set")
	d.hit("n").sees("A accepts 2 proved repairs", "4 breaks for you to judge", "2/6")
	d.hit("n").sees("4/6")
	d.engine.Change(func(state *triage.State) { state.Notices = append(state.Notices, "The model gave no answer.") })
	d.sees("The model gave no answer")
}

func TestTabGoesThroughTheTextsToPublish(t *testing.T) {
	d := host(t, sampleEngine(), 80, 14).hit("p").sees("Draft pull request").lacks("Comment on")
	d.until("the Markdown", func() bool { return len(d.top().(*publishView).preview.comment) > 0 })
	d.hit("tab", "tab").sees("Comment on the frontend PR", "Possible regression").hit("tab").sees("Commit")
}

func TestAcceptingADoubtfulCandidateShowsTheNextBreakOfItsTest(t *testing.T) {
	for name, tc := range map[string]struct{ keys, cursor string }{"nothing else to judge": {"ak", "7/7"}, "in the middle of another": {"a", "3/7"}} {
		t.Run(name, func(t *testing.T) {
			d := host(t, sampleEngine(), 100, 30).hit("j", tc.keys)
			d.engine.Change(func(state *triage.State) {
				next := state.Proposals[1]
				next.ID, next.Site.Line, next.Status = "next", 8, store.Pending
				state.Proposals = append(state.Proposals, next)
			})
			d.sees("goes on, to a break at pages/クーポン.ts:8", tc.cursor)
		})
	}
}
