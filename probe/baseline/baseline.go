package baseline

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"sync"

	"github.com/darn-dev/darn/probe/page"
)

// Baseline holds the trails of green tests, and the pages that they saw. It is safe for concurrent use.
type Baseline struct {
	mu     sync.Mutex
	trails map[string]*Trail
	pages  map[string][]byte // deflated JSON, as a large suite's pages would not fit in memory otherwise
	packer *flate.Writer
}

// New returns an empty baseline.
func New() *Baseline {
	packer, _ := flate.NewWriter(nil, flate.BestSpeed)
	return &Baseline{trails: map[string]*Trail{}, pages: map[string][]byte{}, packer: packer}
}

// Trail returns a test's trail by its key, or nil.
func (b *Baseline) Trail(test string) *Trail {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.trails[test]
}

// Trails returns every trail by its test's key: project, file and titles, joined by " › ".
func (b *Baseline) Trails() map[string]*Trail {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.trails)
}

// AddTrail keeps the trail of a green test.
func (b *Baseline) AddTrail(test string, trail *Trail) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.trails[test] = trail
}

// AddPage keeps a snapshot, once however many steps saw it, and returns its key.
func (b *Baseline) AddPage(snapshot *page.Snapshot) string {
	kept := *snapshot
	kept.URL = Place(kept.URL)
	text, _ := json.Marshal(kept)
	key := fmt.Sprintf("%x", sha256.Sum256(text))[:20]
	b.store(key, text)
	return key
}

func (b *Baseline) store(key string, text []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pages[key] != nil {
		return
	}
	var packed bytes.Buffer
	b.packer.Reset(&packed)
	_, _ = b.packer.Write(text) // a buffer takes any write
	_ = b.packer.Close()
	b.pages[key] = packed.Bytes()
}

// Page returns a copy of a snapshot by its key.
func (b *Baseline) Page(key string) (*page.Snapshot, error) {
	b.mu.Lock()
	packed := b.pages[key]
	b.mu.Unlock()
	text, err := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
	if err != nil {
		return nil, fmt.Errorf("the baseline lacks the page %q: %w", key, err)
	}
	return page.Parse(text)
}
