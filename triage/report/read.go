package report

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// Options say how to read.
type Options struct {
	// Dir is the suite's folder. Paths are matched to its files, and its Playwright converts blobs. It may be empty.
	Dir string
	// Screenshots loads each failure's screenshot, where it came with the report.
	Screenshots bool
}

// Read reads files, folders and zips, in any mix of formats, as one run. Call Check before trusting the result.
func Read(ctx context.Context, opts Options, paths ...string) (*Report, error) {
	return read(ctx, opts, func(r *reader) error {
		for _, name := range paths {
			if err := r.expectReport(name, func() error { return r.readPath(name) }); err != nil {
				return err
			}
		}
		return nil
	})
}

// ReadBytes is Read for a download: an artifact, a job log, or Drone's log as text or JSON. The name is for messages.
func ReadBytes(ctx context.Context, opts Options, name string, data []byte) (*Report, error) {
	return read(ctx, opts, func(r *reader) error {
		return r.expectReport(name, func() error {
			return r.readFile(place{label: name}, bytes.NewReader(data), int64(len(data)))
		})
	})
}

// reader is the state of one Read.
type reader struct {
	ctx   context.Context
	opts  Options
	suite *Suite
	parts []*Report
	blobs blobs

	unpacked uint64
	evidence int
}

// place is where a file was found.
type place struct {
	label string // for messages
	files fs.FS  // the folder or zip around it, if any
	dir   string // its folder within files
	depth int    // how many zips enclose it
	found bool   // met in a search, and not named by the user
}

func read(ctx context.Context, opts Options, gather func(*reader) error) (*Report, error) {
	r := &reader{ctx: ctx, opts: opts, suite: NewSuite(opts.Dir)}
	defer r.blobs.discard()
	if err := gather(r); err != nil {
		return nil, err
	}
	if err := r.convertBlobs(); err != nil {
		return nil, err
	}
	return Merge(r.parts...), nil
}

func (r *reader) expectReport(name string, read func() error) error {
	before := len(r.parts) + r.blobs.count
	if err := read(); err != nil || len(r.parts)+r.blobs.count > before {
		return err
	}
	return fault.Input("%s holds %w\nPass a Playwright report (--reporter=json, html, blob or junit) or its log, CTRF, or Cypress's JUnit or mochawesome",
		plain.Line(name), ErrNotReport)
}

func (r *reader) readPath(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return fault.Input("cannot read the report: %w\nCheck the path, and that the test run wrote a report", err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return r.search(place{label: name, files: os.DirFS(name)})
	}
	return r.readFile(place{label: name, files: os.DirFS(filepath.Dir(name)), dir: "."}, file, info.Size())
}

var reportExtensions = []string{".json", ".jsonl", ".xml", ".html", ".htm", ".zip", ".log", ".txt", ".out"}

// search reads every report in a folder or zip, and passes over other files.
func (r *reader) search(in place) error {
	seen := 0
	return fs.WalkDir(in.files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return unreadable(in.label, err)
		}
		if seen++; seen > maxEntries {
			return tooManyFiles(in.label)
		}
		if entry.IsDir() {
			if name != "." && holdsNoReports(in.files, name) {
				return fs.SkipDir
			}
			return r.ctx.Err()
		}
		if !slices.Contains(reportExtensions, strings.ToLower(path.Ext(name))) {
			return nil
		}
		at := place{label: path.Join(in.label, plain.Line(name)), files: in.files, dir: path.Dir(name), depth: in.depth, found: true}
		info, err := fs.Stat(in.files, name)
		if err != nil {
			return unreadable(at.label, err)
		}
		if !info.Mode().IsRegular() {
			return nil
		}
		file, err := in.files.Open(name)
		if err != nil {
			return unreadable(at.label, err)
		}
		defer func() { _ = file.Close() }()
		return r.readFile(at, file, info.Size())
	})
}

