package pair

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/tui"
	"github.com/darn-dev/darn/tui/tuitest"
)

// party is a server on loopback to which ana and bo are invited, and cy is not.
type party struct {
	*Server
	t      *testing.T
	dir    string
	engine *tuitest.Engine
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey(dir, name string) (public string) {
	must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", filepath.Join(dir, name)).Output())
	return string(must(os.ReadFile(filepath.Join(dir, name+".pub"))))
}

func newParty(t *testing.T) *party {
	p := &party{t: t, dir: t.TempDir(), engine: tuitest.NewEngine(tuitest.Sample())}
	guests := Guests{}
	if err := guests.Add("", []string{newKey(p.dir, "ana"), newKey(p.dir, "bo")}); err != nil {
		t.Fatal(err)
	}
	newKey(p.dir, "cy")
	p.Server = must(Listen(":0", filepath.Join(p.dir, "state", "host_key"), guests))
	served := make(chan error)
	go func() { served <- p.Serve(p.engine) }()
	t.Cleanup(func() {
		p.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return p
}

// client is OpenSSH, with one key and none of the user's own settings. Everyone logs in as "kim", the host's name.
func (p *party) client(key string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), "ssh", append([]string{"-F", "/dev/null", "-i", filepath.Join(p.dir, key), "-p", fmt.Sprint(p.Address().Port),
		"-o", "IdentitiesOnly=yes", "-o", "BatchMode=yes", "-o", "StrictHostKeyChecking=accept-new",
		"-o", "UserKnownHostsFile=" + filepath.Join(p.dir, "known_hosts"), "kim@127.0.0.1"}, args...)...)
	cmd.Env = []string{"TERM=xterm-256color"}
	return cmd
}

func (p *party) join(key string, width, height int) *tuitest.Terminal {
	term := tuitest.NewTerminal(p.t, width, height)
	term.Start(p.client(key))
	term.Await("Pay now", "watching")
	return term
}

func (p *party) host() *tuitest.Terminal {
	term, ended := tuitest.NewTerminal(p.t, 100, 30), make(chan error)
	go func() {
		ended <- tui.Run(p.t.Context(), tui.Viewer{In: term.TTY, Out: term.TTY}, tui.Options{Engine: p.engine, Host: p.engine, Author: "kim", Room: p.Room})
	}()
	p.t.Cleanup(func() { <-ended })
	term.Await("Pay now")
	return term
}

func TestTwoGuestsPairAndAThirdIsRefused(t *testing.T) {
	p := newParty(t)
	kim := p.host()
	kim.Await(p.Room.Invite)
	ana := p.join("ana", 80, 24)
	bo := p.join("bo", 160, 45)
	if out, err := p.client("cy").CombinedOutput(); err == nil || !strings.Contains(string(out), "Permission denied (publickey)") {
		t.Errorf("a key that is not listed got %q, %v", out, err)
	}
	kim.Await("3 here")

	ana.Type("j")
	ana.Await("2/6")
	bo.Await("1/6", "@ana doubtful", "Frontend change")
	ana.Type("a")
	ana.Await("You are watching")

	kim.Type("w ")
	kim.Await("ana   decides", "bo    watches")
	ana.Type("a")
	bo.Type("j")
	bo.Await("1 of 6 decided", "by ana")
	bo.Type("r")
	bo.Await("You are watching")
	ana.Type("p")
	ana.Await("Only the host")
	if want := []string{"accepted coupon#0 by ana"}; !slices.Equal(p.engine.Calls(), want) {
		t.Errorf("the engine was asked %q, want %q", p.engine.Calls(), want)
	}

	ana.Resize(160, 45)
	ana.Await("Blocked tests")
	ana.Type("q")
	kim.Await("2 here")
	p.Close()
	bo.Await("The host has ended the session")
}

func TestGuestGetsNothingButTheConsole(t *testing.T) {
	p := newParty(t)
	mine := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = mine.Close() }()
	marker := filepath.Join(p.dir, "marker")
	for _, tc := range []struct {
		args []string
		want string
	}{
		{[]string{"touch", marker}, "console only"},
		{[]string{"-tt", "touch", marker}, "console only"},
		{[]string{"-T"}, "console only"},
		{[]string{"-s", "sftp"}, "subsystem request failed"},
		{[]string{"-W", mine.Addr().String()}, "forwarding failed"},
		{[]string{"-N", "-o", "ExitOnForwardFailure=yes", "-R", "127.0.0.1:0:" + mine.Addr().String()}, "forwarding failed"},
	} {
		if out, err := p.client("ana", tc.args...).CombinedOutput(); err == nil || !strings.Contains(string(out), tc.want) {
			t.Errorf("ssh %q gives %q, %v", tc.args, out, err)
		}
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("a guest ran a command")
	}
}

