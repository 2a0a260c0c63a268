package triage

import (
	"context"

	"github.com/darn-dev/darn/triage/store"
)

// Intake finds out what to triage. It does its checks before any browser starts.
type Intake interface {
	Prepare(ctx context.Context, progress func(string)) (Job, error)
}

// Job is what a session works on.
type Job struct {
	Title string // such as "owner/fe#123: Redesign checkout"; untrusted text
	Scope string // the key under which decisions are saved and resumed
	Dir   string // the suite's folder, in which darn runs and edits: the user's tree or darn's own worktree

	URL         string
	BaselineURL string
	Baseline    string // a file from darn record
	Diff        []byte // the frontend's unified diff

	// Tests are the failing tests, by path suffix and title or line. A bare file means all its tests; none, the suite.
	Tests []Wanted
	// OnlyListed says that an empty Tests means no test and not the suite: the report was green, or all is handed over.
	OnlyListed bool
	// HandOver holds tests that go to people as they are, such as Cypress failures or a merge conflict's.
	HandOver []Entry
	// Refused reports whether a person has rejected or reverted this edit before.
	Refused func(store.Edit) bool
	// RepairedFiles were changed by earlier commits on the repair branch. A wanted test that passes
	// and uses one of them is already repaired.
	RepairedFiles []string
	// Unrepaired holds their text from before, which narrows that to the tests that reach a change.
	Unrepaired map[string]string
	// BridgeFor names the frontend PR in the marker of a bridged locator.
	BridgeFor string
}

// Wanted is a test that someone saw fail.
type Wanted struct {
	store.TestRef
	Error string // the report's error text, if any: a timeout on a locator saves waiting for it again
}

// Publisher turns a finished session into a commit, a draft PR and a comment.
type Publisher interface {
	// Draft writes the texts, and changes nothing.
	Draft(ctx context.Context, summary Summary) (Publication, error)
	// Publish commits files, which are proved and relative to the job's folder, and posts the texts.
	// After an interruption it can be called again, and repeats nothing.
	Publish(ctx context.Context, summary Summary, files []string, texts Publication) (Links, error)
}

// Publication is the text that publishing posts. A part is empty when there is nothing to post.
type Publication struct {
	Commit  string
	Title   string
	Body    string // Markdown
	Comment string // Markdown
}

// Links lead to what was published.
type Links struct {
	PullRequest string
	Comment     string
}
