// Package store keeps what darn has to remember between runs, in one SQLite file in the state folder:
// proposals and the decisions on them, finished repairs, test history and a small cache.
// Any number of goroutines and processes may use it at once.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	_ "github.com/mattn/go-sqlite3" // the database/sql driver

	"github.com/darn-dev/darn/internal/fault"
)

const fileName = "darn.db"

// Store is the open database.
type Store struct {
	db  *sql.DB
	dir string
}

// StateDir is $XDG_STATE_HOME/darn, by default ~/.local/state/darn. It may not exist yet.
func StateDir() (string, error) {
	if base := os.Getenv("XDG_STATE_HOME"); base != "" {
		return filepath.Abs(filepath.Join(base, "darn"))
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fault.Input("no folder for darn's state: %w\nSet XDG_STATE_HOME", err)
	}
	return filepath.Join(home, ".local", "state", "darn"), nil
}

// Open opens the store in dir, and creates or upgrades it as needed.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fault.Input("cannot create the state folder: %w\nSet XDG_STATE_HOME to a folder that you can write to", err)
	}
	// SQLite does not wait for its busy timeout when two processes both switch a new file to WAL.
	lock := flock.New(filepath.Join(dir, fileName+".lock"), flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return nil, fault.Input("cannot lock the store: %w\nSet XDG_STATE_HOME to a folder that you can write to", err)
	}
	defer func() { _ = lock.Unlock() }()

	db, err := openDatabase(filepath.Join(dir, fileName), migrations)
	if err != nil {
		return nil, err
	}
	return &Store{db: db, dir: dir}, nil
}

func openDatabase(path string, steps []string) (*sql.DB, error) {
	// SQLite would create the file readable by all. Its journal files copy this mode.
	// An existing file is left unopened: closing it would drop this process's SQLite locks on it.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		return nil, fault.Input("cannot create the store: %w\nSet XDG_STATE_HOME to a folder that you can write to", err)
	}
	db, err := sql.Open("sqlite3", fileURI(path,
		"_journal_mode=WAL&_synchronous=FULL&_busy_timeout=30000&_txlock=immediate&_foreign_keys=on"))
	if err != nil {
		return nil, err
	}
	if err := migrate(db, path, steps); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func fileURI(path, query string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: query}).String()
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

// Dir is the state folder.
func (s *Store) Dir() string { return s.dir }

// EvidenceDir is where the evidence of the run with this id belongs. The caller creates it.
func (s *Store) EvidenceDir(id string) string { return filepath.Join(s.dir, "runs", id) }

// transact runs work in one write transaction, which a crash leaves either whole or undone.
func transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // the first error is the one that explains
		return err
	}
	return tx.Commit()
}

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// collect runs a query and scans each row into a T.
func collect[T any](db querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, fmt.Errorf("read the store: %w", err)
	}
	defer func() { _ = rows.Close() }()
	all := []T{}
	for rows.Next() {
		var one T
		if err := scan(rows, &one); err != nil {
			return nil, fmt.Errorf("read the store: %w", err)
		}
		all = append(all, one)
	}
	return all, rows.Err()
}
