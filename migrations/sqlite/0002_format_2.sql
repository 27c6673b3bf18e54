-- Compact history. An entry of a large node leaves out one state or both, and
-- delta says how to make them. Entries without a delta are as they were.
ALTER TABLE changes ADD COLUMN delta TEXT;

-- A running process of schema 1 refuses to write, but would misread such entries.
-- Without before_state its history calls fail. With commit_id always NULL it finds
-- no commit to catch up from, so it loads the current nodes and reads correctly.
ALTER TABLE changes RENAME COLUMN before_state TO earlier_state;
ALTER TABLE commits RENAME COLUMN commit_id TO id;
ALTER TABLE commits ADD COLUMN commit_id BLOB;

ALTER TABLE books ADD COLUMN review_rules INTEGER NOT NULL DEFAULT 0;

-- Who may call the HTTP server.
CREATE TABLE access (
    name       TEXT PRIMARY KEY,
    role       TEXT NOT NULL,
    key        TEXT NOT NULL,    -- a token's hash, or CLAIM=VALUE
    books      TEXT,             -- slugs, parted by commas; NULL is all books
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL, -- 0 is never, here and below
    revoked_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX access_by_key ON access (key);

-- What each model made of a book's passages. It is derived data, and may be deleted.
CREATE TABLE vector_sets (
    vector_set INTEGER PRIMARY KEY,
    book       INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    model      TEXT    NOT NULL,
    UNIQUE (book, model)
) STRICT;

-- A rowid table, whose pages fill up although hashes come in no order.
CREATE TABLE vectors (
    vector_set INTEGER NOT NULL REFERENCES vector_sets ON DELETE CASCADE,
    hash       BLOB    NOT NULL, -- of the passage's text
    vector     BLOB    NOT NULL, -- a signed byte for each dimension; empty for a script that the model lacks
    UNIQUE (vector_set, hash)
) STRICT;
