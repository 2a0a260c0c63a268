// Package setup writes a repository's darn.yaml, its conventions file and its CI workflows.
package setup

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"github.com/google/renameio/v2"
	"go.yaml.in/yaml/v3"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/setup/survey"
)

//go:embed templates
var templateFiles embed.FS

// render fills in a template. Its delimiters are <% and %>, as workflows are full of {{ and [[.
func render(name string, data any) (string, error) {
	templates := template.New("").Delims("<%", "%>")
	templates.Funcs(template.FuncMap{
		"yaml": yamlString, "list": yamlList, "numbers": numbers, "shell": shellWord, "code": plain.Code, "places": places, "join": strings.Join,
	})
	if _, err := templates.ParseFS(templateFiles, "templates/*"); err != nil {
		return "", err
	}
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, name+".tmpl", data)
	return out.String(), err
}

var bareWord = regexp.MustCompile(`^[A-Za-z][\w./*-]*(?:(?: |://|:)[\w./*-]+)*$`)

// yamlString writes text as a YAML string, with quotes unless it is sure to need none.
func yamlString(text string) string {
	var read any
	if bareWord.MatchString(text) && yaml.Unmarshal([]byte(text), &read) == nil && read == text {
		return text
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(out.String())
}

func yamlList(items []string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = yamlString(item)
	}
	return "[" + strings.Join(written, ", ") + "]"
}

// A change is a file's text before and after. Commands work out all of theirs before they write any.
type change struct {
	path          string
	before, after string
	exists        bool
	note          string
}

func open(path string) (change, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return change{}, fault.Input("%w\nMake it a readable file, or move it away", err)
	}
	return change{path: path, before: string(text), after: string(text), exists: err == nil}, nil
}

// inKind gives new lines the line ends that the file has.
func (c *change) inKind(lines string) string {
	if strings.Contains(c.before, "\r\n") {
		return strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return lines
}

// appendParagraph adds lines after a blank one. Added to UTF-16, they would ruin the file.
func (c *change) appendParagraph(lines string) error {
	if strings.Contains(c.before, "\x00") {
		return fault.Input("cannot add to %s, as it is not UTF-8 text\nSave it as UTF-8, and run this again", c.path)
	}
	if c.after != "" && !strings.HasSuffix(c.after, "\n") {
		c.after += c.inKind("\n")
	}
	if c.after != "" {
		lines = "\n" + lines
	}
	c.after += c.inKind(lines)
	return nil
}

var generatedBlock = regexp.MustCompile(`(?s)(?:#|<!--) darn:begin ([0-9a-f]{8})[^\n]*\n(.*?)(?:#|<!--) darn:end[^\n]*\n?`)

func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return fmt.Sprintf("%x", sum[:4])
}

// generate renders a template into a file, between two comments. The first holds a fingerprint of the text,
// by which a later run tells its own words from a person's.
func generate(path, name string, data any) (change, error) {
	text, err := render(name, data)
	if err != nil {
		return change{}, err
	}
	c, err := open(path)
	if err != nil {
		return change{}, err
	}
	comment := "# %s\n"
	if strings.HasSuffix(name, ".md") {
		comment = "<!-- %s -->\n"
	}
	block := fmt.Sprintf(comment, "darn:begin "+fingerprint(text)+" (darn init updates this until someone edits it)") + text + fmt.Sprintf(comment, "darn:end")
	switch m := generatedBlock.FindStringSubmatchIndex(c.before); {
	case !c.exists:
		c.after = block
	case m != nil && c.before[m[2]:m[3]] == fingerprint(c.before[m[4]:m[5]]):
		c.after = c.before[:m[0]] + c.inKind(block) + c.before[m[1]:]
	default:
		c.note = "someone has edited it; move it away to get a fresh one"
	}
	return c, nil
}

// apply writes the changes, each whole or not at all, and lists them as seen from dir.
func apply(out io.Writer, dir string, changes []change) error {
	for _, c := range changes {
		verb := "kept"
		if c.after != c.before {
			if verb = "wrote"; c.exists {
				verb = "updated"
			}
			if err := write(c.path, c.after); err != nil {
				return fault.Input("cannot write %s: %w\nMake its folder writable, and run this again", c.path, err)
			}
		}
		line := fmt.Sprintf("  %-8s%s", verb, survey.Relative(dir, c.path))
		if c.note != "" {
			line += " (" + c.note + ")"
		}
		fmt.Fprintln(out, plain.Text(line))
	}
	return nil
}

func write(path, text string) error {
	// AGENTS.md is often a link to another agent's file, and should stay one.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(text), 0o644)
}
