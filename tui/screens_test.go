package tui

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/themes"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
	"github.com/darn-dev/darn/tui/tuitest"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

// tour is the keys that reach each screen, and a text that shows when it has loaded.
var tour = []struct{ name, keys, ready string }{
	{"rot", "", "Pay now"},
	{"doubtful", "j", "割引コード"},
	{"changed-value", "Gk", "$4,200.00"},
	{"filter", "/クーポン", "1/2"},
	{"help", "?", "accept all proved"},
	{"tests", "2j", "Why: "},
	{"inspect", "ji", "heading Payment"},
	{"publish", "Ap", "割引コード"},
}

func TestGoldenScreens(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		screens := map[string]func(*testing.T) *driver{"picker": func(t *testing.T) *driver {
			return drive(t, colourful, size[0], size[1], func(s *shell) { newPicker(s, samplePulls) }).sees("#124")
		}}
		for _, stop := range tour {
			screens[stop.name] = func(t *testing.T) *driver {
				d := host(t, sampleEngine(), size[0], size[1]).hit(stop.keys)
				return d.until("the screen", func() bool { return !strings.Contains(d.text(), "Waiting for") }).sees(stop.ready)
			}
		}
		for name, reach := range screens {
			name = fmt.Sprintf("%s-%dx%d", name, size[0], size[1])
			t.Run(name, func(t *testing.T) {
				got, path := regexp.MustCompile(`(?m) +$`).ReplaceAllString(reach(t).text(), "")+"\n", filepath.Join("testdata", name+".golden")
				if *update {
					if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
						t.Fatal(err)
					}
				}
				if want, err := os.ReadFile(path); err != nil || got != string(want) {
					t.Errorf("the screen is not %s (%v); -update rewrites it\n%s", path, err, got)
				}
			})
		}
	}
}

// checkFrame wants the exact height, no line too wide, and every box closed in the last column.
func checkFrame(t *testing.T, d *driver) {
	t.Helper()
	lines := strings.Split(d.text(), "\n")
	if d.width >= minWidth && d.height >= minHeight && len(lines) != d.height {
		t.Fatalf("%d lines at %dx%d\n%s", len(lines), d.width, d.height, d.text())
	}
	for _, line := range lines {
		boxed := strings.HasPrefix(line, "│") || strings.HasPrefix(line, "╭") || strings.HasPrefix(line, "╰")
		if width := layout.Width(line); width > d.width || boxed && width != d.width {
			t.Fatalf("a line of %d cells at %dx%d: %q\n%s", width, d.width, d.height, line, d.text())
		}
	}
}

func TestAnyKeysAtAnySizeKeepTheFrame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := append(strings.Split("jjkgGJKhlarbsuAFcinvmpy/?12T字", ""), "enter", "esc", "esc", "esc", "tab", "down")
	shot := screenshotFile(t)
	for range 15 {
		d := host(t, sampleEngine(func(state *triage.State) { state.Proposals[0].Evidence.Screenshot = shot }), 0, 0)
		for range 100 {
			if random.IntN(4) == 0 {
				d.resize(random.IntN(200), random.IntN(60))
			}
			d.hit(keys[random.IntN(len(keys))])
			select {
			case msg := <-d.messages:
				d.update(msg)
			case <-time.After(100 * time.Microsecond):
			}
			checkFrame(t, d)
		}
	}
}

// poison appends control codes to every plain string in a value.
func poison(v reflect.Value, codes string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() || v.Type() == reflect.TypeFor[store.Source]() {
			v.SetString(v.String() + codes)
		}
	case reflect.Pointer:
		poison(v.Elem(), codes)
	case reflect.Slice:
		for i := range v.Len() {
			poison(v.Index(i), codes)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				poison(value, codes)
			}
		}
	}
}

