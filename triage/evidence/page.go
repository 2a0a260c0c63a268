package evidence

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/darn-dev/darn/triage/store"
)

// Run is what the page over a run shows.
type Run struct {
	Title     string
	Started   time.Time
	Outcome   string
	Tests     []Test
	Proposals []store.Proposal
}

// Test is the verdict on one test.
type Test struct {
	store.TestRef
	Verdict, Reason string
	Proposals       []string
}

//go:embed page.html
var layout string

// WritePage writes index.html, which holds its pictures and needs no other file.
func (f *Folder) WritePage(run Run) error {
	page, err := template.New("").Funcs(template.FuncMap{
		"join":    strings.Join,
		"words":   func(name string) string { return strings.ReplaceAll(name, "_", " ") },
		"percent": func(share float64) int { return int(100*share + 0.5) },
		"choice":  func(p store.Proposal) *store.Candidate { return p.Choice() },
		"text": func(path string) string {
			text, _ := os.ReadFile(path)
			return string(text)
		},
		"picture": func(path string) template.URL {
			picture, _ := os.ReadFile(path)
			return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(picture))
		},
	}).Parse(layout)
	var out bytes.Buffer
	if err == nil {
		err = page.Execute(&out, run)
	}
	if err == nil {
		err = os.MkdirAll(f.Dir, 0o700)
	}
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(f.Dir, "index.html"), out.Bytes(), 0o600)
}
