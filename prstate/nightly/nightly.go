// Package nightly keeps the one issue that says what fails in the nightly run, and reads the failures back from it.
package nightly

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/prstate/packed"
	"github.com/darn-dev/darn/prstate/specs"
	"github.com/darn-dev/darn/prstate/texts"
	"github.com/darn-dev/darn/triage/report"
)

// Label is on the issue for people's sake. No workflow starts on it.
const Label = "auto-heal"

const (
	issueKey   = "nightly"
	maxTable   = 30000
	maxRecord  = 30000
	maxHistory = 50
)

// record is the hidden part of the issue.
type record struct {
	Set   string       `json:"set"`
	Specs []specs.Spec `json:"specs"`
	Seen  []sighting   `json:"seen"`
}

// sighting is the workflow run that first saw a set of failures.
type sighting struct{ Set, Run, Attempt string }

var recordLine = regexp.MustCompile(`(?m)^<!-- darn:failures (\S+) -->`)

func recordOf(body string) (found record, ok bool) {
	match := recordLine.FindStringSubmatch(body)
	return found, match != nil && packed.Decode(match[1], &found) == nil
}

// Result says what became of the issue.
type Result struct {
	Issue   int  // the open issue, or 0
	Heal    bool // this set of failures is new
	Said    string
	Summary string // Markdown
}

// Update opens or updates the issue for a red run, and closes it after a green one.
func Update(ctx context.Context, client *hub.Client, repo hub.Repo, run *report.Report, getenv func(string) string) (Result, error) {
	if err := Check(run); err != nil {
		return Result{}, err
	}
	link := ""
	if id, err := strconv.ParseUint(getenv("GITHUB_RUN_ID"), 10, 64); err == nil {
		link = fmt.Sprintf("%s%s/actions/runs/%d", client.Host.Web, repo, id)
	}
	result := Result{Summary: texts.Writer{Redactor: secret.NewRedactor()}.Nightly(run, link, maxTable)}
	issue, err := client.FindIssue(ctx, repo, issueKey)
	switch {
	case err != nil:
		return result, err
	case run.Counts().Failed == 0 && issue == nil:
		result.Said = "The suite is green."
		return result, nil
	case run.Counts().Failed == 0:
		result.Said = "The suite is green again. Closed " + issue.GetHTMLURL()
		return result, closeIssue(ctx, client, hub.Ref{Repo: repo, Number: issue.GetNumber()}, result.Summary)
	}
	earlier, _ := recordOf(issue.GetBody())
	current := record{Set: fingerprint(run)}
	current.Seen, result.Heal = sight(earlier.Seen, sighting{current.Set, getenv("GITHUB_RUN_ID"), getenv("GITHUB_RUN_ATTEMPT")})
	word, err := current.pack(specs.FromReport(run))
	if err != nil {
		return result, err
	}
	issue, err = client.SaveIssue(ctx, repo, issue, hub.Issue{
		Key: issueKey, Title: "The nightly run has " + plain.Count(run.Counts().Failed, "failing test"), Labels: []string{Label},
		Body: hub.Marker("failures "+word) + "\n\n" + result.Summary + "\ndarn looks at each new set of failures once, and closes this issue when the suite is green.\n",
	})
	result.Issue, result.Said = issue.GetNumber(), "The same failures as before: "+issue.GetHTMLURL()
	if result.Heal {
		result.Said = "New failures: " + issue.GetHTMLURL()
	}
	return result, err
}

// Check refuses a run that looks green only because part of it is missing.
func Check(run *report.Report) error {
	if err := run.Check(); err != nil || run.Counts().Failed > 0 {
		return err
	}
	shards, total := map[string]bool{}, 0
	for _, source := range run.Sources {
		if index, of, ok := strings.Cut(source.Shard, "/"); ok {
			shards[index] = true
			total, _ = strconv.Atoi(of)
		}
	}
	if len(shards) < total {
		return fault.Input("only %d of %d shards sent a report, so the run cannot be called green\nSee why the others did not finish", len(shards), total)
	}
	if blocked := run.Counts().DidNotRun; blocked > 0 {
		return fault.Input("%s did not run, so the run cannot be called green\nSee the test runner's output", plain.Count(blocked, "test"))
	}
	return nil
}

func (r record) pack(list []specs.Spec) (word string, err error) {
	encode := func(list []specs.Spec) (int, error) {
		r.Specs = list
		word, err = packed.Encode(r)
		return len(word), err
	}
	if list, err = specs.Fit(list, maxRecord, encode); err == nil {
		_, err = encode(list)
	}
	return word, err
}

// sight adds a set to those seen, and reports whether it is new. It still is when the run that first saw it is
// retried, as that run may have stopped before its healer started.
func sight(seen []sighting, now sighting) ([]sighting, bool) {
	if i := slices.IndexFunc(seen, func(s sighting) bool { return s.Set == now.Set }); i >= 0 {
		return seen, seen[i].Run == now.Run && seen[i].Attempt != now.Attempt
	}
	return append(seen[max(0, len(seen)-maxHistory):], now), true
}

var digits = regexp.MustCompile(`\d+`)

// fingerprint names a set of failures by its tests and the locators that they stop at, without lines or generated numbers.
func fingerprint(run *report.Report) string {
	var failures []string
	for _, test := range run.Failures() {
		if test.Status == report.Failed {
			failures = append(failures, texts.TestName(test.TestRef)+"\x00"+digits.ReplaceAllString(report.ParseError(test.Error).Locator, ""))
		}
	}
	slices.Sort(failures)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(failures, "\n"))))
}

func closeIssue(ctx context.Context, client *hub.Client, issue hub.Ref, summary string) error {
	if _, err := client.UpsertComment(ctx, issue, "green", "The suite is green again. "+summary); err != nil {
		return err
	}
	_, _, err := client.Issues.Edit(ctx, issue.Owner, issue.Name, issue.Number, &github.IssueRequest{State: new("closed"), StateReason: new("completed")})
	return client.Explain(err, "close %s", issue)
}

// Failures is what an issue asks to be healed.
type Failures struct {
	Title string
	Set   string       // changes with the failures
	Specs []specs.Spec // none means the suite
}

// Read takes the failures from darn's own issue, or the spec files that someone with write access names in theirs.
func Read(ctx context.Context, client *hub.Client, ref hub.Ref) (Failures, error) {
	issue, _, err := client.Issues.Get(ctx, ref.Owner, ref.Name, ref.Number)
	if err != nil {
		return Failures{}, client.Explain(err, "read %s", ref)
	}
	if issue.IsPullRequest() || issue.GetState() != "open" {
		return Failures{}, fault.Input("%s is not an open issue\nPass the number of one, or reopen it", ref)
	}
	trusted, err := client.Ours(ctx, ref.Repo, issueKey, issue.GetBody(), issue.User)
	if err == nil && !trusted {
		trusted, err = client.CanWrite(ctx, ref.Repo, issue.GetUser().GetLogin())
	}
	if err != nil {
		return Failures{}, err
	} else if !trusted {
		return Failures{}, fault.Input("%s is by %s, who has no write access to %s, so darn will not act on it\nOpen an issue of your own, or pass --spec",
			ref, issue.GetUser().GetLogin(), ref.Repo)
	}
	if found, ok := recordOf(issue.GetBody()); ok {
		return Failures{issue.GetTitle(), found.Set, found.Specs}, nil
	}
	return Failures{Title: issue.GetTitle(), Specs: specs.Mentioned(issue.GetTitle() + "\n" + issue.GetBody())}, nil
}
