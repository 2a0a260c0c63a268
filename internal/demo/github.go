package demo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/darn-dev/darn/internal/standin"
)

// SuiteRepo is the suite's repository on the GitHub stand-in.
const SuiteRepo = "thimble/smoke-tests"

// failedCheck is the end of the log of the redesign's smoke check, from which darn learns which tests to look at.
const failedCheck = `Running 7 tests using 1 worker

  6 failed
    tests/cart.spec.ts:8:5 › counts what is in the cart @smoke
    tests/cart.spec.ts:12:5 › adds up the total @smoke
    tests/cart.spec.ts:18:5 › removes a product @smoke
    tests/catalog.spec.ts:9:5 › finds a product by name @smoke
    tests/catalog.spec.ts:14:5 › subscribes to the newsletter @smoke
    tests/checkout.spec.ts:3:5 › places an order @smoke
  1 passed (24.0s)
`

// Hosted is the demo on a GitHub stand-in: the redesign as a deployed pull request whose check has failed,
// and the suite's repository as the origin of Demo.Dir.
type Hosted struct {
	*standin.GitHub
	Frontend, Suite *standin.Repo
	Pull            string // as owner/repo#1
}

// Host starts a GitHub stand-in that keeps its repositories in dir. Close it after use.
func (d *Demo) Host(ctx context.Context, dir string) (*Hosted, error) {
	h := &Hosted{GitHub: standin.NewGitHub(dir)}
	if err := errors.Join(h.openRedesign(d), h.pushSuite(ctx, d)); err != nil {
		h.Close()
		return nil, fmt.Errorf("setting up the demo's repositories: %w", err)
	}
	return h, nil
}

func (h *Hosted) openRedesign(d *Demo) (err error) {
	const branch = "redesign"
	if h.Frontend, err = h.AddRepo(Frontend); err != nil {
		return err
	}
	if _, err := h.Frontend.Commit(standin.DefaultBranch, "Open the shop", Old.sources()); err != nil {
		return err
	}
	head, err := h.Frontend.Commit(branch, "Redesign the shop", New.sources())
	if err != nil {
		return err
	}
	pull, err := h.Frontend.Open(standin.Issue{Title: "Redesign the shop", Branch: branch, Labels: []string{Label}})
	h.Pull = fmt.Sprintf("%s#%d", Frontend, pull.Number)
	h.Frontend.AddDeployment(standin.Deployment{Environment: Environment, SHA: head, Ref: branch, State: "success", URL: d.NewURL})
	h.Frontend.AddRun(standin.Run{Workflow: 1, SHA: head, Branch: branch, Failed: true, Log: failedCheck})
	return err
}

func (h *Hosted) pushSuite(ctx context.Context, d *Demo) (err error) {
	if h.Suite, err = h.AddRepo(SuiteRepo); err != nil {
		return err
	}
	return d.git(ctx, []string{"push", "--quiet", h.Suite.Dir, standin.DefaultBranch}, []string{"remote", "add", "origin", h.Suite.URL()})
}

// sources returns the files that a version adds or changes, by their paths in the frontend's repository.
func (v Version) sources() map[string]string {
	files := map[string]string{}
	entries, _ := fs.ReadDir(embedded, "shop/"+string(v))
	for _, entry := range entries {
		text, _ := embedded.ReadFile(v.file(entry.Name()))
		files["src/"+entry.Name()] = string(text)
	}
	return files
}