// stalledConn takes no more data between stalled and released.
type stalledConn struct {
	net.Conn
	stalled, released <-chan struct{}
}

func (c stalledConn) Read(p []byte) (int, error) {
	select {
	case <-c.stalled:
		<-c.released
	default:
	}
	return c.Conn.Read(p)
}

func TestStalledGuestSlowsNobody(t *testing.T) {
	p := newParty(t)
	kim := p.host()
	stall := make(chan struct{})
	raw := must(net.Dial("tcp", p.Address().String()))
	defer func() { _ = raw.Close() }()
	conn, channels, requests, err := gossh.NewClientConn(stalledConn{raw, stall, t.Context().Done()}, "", &gossh.ClientConfig{
		Auth:            []gossh.AuthMethod{gossh.PublicKeys(must(gossh.ParsePrivateKey(must(os.ReadFile(filepath.Join(p.dir, "ana"))))))},
		HostKeyCallback: gossh.FixedHostKey(p.ssh.HostSigners[0].PublicKey()),
	})
	if err != nil {
		t.Fatal(err)
	}
	session := must(gossh.NewClient(conn, channels, requests).NewSession())
	keys := must(session.StdinPipe())
	if err := errors.Join(session.RequestPty("xterm-256color", 200, 500, nil), session.Shell()); err != nil {
		t.Fatal(err)
	}
	kim.Await("2 here")
	close(stall)

	// Each theme redraws the guest's huge screen, to use up SSH's window.
	for i := range 40 {
		must(keys.Write([]byte("T")))
		p.engine.Change(func(state *triage.State) { state.Title = fmt.Sprintf("change %d.", i) })
		kim.Await(fmt.Sprintf("change %d.", i))
	}
	kim.Type("a")
	kim.Await("1 of 6 decided")
}

func TestListen(t *testing.T) {
	p := newParty(t)
	if !p.Address().IP.IsLoopback() {
		t.Errorf("an address without a host listens on %s", p.Address())
	}
	keyPath := filepath.Join(p.dir, "state", "host_key")
	again := must(Listen("0", keyPath, p.guests))
	defer again.Close()
	if again.Room.HostKey != p.Room.HostKey || must(os.Stat(keyPath)).Mode().Perm() != 0o600 {
		t.Error("the host key is not kept, or not private")
	}
	if _, err := Listen(p.Address().String(), keyPath, p.guests); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a busy port gives %v", err)
	}
	if _, err := Listen("0", keyPath, Guests{}); !errors.Is(err, fault.ErrInput) {
		t.Errorf("an empty guest list gives %v", err)
	}
}

func TestKeysFile(t *testing.T) {
	dir := t.TempDir()
	key := newKey(dir, "ana")
	read := func(text string) (Guests, error) {
		guests, path := Guests{}, filepath.Join(dir, "keys")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return guests, guests.AddFile(path)
	}
	parsed, _, _, _, _ := gossh.ParseAuthorizedKey([]byte(key))
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(key))
	for _, text := range []string{key, "\ufeff" + key, "# team\r\n\r\n" + strings.TrimSpace(key) + "\r\n", utf16} {
		guests, err := read(text)
		if name, _ := guests.name(parsed); err != nil || name != "ana" {
			t.Errorf("%q gives %q, %v", text, name, err)
		}
	}
	for text, cause := range map[string]string{
		"": "no public key", key + "ssh-ed25519 AAAA": "line 2", `from="127.0.0.1" ` + key: "does not apply",
		string(must(os.ReadFile(filepath.Join(dir, "ana")))): "private key",
	} {
		if _, err := read(text); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
