package baseline

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"github.com/darn-dev/darn/internal/fault"
)

const (
	format      = "darn-baseline"
	version     = 1
	maxUnpacked = 2 << 30
	maxPage     = 64 << 20
)

// record is one line of a baseline file: the header, a page or a trail.
type record struct {
	Format   string          `json:"format,omitempty"`
	Version  int             `json:"version,omitempty"`
	Recorded time.Time       `json:"recorded,omitzero"`
	Key      string          `json:"key,omitempty"`
	Page     json.RawMessage `json:"page,omitempty"`
	Trail    *Trail          `json:"trail,omitempty"`
}

// Save writes the baseline as gzipped JSON lines, whole or not at all. Every text passes through redact.
func (b *Baseline) Save(path string, redact func(string) string) error {
	file, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o644))
	if err != nil {
		return fault.Input("cannot write the baseline: %w\nChoose another --output", err)
	}
	defer func() { _ = file.Cleanup() }()
	packer := gzip.NewWriter(file)
	if err := errors.Join(b.write(json.NewEncoder(packer), remembered(redact)), packer.Close()); err != nil {
		return fmt.Errorf("writing the baseline: %w", err)
	}
	return file.CloseAtomicallyReplace()
}

func (b *Baseline) write(encoder *json.Encoder, redact func(string) string) error {
	err := encoder.Encode(record{Format: format, Version: version, Recorded: time.Now().UTC()})
	trails, saved := b.Trails(), map[string]bool{"": true}
	for _, test := range slices.Sorted(maps.Keys(trails)) {
		for _, step := range trails[test].Steps {
			if err != nil || saved[step.Page] {
				continue
			}
			saved[step.Page] = true
			snapshot, missing := b.Page(step.Page)
			if missing != nil {
				return missing
			}
			text, _ := json.Marshal(redactPage(snapshot, redact))
			err = encoder.Encode(record{Key: step.Page, Page: text})
		}
		if err != nil {
			return err
		}
		err = encoder.Encode(record{Key: test, Trail: trails[test].redacted(redact)})
	}
	return err
}

// Load reads a file that Save wrote.
func Load(path string) (*Baseline, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Input("cannot read the baseline: %w\nRecord one with darn record --url URL", err)
	}
	defer func() { _ = file.Close() }()
	b, err := read(file)
	if err != nil {
		return nil, fault.Input("%s is not a baseline that this darn can read: %w\nRecord one with darn record --url URL", path, err)
	}
	return b, nil
}

func read(file io.Reader) (*Baseline, error) {
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(unpacked)
	lines.Buffer(nil, maxPage)
	b, size := New(), 0
	for first := true; lines.Scan(); first = false {
		var r record
		if size += len(lines.Bytes()); size >= maxUnpacked {
			return nil, errors.New("it unpacks to more than 2 GiB")
		}
		if err := json.Unmarshal(lines.Bytes(), &r); err != nil {
			return nil, errors.Join(lines.Err(), err)
		}
		switch {
		case first && r.Format != format:
			return nil, errors.New("it has no baseline header")
		case first && r.Version > version:
			return nil, fmt.Errorf("its format is version %d, from a newer darn", r.Version)
		case r.Trail != nil && (slices.Contains(r.Trail.Steps, nil) || slices.Contains(r.Trail.Requests, nil)):
			return nil, fmt.Errorf("the trail of %q is damaged", r.Key)
		case r.Trail != nil && slices.ContainsFunc(r.Trail.Steps, func(s *Step) bool { return s.Page != "" && b.pages[s.Page] == nil }):
			return nil, fmt.Errorf("it lacks a page that %q saw", r.Key)
		case r.Trail != nil:
			b.AddTrail(r.Key, r.Trail)
		case r.Page != nil:
			b.store(r.Key, r.Page)
		}
	}
	if lines.Err() == nil && len(b.trails) == 0 {
		return nil, errors.New("it holds no test")
	}
	return b, lines.Err()
}
