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

-- A series is the runs that can be compared: one suite, on one branch, against one environment.
CREATE TABLE series (
  id          INTEGER PRIMARY KEY,
  suite       TEXT NOT NULL,
  branch      TEXT NOT NULL,
  environment TEXT NOT NULL,
  UNIQUE (suite, branch, environment)
);

CREATE TABLE runs (
  id          INTEGER PRIMARY KEY,
  series      INTEGER NOT NULL REFERENCES series,
  key         TEXT NOT NULL, -- shards that share it are one run
  started     INTEGER NOT NULL,
  commit_sha  TEXT NOT NULL,
  version     TEXT NOT NULL,
  link        TEXT NOT NULL,
  shards      TEXT NOT NULL DEFAULT '', -- such as ' 1/2 2/2'
  partial     INTEGER NOT NULL DEFAULT 0,
  passed      INTEGER NOT NULL DEFAULT 0,
  failed      INTEGER NOT NULL DEFAULT 0,
  flaky       INTEGER NOT NULL DEFAULT 0,
  skipped     INTEGER NOT NULL DEFAULT 0,
  did_not_run INTEGER NOT NULL DEFAULT 0,
  duration    INTEGER NOT NULL DEFAULT 0,
  UNIQUE (series, key, commit_sha, version)
);
CREATE INDEX runs_by_start ON runs (series, started);

-- The reports that have been stored, so that none is stored twice.
CREATE TABLE reports (
  series INTEGER NOT NULL REFERENCES series,
  digest TEXT NOT NULL,
  run    INTEGER NOT NULL REFERENCES runs,
  PRIMARY KEY (series, digest)
) WITHOUT ROWID;

CREATE TABLE tests (
  id     INTEGER PRIMARY KEY,
  series INTEGER NOT NULL REFERENCES series,
  key    TEXT NOT NULL,
  body   BLOB NOT NULL, -- KnownTest, as JSON
  UNIQUE (series, key)
);

-- In this order a test's latest results lie together, however many runs there are.
CREATE TABLE results (
  test    INTEGER NOT NULL,
  started INTEGER NOT NULL,
  run     INTEGER NOT NULL,
  status  TEXT NOT NULL,
  class   TEXT NOT NULL,
  cause   TEXT NOT NULL,
  PRIMARY KEY (test, started, run)
) WITHOUT ROWID;

CREATE TABLE snapshots (
  test    INTEGER NOT NULL,
  run     INTEGER NOT NULL,
  saved   INTEGER NOT NULL,
  locator TEXT NOT NULL,
  error   TEXT NOT NULL,
  page    TEXT NOT NULL,
  PRIMARY KEY (test, run)
);
CREATE INDEX snapshots_by_age ON snapshots (saved);

CREATE TABLE activity (
  run      INTEGER NOT NULL REFERENCES runs,
  analysis TEXT NOT NULL,
  started  INTEGER NOT NULL,
  duration INTEGER NOT NULL,
  status   TEXT NOT NULL,
  summary  TEXT NOT NULL,
  output   BLOB, -- JSON; pruned with the evidence
  PRIMARY KEY (run, analysis)
);
CREATE INDEX activity_with_output ON activity (started) WHERE output IS NOT NULL;
