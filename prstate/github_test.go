package prstate_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/prstate"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/triage/store"
)

var shopPull = hub.Ref{Repo: hub.Repo{Owner: "acme", Name: "shop"}, Number: 1}

func (w *world) client() *hub.Client { return must(hub.Connect(w.Context(), w.hub())) }

func TestTheCommentIsFoundOnAnyPageAndAStrangersCopyIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	w.shop.AddComment(1, "stranger", hub.Marker("key")+"\nforged")
	for range 120 {
		w.shop.AddComment(1, "colleague", "> "+hub.Marker("key"))
	}
	w.shop.AddComment(1, "darn[bot]", hub.Marker("key")+"\nby CI")
	must(w.client().UpsertComment(t.Context(), shopPull, "key", strings.Repeat("é", 70000)))
	comments := w.shop.Issues()[0].Comments
	w.equal("comments", len(comments), 122)
	w.has(comments[0].Body, "forged")
	w.has(comments[121].Body, "éé…", "!by CI")

	// Someone who may not edit the bot's comment gets one of their own, and keeps it.
	w.useToken(standin.Token{Login: "reader"})
	must(w.client().UpsertComment(t.Context(), shopPull, "key", "first"))
	must(w.client().UpsertComment(t.Context(), shopPull, "key", "second"))
	w.equal("comments", len(w.shop.Issues()[0].Comments), 123)
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	w := newWorld(t)
	for _, status := range []int{http.StatusForbidden, http.StatusTooManyRequests} {
		for i, limit := range []struct {
			fault standin.Fault
			wait  time.Duration
		}{
			{standin.PrimaryRateLimit(status, time.Now().Add(2*time.Minute)), 2 * time.Minute},
			{standin.SecondaryRateLimit(status, 30), 30 * time.Second},
			{standin.SecondaryRateLimit(status, 0), time.Minute},
		} {
			w.slept = nil
			w.github.Inject(limit.fault)
			must(w.client().UpsertComment(t.Context(), shopPull, "key", fmt.Sprint(status, i)))
			w.equal("the wait", []any{len(w.slept), w.slept[0].Round(30 * time.Second)}, []any{1, limit.wait})
			w.has(w.comment(), fmt.Sprint(status, i))
		}
	}
	w.slept = nil
	w.github.Inject(standin.PrimaryRateLimit(http.StatusForbidden, time.Now().Add(time.Hour)))
	_, err := w.client().Pull(t.Context(), shopPull)
	w.has(err, "rate limit holds until", "Run darn again")
	w.equal("waits", w.slept, "[]")
}

func TestAReadIsRepeatedAfterAServerErrorAndAPostIsNot(t *testing.T) {
	w := newWorld(t)
	w.github.Inject(standin.Fault{Match: "GET", Times: 2, Status: http.StatusBadGateway})
	w.github.Inject(standin.Fault{Match: "POST", Times: 1, Applied: true, Status: http.StatusBadGateway})
	_, err := w.client().UpsertComment(t.Context(), shopPull, "key", "once")
	w.has(err, "could not comment on acme/shop#1", "502")
	w.has(w.comment(), "once")
}

func TestRefusedDraftsAndRefusedPullRequests(t *testing.T) {
	w := newWorld(t)
	w.tests.RefuseDrafts()
	w.github.Inject(standin.Fault{Match: "POST " + standin.APIPath + "/repos/acme/tests/pulls", Times: 1, Status: http.StatusForbidden,
		Message: "GitHub Actions is not permitted to create or approve pull requests."})
	s := w.prepare().mend("buy", "purchase")
	_, err := s.tryPublish()
	w.has(err, "Allow GitHub Actions to create")
	s.publish()
	pull := w.tests.Issues()[0]
	w.equal("the PR", []any{pull.Draft, pull.Title}, "[false [Draft] Mend locators for acme/shop#1]")
}

func TestTokensThatDoNotWorkNameTheRemedy(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		token standin.Token
		kind  error
		want  string
	}{
		{standin.Token{Login: "github-actions[bot]", Repos: []string{"acme/tests"}}, fault.ErrInput, "reaches no other repository"},
		{standin.Token{Login: "x", Permissions: map[string]string{"contents": "write"}}, fault.ErrEnvironment, "the permission pull_requests=read"},
		{standin.Token{Login: "x", Permissions: map[string]string{"contents": "read", "pull_requests": "write"}}, fault.ErrEnvironment, "contents=write"},
		{standin.Token{Login: "x", Scopes: "read:org"}, fault.ErrEnvironment, "repo scope"},
	} {
		w.useToken(c.token)
		_, err := w.tryPrepare()
		w.has(err, c.want, "!another-token")
		w.equal(c.want, errors.Is(err, c.kind), true)
	}
	w.env["GH_TOKEN"] = "expired"
	_, err := w.tryPrepare()
	w.has(err, "401", "Renew the token from GH_TOKEN")

	w.useToken(standin.Token{Login: "x", Permissions: map[string]string{"contents": "write", "pull_requests": "read"}})
	_, err = w.prepare().regress(store.Proposal{}).tryPublish()
	w.has(err, "could not comment on acme/shop#1", "pull_requests=write")
}

