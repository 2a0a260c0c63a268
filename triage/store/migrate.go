package store

import (
	"database/sql"
	_ "embed"
	"errors"
	"fmt"

	"github.com/mattn/go-sqlite3"

	"github.com/darn-dev/darn/internal/fault"
)

//go:embed schema/1.sql
var schema1 string

// migrations[n] takes a store from format version n to n+1. Released steps never change: append a new one.
var migrations = []string{schema1}

// migrate applies the missing steps, all or none.
func migrate(db *sql.DB, path string, steps []string) error {
	err := transact(db, func(tx *sql.Tx) error {
		var version int
		if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
			return err
		}
		if version > len(steps) || version < 0 {
			return fault.Input("%s has format version %d, and this darn reads up to %d\nUpgrade darn; the file is unchanged",
				path, version, len(steps))
		}
		for ; version < len(steps); version++ {
			if _, err := tx.Exec(fmt.Sprintf("%s;\nPRAGMA user_version = %d", steps[version], version+1)); err != nil {
				return fmt.Errorf("upgrade to format version %d: %w", version+1, err)
			}
		}
		return nil
	})
	var cause sqlite3.Error
	switch {
	case err == nil || errors.Is(err, fault.ErrInput):
		return err
	case errors.As(err, &cause) && (cause.Code == sqlite3.ErrNotADB || cause.Code == sqlite3.ErrCorrupt):
		return fault.Input("%s is damaged or is not a darn store: %w\nMove it away, and darn starts a new one", path, err)
	default:
		return fmt.Errorf("open %s: %w", path, err)
	}
}