func TestUntrustedTextStaysText(t *testing.T) {
	const codes = "\x1b[2J\x1b]52;c;eA==\a\u009b1m\u202e\r\b\t\n&#27;[2J&#7;"
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		for _, stop := range append(tour, struct{ name, keys, ready string }{keys: "m"}, struct{ name, keys, ready string }{keys: "jjF"}) {
			state, texts := tuitest.Sample()
			poison(reflect.ValueOf(&state), codes)
			poison(reflect.ValueOf(&texts), codes)
			engine := tuitest.NewEngine(state, texts)
			d := drive(t, themes.Environ{"TERM=xterm-256color", "NO_COLOR=1"}, size[0], size[1], func(s *shell) {
				newConsole(s, Options{Engine: engine, Host: engine, Author: "kim"})
			}).hit(stop.keys)
			switch stop.name {
			case "publish":
				d.sees("Repairs")
			case "inspect":
				d.sees("Live signals")
			}
			for _, err := range []error{nil, errors.New(codes)} {
				d.report("", err)
				d.update(nil)
				if checkFrame(t, d); strings.ContainsAny(d.View(), "\x1b\a\u009b\u202e\r\b\t") {
					t.Errorf("control codes on %s: %q", stop.name, d.View())
				}
			}
		}
	}
}

func screenshotFile(t testing.TB) string {
	page := image.NewRGBA(image.Rect(0, 0, 64, 36))
	for i := 0; i < len(page.Pix); i += 4 {
		copy(page.Pix[i:], []byte{255, 0, 0, 255})
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "page.png"))
	if err == nil {
		err = errors.Join(png.Encode(file, page), file.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Name()
}

func TestScreenshot(t *testing.T) {
	shot := screenshotFile(t)
	d := host(t, sampleEngine(func(state *triage.State) {
		state.Proposals[0].Evidence.Screenshot, state.Proposals[1].Evidence.Screenshot = shot, shot+".late"
	}), 160, 45).sees("Waiting for the picture", "▀▀▀")
	if !strings.Contains(d.View(), "\x1b[38;2;255;0;0;48;2;255;0;0m▀") {
		t.Error("the red page is not drawn in red")
	}
	d.hit("v").sees(strings.Repeat("▀", 130)).hit("esc", "j")
	d.until("a look for the file", func() bool { return !d.pictures.loading })
	if err := os.Rename(shot, shot+".late"); err != nil {
		t.Fatal(err)
	}
	d.sees("▀▀▀")
}

func thousandBreaks() *tuitest.Engine {
	return sampleEngine(func(state *triage.State) {
		proposals, tests := state.Proposals, state.Tests
		state.Proposals, state.Tests = nil, nil
		for i := range 1000 {
			p, test := proposals[i%len(proposals)], tests[i%len(tests)]
			p.ID, test.Line = fmt.Sprint(i), i
			state.Proposals, state.Tests = append(state.Proposals, p), append(state.Tests, test)
		}
	})
}

func BenchmarkFirstFrame(b *testing.B) {
	engine := thousandBreaks()
	for b.Loop() {
		host(b, engine, 160, 45)
	}
}

func BenchmarkKeyToFrame(b *testing.B) {
	runs := Table{Columns: []string{"When", "Test", "Result"}}
	for i := range 2000 {
		runs.Rows = append(runs.Rows, Row{Key: fmt.Sprint(i), Cells: []string{"today", "クーポンを適用する", "passed"},
			Detail: func() []Section { return []Section{{Text: "It passed."}} }})
	}
	board := Board{Name: "Runs", Load: func(context.Context) (Table, error) { return runs, nil }}
	for _, tc := range []struct {
		name, first, ready string
		keys               []string
	}{
		{"move", "", "", []string{"j", "k"}},
		{"decide", "", "", []string{"r", "u"}},
		{"filter", "/", "", []string{"o", "ctrl+u"}},
		{"board", "3", "passed", []string{"j", "k"}},
	} {
		b.Run(tc.name, func(b *testing.B) {
			d := host(b, thousandBreaks(), 160, 45, board).hit(tc.first).sees(tc.ready)
			for i := 0; b.Loop(); i++ {
				d.hit(tc.keys[i%2])
			}
		})
	}
}
