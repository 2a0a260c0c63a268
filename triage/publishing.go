package triage

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/darn-dev/darn/triage/evidence"
	"github.com/darn-dev/darn/triage/store"
)

// editedDraft is text that a person wrote, and the draft that they started from.
type editedDraft struct {
	From  string
	Texts Publication
}

func fingerprint(texts Publication) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, texts)))
}

func (s *Session) freshDraft(ctx context.Context) (Publication, error) {
	if err := s.settle(ctx); err != nil || s.options.Publisher == nil {
		return Publication{}, err
	}
	return s.options.Publisher.Draft(ctx, s.Summary())
}

// Draft waits for the proofs, and returns what publishing would post. A person's saved text stands for as long as the
// results that it describes do.
func (s *Session) Draft(ctx context.Context) (Publication, error) {
	texts, err := s.freshDraft(ctx)
	var edited editedDraft
	saved, _, _ := s.options.Store.Get("draft", s.job.Scope)
	if err == nil && s.options.Attended && json.Unmarshal(saved, &edited) == nil && edited.From == fingerprint(texts) {
		return edited.Texts, nil
	}
	return texts, err
}

// SaveDraft keeps a person's edits to the draft.
func (s *Session) SaveDraft(texts Publication) error {
	fresh, err := s.freshDraft(context.Background())
	if err != nil {
		return err
	}
	text, _ := json.Marshal(editedDraft{fingerprint(fresh), texts})
	return s.options.Store.Put("draft", s.job.Scope, text)
}

// Publish writes the proved edits into the tree and, if there is a publisher, commits and posts them.
func (s *Session) Publish(ctx context.Context, texts Publication) (links Links, err error) {
	defer func() { err = s.tellable(ctx, err) }()
	if err := s.settle(ctx); err != nil {
		return links, err
	}
	s.running.Lock()
	defer s.running.Unlock()
	if err := s.closeDecisions(); err != nil {
		return links, err
	}
	defer s.with(func() { s.publishing = false })
	defer func() { err = errors.Join(err, s.tree.Restore()) }()
	if err := s.tree.Apply(s.plan().edits()); err != nil {
		return links, err
	}
	gates := s.gates()
	gates.Lint = "" // the proof has linted these very edits
	if _, err := s.tree.Check(ctx, gates); err != nil {
		return links, err
	}
	patch, files := s.tree.Patch(), slices.Concat(s.tree.Files(), s.handEdits.files())
	slices.Sort(files)
	if s.options.Publisher != nil {
		links, err = s.options.Publisher.Publish(ctx, s.Summary(), slices.Compact(files), texts)
	}
	if err == nil && !s.options.DryRun {
		err = s.tree.Keep()
	}
	if err == nil && s.options.Publisher != nil {
		err = s.saveHandEdits(handEdits{})
	}
	s.change("", func() {
		if s.links, s.patch = links, patch; err == nil {
			s.phase = Published
		}
	})
	return links, err
}

// closeDecisions makes sure that what is published is what was proved.
func (s *Session) closeDecisions() error {
	s.deciding.Lock()
	defer s.deciding.Unlock()
	_, err := s.open()
	s.with(func() {
		if err == nil && s.due > 0 {
			err = errors.New("a decision has just come in, and is not proved yet\nLook at the draft again, and publish then")
		}
		s.publishing = err == nil
	})
	return err
}

// Patch is the diff of the edits that Publish made or, in a dry run, would have made.
func (s *Session) Patch() (patch string) {
	s.with(func() { patch = s.patch })
	return patch
}

// record saves the run in the store, and its evidence page.
func (s *Session) record() error {
	s.evidence.Wait()
	summary := s.Summary()
	for _, p := range s.State().Proposals {
		s.save(p) // with the secrets that are known by now
	}
	text, _ := json.Marshal(summary)
	err := s.options.Store.SaveRepair(store.Repair{
		ID: s.id, Scope: s.job.Scope, Started: s.started, Outcome: string(summary.Outcome), EvidenceDir: s.evidence.Dir, Summary: text,
	})
	if len(summary.Proposals) == 0 {
		return err
	}
	run := evidence.Run{Title: s.job.Title, Started: s.started, Outcome: string(summary.Outcome), Proposals: summary.Proposals}
	for _, t := range s.State().Tests {
		run.Tests = append(run.Tests, evidence.Test{TestRef: t.TestRef, Verdict: string(t.Stage), Reason: t.Reason, Proposals: t.Proposals})
	}
	return errors.Join(err, s.evidence.WritePage(run))
}
