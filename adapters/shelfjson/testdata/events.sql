-- The event database of testdata/shelf/go.json. A test runs this to get rows
-- that are only in the write-ahead log.
PRAGMA journal_mode = WAL;
PRAGMA user_version = 4;
CREATE TABLE events (
    stream TEXT NOT NULL, seq INTEGER NOT NULL, kind TEXT NOT NULL,
    patch TEXT NOT NULL, meta TEXT NOT NULL, at_ms INTEGER NOT NULL,
    PRIMARY KEY (stream, seq)
);
CREATE TEMP VIEW state AS SELECT 'a4000000-0000-4000-8000-000000000004' AS id,
    '{"id":"a4000000-0000-4000-8000-000000000004","parent":null,"children":[],"title":"Sentinels","node_type":"Content"}' AS node;
INSERT INTO events SELECT 'go', 2, 'node_updated', '[]', json_object('node_id', id, 'before', node, 'after', node), 1750000002000 FROM state;
INSERT INTO events SELECT 'go', 1, 'node_created', '[]', json_object('node_id', id, 'after', node), 1750000001000 FROM state;
INSERT INTO events VALUES ('go', 3, 'label_set', '[]', 'not JSON', 1750000003000);
INSERT INTO events VALUES ('go::snapshots', 1, 'book_snapshot', '[]', '{"label":"x"}', 1750000003000);
INSERT INTO events VALUES ('other', 1, 'reverted', '[]', '{}', 1750000003000);
PRAGMA wal_checkpoint(TRUNCATE);
INSERT INTO events SELECT 'go', 4, 'node_moved', '[]', json_object('node_id', id, 'before', node, 'after', node), 1750000004000 FROM state;
INSERT INTO events SELECT 'go', 5, 'node_deleted', '[]', json_object('node_id', id, 'before', node), 1750000000000 FROM state;
INSERT INTO events VALUES ('go', 6, 'reverted', '[]', '{}', 1750000006000);
