package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

type jsonReport struct {
	Config struct {
		ConfigFile string `json:"configFile"`
		RootDir    string `json:"rootDir"`
		Shard      *struct {
			Current int `json:"current"`
			Total   int `json:"total"`
		} `json:"shard"`
	} `json:"config"`
	Suites []jsonSuite `json:"suites"`
	Errors []errorText `json:"errors"`
}

type jsonSuite struct {
	Title  string      `json:"title"`
	File   string      `json:"file"`
	Suites []jsonSuite `json:"suites"`
	Specs  []struct {
		Title string   `json:"title"`
		File  string   `json:"file"`
		Line  int      `json:"line"`
		Tags  []string `json:"tags"`
		Tests []struct {
			ProjectName    string       `json:"projectName"`
			Status         string       `json:"status"`
			ExpectedStatus string       `json:"expectedStatus"`
			Annotations    []annotation `json:"annotations"`
			Results        []attempt    `json:"results"`
		} `json:"tests"`
	} `json:"specs"`
}

func (j *jsonReport) convert(started time.Time) (*Report, error) {
	part := newPart("Playwright JSON")
	part.Started = started
	if shard := j.Config.Shard; shard != nil {
		part.Sources[0].Shard = fmt.Sprintf("%d/%d", shard.Current, shard.Total)
	}
	for _, problem := range j.Errors {
		part.addError(string(problem))
	}
	// Files are relative to testDir. Relative to the config, they are what the user types.
	testDir, below := strings.CutPrefix(slashed(j.Config.RootDir), path.Dir(slashed(j.Config.ConfigFile))+"/")
	if !below {
		testDir = ""
	}
	for _, file := range j.Suites {
		if err := file.addTo(part, testDir, slashed(cmp.Or(file.File, file.Title)), nil); err != nil {
			return nil, err
		}
	}
	return part, nil
}

func (s *jsonSuite) addTo(part *Report, testDir, file string, describes []string) error {
	if len(describes) > maxSuiteDepth {
		return errTooDeep
	}
	for _, spec := range s.Specs {
		for _, run := range spec.Tests {
			test := Test{
				TestRef: named(path.Join(testDir, file), spec.Line, run.ProjectName, titlePath(describes, spec.Title)),
				Tags:    spec.Tags, Annotations: annotations(run.Annotations),
			}
			test.noteHelper(spec.File)
			if err := test.conclude(run.Status, run.ExpectedStatus == "skipped", run.Results); err != nil {
				return err
			}
			part.addPlaywright(test, run.Results)
		}
	}
	for _, inner := range s.Suites {
		if err := inner.addTo(part, testDir, file, append(describes, inner.Title)); err != nil {
			return err
		}
	}
	return nil
}

// titlePath leaves out anonymous groups, as Playwright does.
func titlePath(describes []string, title string) []string {
	titles := append(make([]string, 0, len(describes)+1), describes...)
	return append(slices.DeleteFunc(titles, func(s string) bool { return s == "" }), title)
}
