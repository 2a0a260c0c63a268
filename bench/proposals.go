package main

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/darn-dev/darn/triage/store"
)

// countRightFirstProposals counts the rot tests at whose first break darn's first candidate is right. Getting past the
// step would be too easy, as a click on any button does. So the reference patch mends every other line, and the test
// has to go green. A test with no candidate counts as wrong.
func (s *stage) countRightFirstProposals(ctx context.Context, result scored) (right int, err error) {
	answers, err := s.answers(ctx)
	if err != nil {
		return 0, err
	}
	blocked := map[string][]labelledTest{} // by the id of their first proposal
	for _, test := range where(s.tests, isRot) {
		switch ids := result.healing.claims[test.Title].Proposals; {
		case result.green[test.Title]:
			right++
		case len(ids) > 0:
			blocked[ids[0]] = append(blocked[ids[0]], test)
		default:
			s.noteWrongProposal(test, "none")
		}
	}
	for _, id := range slices.Sorted(maps.Keys(blocked)) {
		candidate := result.healing.summary.firstCandidate(id)
		run, err := s.tryCandidate(ctx, candidate, answers, blocked[id])
		if err != nil {
			return 0, err
		}
		for _, test := range blocked[id] {
			if run.tests[test.Title].green {
				right++
			} else {
				s.noteWrongProposal(test, candidate.Locator)
			}
		}
	}
	return right, nil
}

func (s *stage) noteWrongProposal(test labelledTest, proposed string) {
	if s.verbose > 0 {
		s.printf("  wrong first proposal [%s] %s: %s", test.Kind, test.Title, proposed)
	}
}

func (s *summary) firstCandidate(id string) store.Candidate {
	for _, proposal := range s.Proposals {
		if proposal.ID == id && len(proposal.Candidates) > 0 {
			return proposal.Candidates[0]
		}
	}
	return store.Candidate{Locator: "none"}
}

// tryCandidate returns an empty run for a candidate that cannot be applied.
func (s *stage) tryCandidate(ctx context.Context, candidate store.Candidate, answers []store.Edit, tests []labelledTest) (plainRun, error) {
	if len(candidate.Edits) == 0 {
		return plainRun{}, nil
	}
	if err := s.rewrite(ctx, overlay(answers, candidate.Edits)); errors.Is(err, errStaleEdit) {
		s.printf("  cannot apply %s: %v", candidate.Locator, err)
		return plainRun{}, nil
	} else if err != nil {
		return plainRun{}, err
	}
	return s.run(ctx, s.newURL, shortTimeouts, tests)
}

// overlay is the proposed edits, and the answers for the lines that they leave alone.
func overlay(answers, proposed []store.Edit) []store.Edit {
	kept := slices.DeleteFunc(slices.Clone(answers), func(answer store.Edit) bool {
		return slices.ContainsFunc(proposed, func(edit store.Edit) bool {
			return edit.File == answer.File && edit.Start < answer.End && answer.Start < max(edit.End, edit.Start+1)
		})
	})
	return append(kept, proposed...)
}
