// Package packed stores a value as one inert word, so that a commit or an issue can carry what a later run,
// on another machine, has to know.
package packed

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"
)

const maxUnpacked = 32 << 20

// Encode returns value as compressed JSON in base 64.
func Encode(value any) (string, error) {
	var compressed bytes.Buffer
	writer := zlib.NewWriter(&compressed)
	if err := json.NewEncoder(writer).Encode(value); err != nil {
		return "", err
	}
	err := writer.Close()
	return base64.StdEncoding.EncodeToString(compressed.Bytes()), err
}

// Decode undoes Encode.
func Decode(word string, value any) error {
	reader, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(word)))
	if err != nil {
		return err
	}
	return json.NewDecoder(io.LimitReader(reader, maxUnpacked)).Decode(value)
}
