-- A running process of schema 1 does not look at the schema's number. Each of its
-- writes, and each read of a book, names this column, and so fails from now on.
-- This comes first, to lock the tables in the order in which a write does.
ALTER TABLE outline_books RENAME COLUMN change_count TO entry_count;

-- Compact history. An entry of a large node leaves out one state or both, and
-- delta says how to make them. Entries without a delta are as they were.
ALTER TABLE outline_changes ADD COLUMN delta text;

-- A delta builds on the node's entries just before it.
DROP INDEX outline_changes_of_node;
CREATE INDEX outline_changes_of_node ON outline_changes (node, version);

ALTER TABLE outline_books ADD COLUMN review_rules boolean NOT NULL DEFAULT false;

-- Who may call the HTTP server.
CREATE TABLE outline_access (
    name       text COLLATE "C" PRIMARY KEY,
    role       text NOT NULL,
    key        text COLLATE "C" NOT NULL, -- a token's hash, or CLAIM=VALUE
    books      text[],                    -- NULL is all books
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL,           -- 0 is never, here and below
    revoked_at bigint NOT NULL
);

CREATE INDEX outline_access_by_key ON outline_access (key);

-- What each model made of a book's passages. It is derived data, and may be deleted.
CREATE TABLE outline_vectors (
    book   bigint NOT NULL REFERENCES outline_books ON DELETE CASCADE,
    model  text COLLATE "C" NOT NULL,
    hash   bytea NOT NULL, -- of the passage's text
    vector bytea NOT NULL, -- a signed byte for each dimension; empty for a script that the model lacks
    PRIMARY KEY (book, hash, model)
);
