-- Kept narrow, because a search reads all of it.
CREATE TABLE decisions (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    settled_at INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    result TEXT NOT NULL,
    kind TEXT NOT NULL,
    void INTEGER NOT NULL DEFAULT 0,
    search TEXT NOT NULL
) STRICT;

CREATE TABLE decision_contents (
    seq INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
    entry TEXT NOT NULL,
    detail TEXT
) STRICT;

CREATE TABLE plan_deliveries (
    seq INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
    session_id TEXT NOT NULL
) STRICT;

CREATE INDEX plans_of_a_session ON plan_deliveries (session_id);

CREATE TABLE rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    rule TEXT NOT NULL UNIQUE,
    expires_at INTEGER
) STRICT;

-- Keyed by the rule itself, so that configured rules have a last use too.
CREATE TABLE rule_uses (rule TEXT PRIMARY KEY, used_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE switches (name TEXT PRIMARY KEY, is_on INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE reviewers (token_hash TEXT PRIMARY KEY, used_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- A call has a proposal until it settles, and a verdict from then on.
CREATE TABLE detached_calls (
    id TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    progress TEXT,
    verdict TEXT,
    proposal TEXT
) STRICT;

CREATE INDEX waiting_calls ON detached_calls (created_at) WHERE verdict IS NULL;
