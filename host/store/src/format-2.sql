-- Expiry deletes in small batches, each of which must find its rows without a scan.
CREATE INDEX decisions_by_time ON decisions (settled_at);
CREATE INDEX verdicts_by_time ON detached_calls (updated_at) WHERE verdict IS NOT NULL;

-- The log entry that each call waiting on a connection gets if its host dies.
CREATE TABLE open_calls (id TEXT NOT NULL UNIQUE, entry TEXT NOT NULL, detail TEXT) STRICT;

-- Void approvals that the reviewer has not dismissed.
CREATE TABLE void_approvals (
    seq INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
    id TEXT NOT NULL,
    approval TEXT NOT NULL
) STRICT;
