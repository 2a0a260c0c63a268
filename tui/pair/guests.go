package pair

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	gossh "golang.org/x/crypto/ssh"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// Guests are the public keys that may connect, with the name that each goes by.
// A name comes from the host's list, never from the client.
type Guests map[string]string

// Check fails if nobody could connect.
func (g Guests) Check() error {
	if len(g) == 0 {
		return fault.Input("nobody is invited\nName your guests with --keys FILE or --github USER")
	}
	return nil
}

func (g Guests) name(key gossh.PublicKey) (string, bool) {
	if key == nil {
		return "", false
	}
	name, ok := g[string(key.Marshal())]
	return name, ok
}

const (
	maxFileSize = 1 << 20
	maxNameSize = 60
)

// AddFile admits the keys in a file in the format of authorized_keys. A key's comment is its owner's name.
func (g Guests) AddFile(path string) error {
	const hint = "Give a file of public keys, one a line, as in ~/.ssh/id_ed25519.pub"
	text, err := plain.ReadFile(path, maxFileSize)
	switch {
	case err != nil:
	case strings.Contains(string(text), "PRIVATE KEY"):
		err = errors.New("it holds a private key")
	default:
		err = g.Add("", strings.Split(plain.Text(string(text)), "\n"))
	}
	if err != nil {
		return fault.Input("%s: %w\n%s", path, err, hint)
	}
	return nil
}

// Add admits keys under one name or, if that is empty, each under its comment.
func (g Guests) Add(name string, lines []string) error {
	found := false
	for i, line := range lines {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, comment, options, _, err := gossh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			return fmt.Errorf("line %d is not a public key", i+1)
		}
		// Passing over from= or expiry-time= would admit more than the file says.
		if len(options) > 0 {
			return fmt.Errorf("line %d has the option %q, which darn does not apply", i+1, plain.Clip(options[0], maxNameSize))
		}
		g[string(key.Marshal())] = plain.Clip(plain.Line(cmp.Or(name, comment, gossh.FingerprintSHA256(key))), maxNameSize)
		found = true
	}
	if !found {
		return errors.New("there is no public key")
	}
	return nil
}
