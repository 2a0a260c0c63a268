package tui

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/themes"
)

// The programs here run on the host's machine, so only the host's actions may reach them.

// editorCommand opens a file at a line. Like git, it gives the setting to the shell, so that "code -w" works.
func editorCommand(env themes.Environ, file string, line int) *exec.Cmd {
	editor := strings.TrimSpace(cmp.Or(env.Getenv("DARN_EDITOR"), env.Getenv("GIT_EDITOR"), env.Getenv("VISUAL"), env.Getenv("EDITOR")))
	editor = cmp.Or(editor, "vi")
	number := strconv.Itoa(max(line, 1))
	args := []string{file}
	for word := range strings.FieldsSeq(editor) {
		switch filepath.Base(strings.Trim(word, `"'`)) {
		case "vi", "vim", "nvim", "gvim", "mvim", "nano", "emacs", "emacsclient", "micro", "kak", "joe", "gedit":
			args = []string{"+" + number, file}
		case "code", "code-insiders", "codium", "cursor", "windsurf":
			args = []string{"--goto", file + ":" + number}
		case "subl", "zed", "hx", "helix":
			args = []string{file + ":" + number}
		case "idea", "webstorm", "goland", "mate", "kate":
			args = []string{"--line", number, file}
		}
	}
	return exec.Command("sh", append([]string{"-c", editor + ` "$@"`, "editor"}, args...)...)
}

// editFile hands the terminal to the editor. A failing exit is a cancel.
func (s *shell) editFile(file string, line int, then func(err error)) {
	s.queue(tea.ExecProcess(editorCommand(s.viewer.Env, file, line), func(err error) tea.Msg {
		return step(func() {
			s.queue(tea.EnableMouseCellMotion)
			if err != nil {
				err = fmt.Errorf("the editor failed (%w), which cancels an unsaved edit. DARN_EDITOR or EDITOR chooses another", err)
			}
			then(err)
		})
	}))
}

const maxEditedBytes = 1 << 20

// editText lets the person rewrite a text. take runs on the UI's goroutine, and the save that it returns in the
// background. The file stays until the text is saved.
func (s *shell) editText(name, text string, take func(edited string) (save func() error)) {
	dir, err := os.MkdirTemp("", "darn-edit-")
	file := filepath.Join(dir, name)
	if err == nil {
		err = os.WriteFile(file, []byte(text+"\n"), 0o600)
	}
	if err != nil {
		s.report("", err)
		return
	}
	s.editFile(file, 1, func(cancelled error) {
		saved, err := plain.ReadFile(file, maxEditedBytes)
		if cancelled == nil && err != nil {
			s.report("", fmt.Errorf("cannot read your text in %s: %w", file, err))
			return
		}
		edited := strings.TrimSpace(plain.Text(string(saved)))
		if cancelled != nil || edited == "" || edited == strings.TrimSpace(text) {
			_ = os.RemoveAll(dir)
			s.report("The text is unchanged.", cancelled)
			return
		}
		save := take(edited)
		s.attempt("Saving…", "Saved.", func() error {
			if err := save(); err != nil {
				return fmt.Errorf("%w. Your text is in %s", err, file)
			}
			return os.RemoveAll(dir)
		})
	})
}

// openOutside shows a web address or a picture in the desktop's own program.
func (s *shell) openOutside(target string) {
	if !isWebAddress(target) && (!filepath.IsAbs(target) || filepath.Ext(target) != ".png") {
		s.report("", fmt.Errorf("%s is neither a web address nor a picture", target))
		return
	}
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	s.attempt("Opening "+target, "Opened "+target, func() error {
		if err := exec.Command(opener, target).Run(); err != nil {
			return fmt.Errorf("%s failed (%w). Open it yourself: %s", opener, err, target)
		}
		return nil
	})
}