// holdsNoReports knows the folders of dependencies and of attachments, which may look like reports.
func holdsNoReports(files fs.FS, dir string) bool {
	beside := func(name string) bool {
		_, err := fs.Stat(files, path.Join(path.Dir(dir), name))
		return err == nil
	}
	switch path.Base(dir) {
	case "node_modules", ".git", "__MACOSX":
		return true
	case "data", "trace":
		return beside("index.html")
	case "resources":
		return beside("report.jsonl") || beside("test.trace")
	}
	return false
}

// readFile goes by content, as a download's name says little.
func (r *reader) readFile(at place, file io.Reader, size int64) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(file, 512))
	if err != nil {
		return unreadable(at.label, err)
	}
	whole := io.MultiReader(bytes.NewReader(head), file)
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		if random, ok := file.(io.ReaderAt); ok && size > 0 {
			return r.readZip(at, random, size)
		}
		return r.readStreamedZip(at, whole)
	case size > MaxFileBytes:
		return tooLarge(at.label)
	case bytes.HasPrefix(head, []byte(`{"method":"onBlobReportMetadata"`)):
		return r.blobs.add(at, whole)
	}
	text, err := readText(at.label, whole, size)
	if err != nil {
		return err
	}
	parts, err := r.parse(at, text)
	if errors.Is(err, fault.ErrInput) {
		return err
	} else if err != nil {
		return unreadable(at.label, err)
	}
	for _, part := range parts {
		r.keep(at, part)
	}
	return nil
}

func (r *reader) keep(at place, part *Report) {
	part.Sources[0].Name, part.Sources[0].Tests = at.label, part.Counts().Total()
	for i := range part.Tests {
		part.Tests[i].format = part.format()
	}
	r.suite.place(part.Tests)
	for i := range part.Tests {
		test := &part.Tests[i]
		test.Tags = allTags(test)
		if test.wentWrong() {
			r.loadEvidence(at, test)
		}
	}
	r.parts = append(r.parts, part)
}

// readStreamedZip spools a zip that cannot be read out of order, such as one inside another.
func (r *reader) readStreamedZip(at place, stream io.Reader) error {
	spool, err := os.CreateTemp("", "darn-zip-")
	if err != nil {
		return err
	}
	defer func() { _, _ = spool.Close(), os.Remove(spool.Name()) }()
	size, err := io.Copy(spool, io.LimitReader(stream, maxUnpackedBytes))
	if err != nil {
		return unreadable(at.label, err)
	}
	return r.readZip(at, spool, size)
}

func (r *reader) readZip(at place, file io.ReaderAt, size int64) error {
	if at.depth >= maxZipDepth {
		return fault.Input("%s is nested deeper than the limit of %d zips\nUnpack it, and pass the report", at.label, maxZipDepth)
	}
	archive, err := r.openZip(at.label, file, size)
	if err != nil {
		return err
	}
	return r.search(place{label: at.label, files: archive, depth: at.depth + 1})
}

// openZip checks the sizes that a zip declares before anything is unpacked. archive/zip holds each entry to them.
func (r *reader) openZip(label string, file io.ReaderAt, size int64) (*zip.Reader, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, unreadable(label, err)
	}
	if len(archive.File) > maxEntries {
		return nil, tooManyFiles(label)
	}
	for _, entry := range archive.File {
		if r.unpacked += min(entry.UncompressedSize64, maxUnpackedBytes+1); r.unpacked > maxUnpackedBytes {
			return nil, fault.Input("%s unpacks to more than the limit of %d GiB\nPass the report without its videos and traces",
				label, maxUnpackedBytes>>30)
		}
	}
	return archive, nil
}

func unreadable(label string, cause error) error {
	return fault.Input("cannot read %s: %s\nIt may be cut short or damaged: fetch it again, or run the tests again",
		label, plain.Clip(plain.Line(fmt.Sprint(cause)), 300))
}
