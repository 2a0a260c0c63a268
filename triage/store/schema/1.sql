-- Times are Unix milliseconds.

CREATE TABLE proposals (
  seq   INTEGER PRIMARY KEY AUTOINCREMENT,
  scope TEXT NOT NULL,
  id    TEXT NOT NULL,
  body  BLOB NOT NULL, -- Proposal, as JSON
  UNIQUE (scope, id)
);

CREATE TABLE repairs (
  id           TEXT PRIMARY KEY,
  scope        TEXT NOT NULL,
  started      INTEGER NOT NULL,
  outcome      TEXT NOT NULL,
  evidence_dir TEXT NOT NULL,
  summary      BLOB
);
CREATE INDEX repairs_by_scope ON repairs (scope, started);

CREATE TABLE cache (
  kind  TEXT NOT NULL,
  key   TEXT NOT NULL,
  value BLOB,
  saved INTEGER NOT NULL,
  PRIMARY KEY (kind, key)
);
