package report

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
)

type htmlFile struct {
	FileID   string     `json:"fileId"`
	FileName string     `json:"fileName"`
	Tests    []htmlTest `json:"tests"`
}

type htmlTest struct {
	Title       string       `json:"title"`
	Path        []string     `json:"path"`
	ProjectName string       `json:"projectName"`
	Outcome     string       `json:"outcome"`
	Duration    float64      `json:"duration"`
	Tags        []string     `json:"tags"`
	Annotations []annotation `json:"annotations"`
	Results     []attempt    `json:"results"`
	Location    struct {
		File string `json:"file"`
		Line int    `json:"line"`
	} `json:"location"`
}

// parseHTML reads the zip of JSON files that the page carries as a data URL.
func (r *reader) parseHTML(label string, page []byte) (*Report, error) {
	const marker = "data:application/zip;base64,"
	start := bytes.LastIndex(page, []byte(marker))
	if start < 0 {
		return nil, errors.New("the page has no report data")
	}
	encoded := page[start+len(marker):]
	if end := bytes.IndexAny(encoded, `"'<`); end >= 0 {
		encoded = encoded[:end]
	}
	packed, err := base64.StdEncoding.AppendDecode(nil, bytes.TrimSpace(encoded))
	if err != nil {
		return nil, err
	}
	archive, err := r.openZip(label, bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	var index struct {
		StartTime any         `json:"startTime"`
		Files     []htmlFile  `json:"files"`
		Errors    []errorText `json:"errors"`
	}
	if err := decodeEntry(label, archive, "report.json", &index); err != nil {
		return nil, err
	}

	part := newPart("Playwright HTML")
	part.Started = timeOf(index.StartTime)
	for _, problem := range index.Errors {
		part.addError(string(problem))
	}
	for _, file := range index.Files {
		// Only the file's own entry has errors and steps, and it is large.
		if slices.ContainsFunc(file.Tests, func(t htmlTest) bool { return t.Outcome != "expected" }) {
			if err := decodeEntry(label, archive, file.FileID+".json", &file); err != nil {
				return nil, err
			}
		}
		for _, written := range file.Tests {
			test := Test{
				TestRef: named(file.FileName, written.Location.Line, written.ProjectName, titlePath(written.Path, written.Title)),
				Tags:    written.Tags, Annotations: annotations(written.Annotations),
			}
			test.noteHelper(written.Location.File)
			if err := test.conclude(written.Outcome, test.annotated("skip", "fixme"), written.Results); err != nil {
				return nil, err
			}
			test.Duration = milliseconds(written.Duration)
			part.addPlaywright(test, written.Results)
		}
	}
	return part, nil
}

func decodeEntry(label string, archive *zip.Reader, name string, into any) error {
	entry, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = entry.Close() }()
	if info, err := entry.Stat(); err != nil || info.Size() > MaxFileBytes {
		return tooLarge(label)
	}
	return json.UnmarshalRead(entry, into, lenientJSON)
}
