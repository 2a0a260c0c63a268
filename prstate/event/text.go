package event

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/darn-dev/darn/internal/fault"
)

// ReadText reads a file that a person may have saved with a byte order mark, as UTF-16 or with CRLF.
func ReadText(path, what string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Input("cannot read %s: %w\nCheck the path", what, err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), limit+1))
	if err != nil {
		return nil, fault.Input("cannot read %s: %w\nCheck the path", what, err)
	}
	if int64(len(text)) > limit {
		return nil, fault.Input("%s in %s is larger than the limit of %d MB\nPass a smaller file", what, path, limit>>20)
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), nil
}
