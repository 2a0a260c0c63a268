package plain

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads text that a person may have saved with a byte order mark, or as UTF-16. Other bytes pass as they are,
// since XML may name its own encoding and a setting must not change unseen. Text replaces those that are no UTF-8.
func Decode(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// ReadFile is os.ReadFile through Decode. It refuses text of more than limit bytes, which is a whole number of KiB.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(Decode(file), limit+1))
	switch {
	case int64(len(text)) <= limit:
		return text, err
	case limit < 1<<20:
		return nil, fmt.Errorf("it is larger than the limit of %d KiB", limit>>10)
	}
	return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
}
