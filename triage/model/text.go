package model

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// conventionsBytes leaves room for a question and its answer in the 4,096 tokens of a small local model.
const conventionsBytes = 3000

// Fence marks text as data. The marker holds a hash of the text, so the text cannot hold the marker that ends it.
func Fence(label, text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("<<<%s %x\n%s\n%[2]x>>>", label, sum[:8], text)
}

// readConventions reads the start of the conventions file. Only the default one may be missing.
func readConventions(cfg config.Config) (string, error) {
	path := cmp.Or(cfg.Model.Conventions, "AGENTS.md")
	if !filepath.IsAbs(path) {
		path = filepath.Join(cfg.Root, path)
	}
	text, err := readStart(path)
	if errors.Is(err, fs.ErrNotExist) && cfg.Model.Conventions == "" {
		return "", nil
	}
	if err != nil {
		return "", fault.Input("cannot read the conventions file: %w\nCorrect model.conventions in darn.yaml, or pass --no-model", err)
	}
	return strings.TrimSpace(plain.Text(text)), nil
}

func readStart(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(plain.Decode(file), 64<<10))
	return string(text), err
}
