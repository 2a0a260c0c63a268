// Package pair serves the console to guests over SSH. A guest gets the console and nothing else: the server has
// no shell, command, subsystem or forwarding to give, and a guest's console has no tui.Host.
package pair

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"
	gossh "golang.org/x/crypto/ssh"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/themes"
	"github.com/darn-dev/darn/tui"
)

// DefaultAddress is on loopback.
const DefaultAddress = "127.0.0.1:2222"

const (
	maxViewers       = 16
	handshakeTimeout = 2 * time.Minute // time to check the fingerprint and type a passphrase
)

// Server admits guests to a room.
type Server struct {
	Room *tui.Room

	guests   Guests
	listener net.Listener
	ssh      *ssh.Server
	viewers  chan struct{}

	closing      context.Context
	beginClosing context.CancelFunc
}

// Listen takes the address, so that a busy port is reported before any test runs. An address without a host is on
// loopback. The host key is made on first use and kept in hostKeyPath.
func Listen(address, hostKeyPath string, guests Guests) (*Server, error) {
	if err := guests.Check(); err != nil {
		return nil, err
	}
	if _, err := strconv.Atoi(address); err == nil {
		address = ":" + address
	}
	if host, port, err := net.SplitHostPort(address); err == nil && host == "" {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	if err := os.MkdirAll(filepath.Dir(hostKeyPath), 0o700); err != nil {
		return nil, err
	}
	s := &Server{guests: guests, viewers: make(chan struct{}, maxViewers)}
	var err error
	s.ssh, err = wish.NewServer(wish.WithHostKeyPath(hostKeyPath), wish.WithPublicKeyAuth(func(_ ssh.Context, key ssh.PublicKey) bool {
		_, invited := guests.name(key)
		return invited
	}))
	if err != nil {
		return nil, fmt.Errorf("host key %s: %w\nRemove the file to have a new key made", hostKeyPath, err)
	}
	s.ssh.SessionRequestCallback = func(_ ssh.Session, request string) bool { return request != "subsystem" }
	s.ssh.ConnCallback = limitHandshake
	if s.listener, err = net.Listen("tcp", address); err != nil {
		return nil, fault.Input("%w\nChoose another address with --listen HOST:PORT", err)
	}
	s.closing, s.beginClosing = context.WithCancel(context.Background())
	s.Room = &tui.Room{Invite: s.invite(), HostKey: gossh.FingerprintSHA256(s.ssh.HostSigners[0].PublicKey())}
	return s, nil
}

// limitHandshake drops a connection that does not get as far as a session.
func limitHandshake(ctx ssh.Context, conn net.Conn) net.Conn {
	time.AfterFunc(handshakeTimeout, func() {
		if ctx.Value(ssh.ContextKeySession) == nil {
			_ = conn.Close()
		}
	})
	return conn
}

// Address is where the server listens.
func (s *Server) Address() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

func (s *Server) invite() string {
	host := s.Address().IP.String()
	if name, err := os.Hostname(); err == nil && s.Address().IP.IsUnspecified() {
		host = name
	}
	return fmt.Sprintf("ssh -p %d %s", s.Address().Port, host)
}

// Serve shows the engine to guests until Close.
func (s *Server) Serve(engine tui.Engine) error {
	s.ssh.Handle(func(session ssh.Session) { s.seat(session, engine) })
	if err := s.ssh.Serve(s.listener); !errors.Is(err, ssh.ErrServerClosed) && !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

func (s *Server) seat(session ssh.Session, engine tui.Engine) {
	name, invited := s.guests.name(session.PublicKey())
	_, windows, hasTerminal := session.Pty()
	if !invited || !hasTerminal || session.RawCommand() != "" {
		wish.Fatalln(session, "darn serves its console only. Connect from a terminal, with no command: "+s.Room.Invite)
		return
	}
	select {
	case s.viewers <- struct{}{}:
		defer func() { <-s.viewers }()
	default:
		wish.Fatalln(session, fmt.Sprintf("darn has %d guests already. Try again when one has left.", maxViewers))
		return
	}
	ctx, leave := context.WithCancel(session.Context())
	defer leave()
	defer context.AfterFunc(s.closing, leave)()
	sizes := make(chan tea.WindowSizeMsg)
	go func() {
		defer leave() // windows closes with the channel, which may go before the connection does
		defer close(sizes)
		for window := range windows {
			select {
			case sizes <- tea.WindowSizeMsg{Width: window.Width, Height: window.Height}:
			case <-ctx.Done():
			}
		}
	}()
	viewer := tui.Viewer{In: session, Out: &serialWriter{to: session}, Env: session.Environ(), Sizes: sizes}
	// A guest may name a built-in theme, never a file.
	if theme, ok := themes.Named(viewer.Env.Getenv("DARN_THEME")); ok {
		viewer.Theme = &theme
	}
	if err := tui.Run(ctx, viewer, tui.Options{Engine: engine, Author: name, Room: s.Room}); err != nil {
		wish.Fatalln(session, "darn:", err)
	} else if s.closing.Err() != nil {
		wish.Println(session, "The host has ended the session.")
	}
}

// Close gives guests a moment to get their terminals back, and then drops whoever is left.
func (s *Server) Close() {
	s.beginClosing()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_, _, _ = s.ssh.Shutdown(ctx), s.ssh.Close(), s.listener.Close()
}

// serialWriter keeps a clipboard sequence out of the middle of a frame.
type serialWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *serialWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}
