package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/darn-dev/darn/triage/store"
)

func (s *stage) applyReference(ctx context.Context) error {
	_, err := s.git(ctx, "apply", filepath.Join(s.dir, "reference.patch"))
	return err
}

// answers are the reference patch, cut into the smallest edits of whole lines.
func (s *stage) answers(ctx context.Context) ([]store.Edit, error) {
	if err := errors.Join(s.reset(ctx), s.applyReference(ctx)); err != nil {
		return nil, err
	}
	files, err := s.gitFiles(ctx, "diff", "HEAD", "--name-only")
	if err != nil {
		return nil, err
	}
	var edits []store.Edit
	for _, file := range files {
		before, beforeErr := s.original(file)
		after, afterErr := os.ReadFile(filepath.Join(s.suite, file))
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, err
		}
		edits = append(edits, lineEdits(file, before, string(after))...)
	}
	return edits, s.reset(ctx)
}

func (s *stage) original(file string) (string, error) {
	text, err := os.ReadFile(filepath.Join(s.dir, "suite", file))
	return string(text), err
}

func lineEdits(file, before, after string) []store.Edit {
	var runs []udiff.Edit
	for _, edit := range udiff.Lines(before, after) {
		if last := len(runs) - 1; last >= 0 && runs[last].End == edit.Start {
			runs[last].End, runs[last].New = edit.End, runs[last].New+edit.New
		} else {
			runs = append(runs, edit)
		}
	}
	var edits []store.Edit
	for _, run := range runs {
		olds, news := slices.Collect(strings.Lines(before[run.Start:run.End])), slices.Collect(strings.Lines(run.New))
		if len(olds) != len(news) {
			olds, news = []string{before[run.Start:run.End]}, []string{run.New}
		}
		start := run.Start
		for i, old := range olds {
			line := 1 + strings.Count(before[:start], "\n")
			edits = append(edits, store.Edit{File: file, Line: line, Start: start, End: start + len(old), Old: old, New: news[i]})
			start += len(old)
		}
	}
	return edits
}

// errStaleEdit is an edit that does not fit the suite as the case has it.
var errStaleEdit = errors.New("an edit does not fit the file")

// rewrite makes the suite the case's own with just these edits.
func (s *stage) rewrite(ctx context.Context, edits []store.Edit) error {
	if err := s.reset(ctx); err != nil {
		return err
	}
	byFile := map[string][]udiff.Edit{}
	texts := map[string]string{}
	for _, edit := range edits {
		text, err := s.original(edit.File)
		if err != nil || !filepath.IsLocal(edit.File) || edit.Start < 0 || edit.Start > len(text) || !strings.HasPrefix(text[edit.Start:], edit.Old) {
			return errStaleEdit
		}
		texts[edit.File] = text
		byFile[edit.File] = append(byFile[edit.File], udiff.Edit{Start: edit.Start, End: edit.End, New: edit.New})
	}
	for file, changes := range byFile {
		text, err := udiff.Apply(texts[file], changes)
		if err != nil {
			return errors.Join(errStaleEdit, err)
		}
		if err := writeFile(filepath.Join(s.suite, file), text); err != nil {
			return err
		}
	}
	return nil
}
