package setup

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// Dialog is how a command talks to the user.
type Dialog struct {
	Out     io.Writer
	answers *bufio.Reader
}

// NewDialog returns a dialog that reads answers from in. With a nil in, every question takes its default.
func NewDialog(in io.Reader, out io.Writer) *Dialog {
	d := &Dialog{Out: out}
	if in != nil {
		d.answers = bufio.NewReader(in)
	}
	return d
}

func (d *Dialog) say(format string, args ...any) {
	fmt.Fprintln(d.Out, plain.Text(fmt.Sprintf(format, args...)))
}

// ask repeats a question until check accepts the answer. An empty answer is the fallback.
func (d *Dialog) ask(ctx context.Context, question, fallback string, check func(string) error) (string, error) {
	if d.answers == nil {
		return fallback, check(fallback)
	}
	if fallback != "" {
		question += " [" + plain.Line(fallback) + "]"
	}
	for {
		fmt.Fprintf(d.Out, "%s: ", question)
		// A read cannot be cancelled, and Ctrl-C should not have to wait for Enter.
		lines := make(chan string, 1)
		go func() {
			line, _ := d.answers.ReadString('\n') // empty only at the end of the input
			lines <- line
		}()
		var line string
		select {
		case line = <-lines:
		case <-ctx.Done():
		}
		if line == "" {
			fmt.Fprintln(d.Out)
			return "", fault.Input("stopped before the last answer, and wrote nothing\nRun it again, or pass --yes for the defaults")
		}
		answer := cmp.Or(strings.TrimSpace(line), fallback)
		err := check(answer)
		if err == nil {
			return answer, nil
		}
		d.say("  %s", strings.ReplaceAll(err.Error(), "\n", ". "))
	}
}

// optional lets an answer be empty.
func optional(check func(string) error) func(string) error {
	return func(answer string) error {
		if answer == "" {
			return nil
		}
		return check(answer)
	}
}
