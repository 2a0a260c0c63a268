package report

import (
	"errors"

	"github.com/darn-dev/darn/internal/fault"
)

// MaxFileBytes limits one report file. It is the longest string that Node, and so a reporter, can write.
const MaxFileBytes = 512 << 20

const (
	maxUnpackedBytes = 4 << 30 // all zips of one Read together
	maxEntries       = 200_000 // files in one folder or zip
	maxZipDepth      = 3       // a blob in an artifact in a download of all artifacts
	maxSuiteDepth    = 100

	// Past these, detail is dropped and the report is still read.
	maxErrorBytes      = 16 << 10
	maxAttachmentBytes = 8 << 20
	maxEvidenceBytes   = 128 << 20
)

var errTooDeep = errors.New("its suites are nested more than 100 deep")

func tooLarge(name string) error {
	return fault.Input("%s is larger than the limit of %d MiB for one report\nShard the run, or pass a JUnit report", name, MaxFileBytes>>20)
}

func tooManyFiles(name string) error {
	return fault.Input("%s holds more than the limit of %d files\nPass the report itself", name, maxEntries)
}