func TestAnAppKeyDoesTheWholeJob(t *testing.T) {
	w := newWorld(t)
	key := must(rsa.GenerateKey(rand.Reader, 1024))
	text := string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	app := standin.App{ID: 7, Key: &key.PublicKey, Installation: standin.Token{Login: "darn[bot]", Permissions: map[string]string{"contents": "write", "pull_requests": "write"}}}
	w.github.SetApp(app)
	w.env["DARN_APP_ID"] = "7"
	for _, form := range []string{strings.ReplaceAll(text, "\n", `\n`), w.file("key.pem", text)} {
		w.env["DARN_APP_PRIVATE_KEY"] = form
		w.prepare().mend("buy", "purchase").publish()
		w.has(w.comment(), "Already repaired")
	}
	w.equal("authors", w.tests.Issues()[0].Author+w.shop.Issues()[0].Comments[0].Author, "darn[bot]darn[bot]")

	_, found, err := prstate.CheckAccess(t.Context(), w.options.Config, w.hub())
	w.check(err)
	for _, access := range found {
		w.equal(fmt.Sprint(access.Repo, " lacks ", access.Need), access.Err != nil, access.Optional)
	}

	app.Installation.Repos = []string{"acme/tests"}
	w.github.SetApp(app)
	_, err = w.tryPrepare()
	w.has(err, "not installed on acme/shop")
	w.env["DARN_APP_ID"] = "8"
	_, err = w.tryPrepare()
	w.has(err, "does not accept the App's key")
	w.env["DARN_APP_PRIVATE_KEY"] = "not a key"
	_, err = w.tryPrepare()
	w.has(err, "PEM")
}

func TestCheckAccessWithATokenWritesNothing(t *testing.T) {
	w := newWorld(t)
	w.useToken(standin.Token{Login: "x", Permissions: map[string]string{"contents": "write", "pull_requests": "write", "issues": "write", "actions": "read", "statuses": "read"}})
	source, found, err := prstate.CheckAccess(t.Context(), w.options.Config, w.hub())
	w.check(err)
	w.equal("the PR permission is certain", found[1].Certain, false)
	found = slices.DeleteFunc(found, func(a prstate.Access) bool { return a.Err == nil })
	w.equal("source, lacks and writes", []any{source, len(found), w.github.Writes()}, "[GH_TOKEN 1 []]")
	w.has(found[0].Err, "deployments=read")
}

func TestADiffTooLargeForOneCallIsPutTogether(t *testing.T) {
	w := newWorld(t)
	files := map[string]string{"logo.png": "\x00\x01"}
	for i := range 320 {
		files[fmt.Sprintf("src/%03d.js", i)] = fmt.Sprintln("line", i)
	}
	must(w.shop.Commit("redesign", "Add much", files))
	w.has(string(must(w.client().Diff(t.Context(), shopPull))), "diff --git a/cart.html b/cart.html\n--- a/cart.html\n+++ b/cart.html\n@@ -1 +1 @@\n-<button",
		"--- /dev/null\n+++ b/src/319.js\n@@ -0,0 +1 @@\n+line 319\n", "!logo.png")
}

func TestFailingPullsPublicKeysAndIssues(t *testing.T) {
	w := newWorld(t)
	green := must(w.shop.Commit("green", "Fine", map[string]string{"a": ""}))
	must(w.shop.Open(standin.Issue{Title: "Green", Branch: "green"}))
	w.shop.AddRun(standin.Run{SHA: green, Failed: true})
	w.shop.AddRun(standin.Run{SHA: green})
	w.shop.AddRun(standin.Run{SHA: w.head, Failed: true})
	w.withDrone().AddBuild(standin.Build{Repo: w.shop, SHA: w.head, Status: "failure"})
	pulls := must(prstate.FailingPulls(t.Context(), w.options.Config, w.hub()))
	w.equal("pulls", []any{len(pulls), pulls[0].Ref, pulls[0].Checks}, "[1 acme/shop#1 [continuous-integration/drone/pr workflow 0]]")

	w.github.AddKeys("ada", "ssh-ed25519 AAAA", "ssh-rsa BBBB")
	w.equal("keys", must(hub.PublicKeys(t.Context(), w.hub(), "ada")), "[ssh-ed25519 AAAA ssh-rsa BBBB]")
	for _, login := range []string{"nobody", "../user"} {
		_, err := hub.PublicKeys(t.Context(), w.hub(), login)
		w.equal(login, errors.Is(err, fault.ErrInput), true)
	}

	for i, key := range []string{"bug a", "bug a", "bug b"} {
		issue, created, err := w.client().UpsertIssue(t.Context(), shopPull.Repo, hub.Issue{Key: key, Title: strings.Repeat("long ", 100), Body: fmt.Sprint("text ", i)})
		w.check(err)
		w.equal(key, []any{issue.GetNumber(), created}, []any{3 + i/2, i != 1})
	}
	w.has(w.shop.Issues()[2].Body, "text 1")
}
