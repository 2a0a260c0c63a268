package event

import (
	"bytes"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// ReadText reads a file that a person may have saved with a byte order mark, as UTF-16 or with CRLF.
func ReadText(path, what string, limit int64) ([]byte, error) {
	text, err := plain.ReadFile(path, limit)
	if err != nil {
		return nil, fault.Input("cannot read %s: %w\nCheck the path and the file", what, err)
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), nil
}
