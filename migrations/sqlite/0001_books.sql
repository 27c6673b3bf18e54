-- Ids are UUIDs as 16 bytes, so they sort as their text does. Times are Unix
-- milliseconds, 0 for unknown. The store sets PRAGMA user_version to the number
-- of a step in the transaction that runs it.

CREATE TABLE books (
    book       INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused
    slug       TEXT    NOT NULL UNIQUE,
    title      TEXT    NOT NULL,
    max_depth  INTEGER NOT NULL,
    archived   INTEGER NOT NULL,
    version    INTEGER NOT NULL,
    commit_id  BLOB    NOT NULL,
    -- Totals, kept by every commit so that nothing has to be counted.
    nodes      INTEGER NOT NULL,
    active     INTEGER NOT NULL,
    entries    INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;

-- A rowid table: WITHOUT ROWID would spill every body over 1 KB to a page of its own.
CREATE TABLE nodes (
    book       INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    id         BLOB    NOT NULL,
    parent     BLOB,             -- NULL for a top node
    order_key  TEXT    NOT NULL, -- siblings sort by it, then by id
    type       TEXT    NOT NULL,
    status     TEXT    NOT NULL,
    updated_at INTEGER NOT NULL,
    version    INTEGER NOT NULL, -- of the commit that last changed the node
    title      TEXT    NOT NULL,
    extra      TEXT,             -- the node's other fields as JSON, NULL for none
    body       TEXT    NOT NULL
) STRICT;

-- The id leads, so that it can be found without knowing its book.
CREATE UNIQUE INDEX nodes_by_id ON nodes (id, book);
CREATE INDEX nodes_by_book ON nodes (book);

CREATE TABLE commits (
    book      INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    version   INTEGER NOT NULL,
    commit_id BLOB    NOT NULL,
    at        INTEGER NOT NULL,
    tool      TEXT    NOT NULL,
    author    TEXT    NOT NULL,
    PRIMARY KEY (book, version)
) STRICT, WITHOUT ROWID;

CREATE TABLE changes (
    seq          INTEGER PRIMARY KEY, -- recorded order
    book         INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    version      INTEGER NOT NULL,
    at           INTEGER NOT NULL,
    action       TEXT    NOT NULL,
    -- The states are a node as JSON or, where node is NULL, the book's settings.
    -- after_state comes first because catching up reads only that.
    node         BLOB,
    after_state  TEXT,
    before_state TEXT
) STRICT;

-- Both end in seq, as every index ends in the rowid.
CREATE INDEX changes_by_version ON changes (book, version DESC, at DESC);
CREATE INDEX changes_by_node ON changes (book, node, version DESC, at DESC);

CREATE TABLE snapshots (
    book  INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    at    INTEGER NOT NULL,
    label TEXT    NOT NULL,
    bytes INTEGER NOT NULL,
    PRIMARY KEY (book, at)
) STRICT, WITHOUT ROWID;

CREATE TABLE snapshot_chunks (
    book  INTEGER NOT NULL,
    at    INTEGER NOT NULL,
    chunk INTEGER NOT NULL,
    data  BLOB    NOT NULL,
    PRIMARY KEY (book, at, chunk),
    FOREIGN KEY (book, at) REFERENCES snapshots ON DELETE CASCADE
) STRICT;
