package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"mime"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/darn-dev/darn/internal/plain"
)

// junitSuite is <testsuites> or <testsuite>.
type junitSuite struct {
	Name      string       `xml:"name,attr"`
	File      string       `xml:"file,attr"`
	Hostname  string       `xml:"hostname,attr"`
	Timestamp string       `xml:"timestamp,attr"`
	Suites    []junitSuite `xml:"testsuite"`
	Cases     []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name       string `xml:"name,attr"`
	Classname  string `xml:"classname,attr"`
	File       string `xml:"file,attr"`
	Time       string `xml:"time,attr"`
	Output     string `xml:"system-out"`
	Properties []struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	} `xml:"properties>property"`
	Outcomes []struct {
		XMLName xml.Name
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
		Stack   string `xml:"stackTrace"`
	} `xml:",any"`
}

var (
	scriptFile      = regexp.MustCompile(`\.([cm]?[jt]sx?|feature)$`)
	junitAttachment = regexp.MustCompile(`\[\[ATTACHMENT\|(.+?)\]\]`)
)

// junitWalk carries what a suite leaves to the following ones: Mocha names a spec only on its "Root Suite".
type junitWalk struct {
	part      *Report
	mochaFile string
	mocha     bool
	unitTests bool // Jest and Vitest name their suites as Playwright does
}

func parseJUnit(text []byte) (*Report, error) {
	if bytes.IndexByte(text, '\x1b') >= 0 {
		text = []byte(plain.Text(string(text))) // some reporters leave colour codes in, which XML forbids
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, nil // readText has decoded it
		}
		return charset.NewReaderLabel(label, input)
	}
	walk := junitWalk{part: newPart("JUnit")}
	// Reports joined with cat follow one another.
	for more := true; more; more = bytes.Contains(text[min(int(decoder.InputOffset()), len(text)):], []byte("<testsuite")) {
		var root junitSuite
		if err := decoder.Decode(&root); err != nil {
			return nil, err
		}
		walk.mocha, walk.unitTests = root.Name == "Mocha Tests", root.Name == "vitest tests" || root.Name == "jest tests"
		if err := walk.add(&root, 0); err != nil {
			return nil, err
		}
	}
	// Playwright marks the skips that were meant. With no failure to block the others, this is a version that marks none.
	if tests := walk.part.Tests; walk.part.Counts().Failed > 0 {
		for i := range tests {
			if t := &tests[i]; t.Framework == Playwright && t.Status == Skipped && !t.annotated("skip", "fixme") {
				t.Status = DidNotRun
			}
		}
	}
	return walk.part, nil
}

func (w *junitWalk) add(suite *junitSuite, depth int) error {
	if depth > maxSuiteDepth {
		return errTooDeep
	}
	if suite.Name == "Root Suite" || w.mocha && suite.File != "" {
		w.mocha, w.mochaFile = true, suite.File
	}
	w.part.startedBy(timeOf(strings.TrimSuffix(suite.Timestamp, "Z") + "Z"))
	for i := range suite.Cases {
		written := &suite.Cases[i]
		test := written.result()
		switch {
		case w.mocha:
			test.Framework = Cypress
			test.TestRef = named(cmp.Or(written.File, w.mochaFile), 0, "", mochaTitles(written.Name, written.Classname))
		case !w.unitTests && scriptFile.MatchString(suite.Name):
			written.nameAsPlaywright(suite, &test)
		default:
			test.Framework = Other
			test.TestRef = named(cmp.Or(written.File, suite.File, written.Classname, suite.Name), 0, "", []string{written.Name})
		}
		w.part.Tests = append(w.part.Tests, test)
	}
	for i := range suite.Suites {
		if err := w.add(&suite.Suites[i], depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (c *junitCase) result() Test {
	seconds, _ := strconv.ParseFloat(c.Time, 64) // a missing time is 0
	test := Test{Status: Passed, Attempts: 1, Duration: milliseconds(seconds * 1000)}
	for _, property := range c.Properties {
		test.Annotations = append(test.Annotations, Annotation{Type: property.Name, Description: property.Value})
	}
	for _, outcome := range c.Outcomes {
		switch outcome.XMLName.Local {
		case "failure", "error":
			test.Status = Failed
			test.Error = cmp.Or(cleanError(outcome.Text), cleanError(outcome.Message))
		case "flakyFailure", "flakyError":
			test.Attempts++
			if test.Status == Passed {
				test.Status = Flaky
				test.Error = cmp.Or(cleanError(outcome.Stack), cleanError(outcome.Message))
			}
		case "rerunFailure", "rerunError":
			test.Attempts++
		case "skipped":
			if test.Status == Passed {
				test.Status, test.Attempts = Skipped, 0
			}
		}
	}
	if test.wentWrong() {
		for _, match := range junitAttachment.FindAllStringSubmatch(c.Output, 100) {
			test.Attachments = append(test.Attachments, attachmentAt(match[1]))
		}
	}
	return test
}

func attachmentAt(file string) Attachment {
	return Attachment{Name: path.Base(slashed(file)), ContentType: mime.TypeByExtension(path.Ext(file)), Path: file}
}

func (c *junitCase) nameAsPlaywright(suite *junitSuite, test *Test) {
	project := suite.Hostname
	titles := strings.Split(strings.TrimPrefix(c.Name, "["+project+"] "), separator)
	if old, ok := parseHeading(c.Classname); ok { // early versions put the whole heading here
		project, titles = old.project, strings.Split(old.titles, separator)
	}
	test.Framework, test.TestRef = Playwright, named(suite.Name, 0, project, titles)

	// The failure is the console's block: a heading with the line, then every attempt, indented.
	first, rest, _ := strings.Cut(test.Error, "\n")
	if heading, ok := parseHeading(trimRule(first)); ok {
		test.Line, test.Project = heading.line, cmp.Or(project, heading.project)
		test.noteHelper(heading.file)
		attachments := test.Attachments
		test.readBlock(strings.Split(rest, "\n"))
		test.Attachments = slices.Concat(attachments, test.Attachments)
	}
}

// mochaTitles splits the full title, which is joined by spaces, before the bare one. Either may come first.
func mochaTitles(full, bare string) []string {
	if strings.HasSuffix(bare, " "+full) {
		full, bare = bare, full
	}
	if describes, ok := strings.CutSuffix(full, " "+bare); ok {
		return titlePath([]string{describes}, bare)
	}
	return []string{full}
}
