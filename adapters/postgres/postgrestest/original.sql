CREATE TABLE _sqlx_migrations (version bigint PRIMARY KEY, success boolean NOT NULL);
INSERT INTO _sqlx_migrations SELECT generate_series(1, 6), true;

CREATE TABLE books (
    slug text PRIMARY KEY, book_id uuid NOT NULL DEFAULT gen_random_uuid(), title text NOT NULL,
    max_depth smallint NOT NULL, version bigint NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT now(), updated_at timestamptz NOT NULL DEFAULT now(),
    archived boolean NOT NULL DEFAULT false
);
CREATE TABLE nodes (
    book text REFERENCES books ON DELETE CASCADE, id uuid, parent uuid, position integer NOT NULL,
    title text NOT NULL, body text, placeholder text, node_type text NOT NULL DEFAULT 'Content',
    properties jsonb NOT NULL DEFAULT '{}', status text NOT NULL DEFAULT 'active', updated_at bigint,
    verified_at bigint, verified_by text, links jsonb NOT NULL DEFAULT '[]', proposal jsonb,
    PRIMARY KEY (book, id)
);
CREATE INDEX nodes_book_parent_position ON nodes (book, parent, position);
CREATE TABLE events (
    id bigserial PRIMARY KEY, book text NOT NULL REFERENCES books ON DELETE CASCADE, node_id uuid,
    action text NOT NULL, before jsonb, after jsonb, at bigint NOT NULL
);
CREATE INDEX events_book_node ON events (book, node_id, id);
CREATE TABLE snapshots (
    book text REFERENCES books ON DELETE CASCADE, taken_at bigint, label text, tree jsonb NOT NULL,
    PRIMARY KEY (book, taken_at)
);

INSERT INTO books (slug, title, max_depth, archived) VALUES ('go', 'Go 規約', 3, false), ('old notes', 'Old notes', 0, true);

INSERT INTO nodes VALUES
    ('go', 'aaaaaaaa-0000-4000-8000-000000000000', NULL, 0, 'Errors', NULL, NULL, 'Section', '{}', 'active', NULL, NULL, NULL, '[]', NULL),
    ('go', 'cccccccc-0000-4000-8000-000000000000', 'aaaaaaaa-0000-4000-8000-000000000000', 0, 'Wrap them',
        E'Use %w.\n\tJSON writes NUL as \\u0000.', 'an example', 'Content', '{"inject": "true"}', 'draft', 1767225600000, 1767225660000, 'ci',
        '[{"rel": "see_also", "target": "bbbbbbbb-0000-4000-8000-000000000000"}]',
        '{"title": "Always wrap them", "body": "clear", "base": "0123", "by": "model", "note": "shorter", "at": "2026-01-02T00:00:00.000Z"}'),
    ('go', 'bbbbbbbb-0000-4000-8000-000000000000', 'aaaaaaaa-0000-4000-8000-000000000000', 1, 'Panic', '', NULL, 'Content', '{}', 'archived', 1767225500000, NULL, NULL, '[]', NULL);

INSERT INTO events (book, node_id, action, before, after, at) VALUES
    ('go', 'aaaaaaaa-0000-4000-8000-000000000000', 'create', NULL,
        '{"id": "aaaaaaaa-0000-4000-8000-000000000000", "parent": null, "children": [], "title": "Faults", "body": null, "placeholder": null, "node_type": "Section", "status": "active", "updated_at": null}', 1767225300000),
    ('go', NULL, 'book_update', '{"title": "Go", "max_depth": 3}', '{"title": "Go 規約", "max_depth": 3, "archived": false}', 1767225200000),
    ('go', 'aaaaaaaa-0000-4000-8000-000000000000', 'restore', NULL, NULL, 1767225400000);

INSERT INTO snapshots VALUES
    ('go', 1767225390000, NULL, '{"id": "99999999-0000-4000-8000-000000000000", "title": "Go", "max_depth": 3, "nodes": {}, "root_nodes": []}'),
    ('go', 1767225350000, 'first draft', '{"id": "99999999-0000-4000-8000-000000000000", "title": "Go", "max_depth": 3,
        "root_nodes": ["aaaaaaaa-0000-4000-8000-000000000000"],
        "nodes": {"aaaaaaaa-0000-4000-8000-000000000000": {"id": "aaaaaaaa-0000-4000-8000-000000000000", "children": [], "title": "Faults", "node_type": "Section"}}}');

-- The first of these shares its id with a node of the other book.
INSERT INTO nodes (book, id, parent, position, title) VALUES
    ('old notes', 'aaaaaaaa-0000-4000-8000-000000000000', NULL, 0, ''),
    ('old notes', '11111111-0000-4000-8000-000000000000', '11111111-0000-4000-8000-000000000000', 0, 'Own parent'),
    ('old notes', '22222222-0000-4000-8000-000000000000', '33333333-0000-4000-8000-000000000000', 0, 'Hen'),
    ('old notes', '33333333-0000-4000-8000-000000000000', '22222222-0000-4000-8000-000000000000', 0, 'Egg'),
    ('old notes', '44444444-0000-4000-8000-000000000000', 'dddddddd-0000-4000-8000-000000000000', 0, 'Orphan'),
    ('old notes', '00000000-0000-0000-0000-000000000000', NULL, 1, 'Nil id'),
    ('old notes', '55555555-0000-4000-8000-000000000000', '00000000-0000-0000-0000-000000000000', 0, 'Under nil');
UPDATE nodes SET links = '[{"rel": "see_also", "target": "eeeeeeee-0000-4000-8000-000000000000"}]' WHERE title = 'Orphan';
