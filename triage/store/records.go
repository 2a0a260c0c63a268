package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// SaveProposal writes a proposal under its scope and id. Saving it again keeps its place in the order.
func (s *Store) SaveProposal(p Proposal) error {
	body, err := json.Marshal(p)
	if err != nil {
		return fmt.Errorf("save proposal %s: %w", p.ID, err)
	}
	return s.write("save proposal "+p.ID, `INSERT INTO proposals (scope, id, body) VALUES (?, ?, ?)
		ON CONFLICT (scope, id) DO UPDATE SET body = excluded.body`, p.Scope, p.ID, body)
}

// Proposals returns a scope's proposals in the order in which they were first saved.
func (s *Store) Proposals(scope string) ([]Proposal, error) {
	return collect(s.db, scanJSON[Proposal], `SELECT body FROM proposals WHERE scope = ? ORDER BY seq`, scope)
}

// DeleteProposal forgets a proposal. One that does not exist is no error.
func (s *Store) DeleteProposal(scope, id string) error {
	return s.write("delete proposal "+id, `DELETE FROM proposals WHERE scope = ? AND id = ?`, scope, id)
}

// Repair is the record of one session.
type Repair struct {
	ID          string
	Scope       string
	Started     time.Time // kept to the millisecond
	Outcome     string
	EvidenceDir string
	Summary     []byte // repair-summary.json
}

// SaveRepair writes a repair, in place of any with the same id.
func (s *Store) SaveRepair(r Repair) error {
	return s.write("save repair "+r.ID, `INSERT OR REPLACE INTO repairs (id, scope, started, outcome, evidence_dir, summary)
		VALUES (?, ?, ?, ?, ?, ?)`, r.ID, r.Scope, r.Started.UnixMilli(), r.Outcome, r.EvidenceDir, r.Summary)
}

// Repairs returns a scope's repairs, oldest first.
func (s *Store) Repairs(scope string) ([]Repair, error) {
	return collect(s.db, func(rows *sql.Rows, r *Repair) error {
		return rows.Scan(&r.ID, &r.Scope, (*millis)(&r.Started), &r.Outcome, &r.EvidenceDir, &r.Summary)
	}, `SELECT id, scope, started, outcome, evidence_dir, summary FROM repairs WHERE scope = ? ORDER BY started, rowid`, scope)
}

// Put caches a value, in place of any with the same kind and key.
func (s *Store) Put(kind, key string, value []byte) error {
	return s.write("save "+kind, `INSERT OR REPLACE INTO cache (kind, key, value, saved) VALUES (?, ?, ?, ?)`,
		kind, key, value, time.Now().UnixMilli())
}

// Get returns a cached value, and whether there is one.
func (s *Store) Get(kind, key string) (value []byte, found bool, err error) {
	err = s.db.QueryRow(`SELECT value FROM cache WHERE kind = ? AND key = ?`, kind, key).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, fmt.Errorf("read %s: %w", kind, err)
	}
	return value, true, nil
}

func (s *Store) write(what, statement string, args ...any) error {
	if _, err := s.db.Exec(statement, args...); err != nil {
		return fmt.Errorf("%s in %s: %w", what, s.dir, err)
	}
	return nil
}

func scanJSON[T any](rows *sql.Rows, into *T) error {
	var body sql.RawBytes
	if err := rows.Scan(&body); err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

// millis scans a stored time.
type millis time.Time

func (m *millis) Scan(value any) error {
	n, ok := value.(int64)
	if !ok {
		return fmt.Errorf("%v is not a time", value)
	}
	*m = millis(time.UnixMilli(n).UTC())
	return nil
}
