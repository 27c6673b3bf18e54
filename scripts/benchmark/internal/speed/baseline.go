package speed

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// The baseline is a model of the SQL that the Rust outline-mcp issues, not that
// program: it loads the whole book for a read, and three times for a write. It
// names nodes by UUID, the original's cheapest case, and leaves out MCP.
const baseline = "baseline"

const baselineSchema = `
CREATE TABLE books (slug text PRIMARY KEY, book_id uuid NOT NULL, title text NOT NULL, max_depth smallint NOT NULL,
	version bigint NOT NULL, updated_at timestamptz NOT NULL DEFAULT now(), archived boolean NOT NULL DEFAULT false);
CREATE TABLE nodes (book text NOT NULL REFERENCES books ON DELETE CASCADE, id uuid NOT NULL, parent uuid, position integer NOT NULL,
	title text NOT NULL, body text, placeholder text, node_type text NOT NULL, properties jsonb NOT NULL DEFAULT '{}',
	status text NOT NULL DEFAULT 'active', updated_at bigint, verified_at bigint, verified_by text,
	links jsonb NOT NULL DEFAULT '[]', proposal jsonb, PRIMARY KEY (book, id));
CREATE INDEX ON nodes (book, parent, position);
CREATE TABLE events (id bigserial PRIMARY KEY, book text NOT NULL REFERENCES books ON DELETE CASCADE, node_id uuid,
	action text NOT NULL, before jsonb, after jsonb, at bigint NOT NULL);
CREATE INDEX ON events (book, node_id, id)`

type baselineRow struct {
	ID                          [16]byte
	Parent                      *[16]byte
	Position                    int32
	Title, Type, Status         string
	Body, Placeholder, Verifier *string
	UpdatedAt, VerifiedAt       *int64
	Properties, Links, Proposal json.RawMessage
}

type baselineBook struct {
	ctx  context.Context
	pool *pgxpool.Pool
	slug string
}

func (b baselineBook) fill(book *corpus) error {
	if _, err := b.pool.Exec(b.ctx, "INSERT INTO books VALUES ($1, gen_random_uuid(), $1, 8, 1)", b.slug); err != nil {
		return err
	}
	_, err := b.pool.CopyFrom(b.ctx, pgx.Identifier{"nodes"}, []string{"book", "id", "parent", "position", "title", "body", "node_type"},
		pgx.CopyFromSlice(len(book.notes), func(i int) ([]any, error) {
			n := book.notes[i]
			var parent any
			if n.parent != nil {
				parent = n.parent.ID
			}
			return []any{b.slug, n.ID, parent, n.position, n.Title, n.Body, n.Type}, nil
		}))
	return err
}

func (b baselineBook) rows(tx pgx.Tx) ([]baselineRow, error) {
	rows, _ := tx.Query(b.ctx, `SELECT id, parent, position, title, body, placeholder, node_type, properties, status,
		updated_at, verified_at, verified_by, links, proposal FROM nodes WHERE book = $1`, b.slug) // CollectRows reports the error
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (n baselineRow, err error) {
		// The JSON is left undecoded, which favours the baseline.
		err = row.Scan(&n.ID, &n.Parent, &n.Position, &n.Title, &n.Body, &n.Placeholder, &n.Type, (*[]byte)(&n.Properties), &n.Status,
			&n.UpdatedAt, &n.VerifiedAt, &n.Verifier, (*[]byte)(&n.Links), (*[]byte)(&n.Proposal))
		return n, err
	})
}

func (b baselineBook) load() error {
	return pgx.BeginFunc(b.ctx, b.pool, func(tx pgx.Tx) error {
		_, headErr := tx.Exec(b.ctx, "SELECT book_id, title, max_depth, archived, version FROM books WHERE slug = $1", b.slug)
		rows, err := b.rows(tx)
		children := map[[16]byte][]*baselineRow{}
		for i := range rows {
			parent := *cmp.Or(rows[i].Parent, new([16]byte))
			children[parent] = append(children[parent], &rows[i])
		}
		for _, family := range children {
			slices.SortFunc(family, func(x, y *baselineRow) int { return cmp.Compare(x.Position, y.Position) })
		}
		return errors.Join(headErr, err)
	})
}

func (b baselineBook) update(n *note, body string) error {
	write := func(tx pgx.Tx) error {
		_, lockErr := tx.Exec(b.ctx, "SELECT version FROM books WHERE slug = $1 FOR UPDATE", b.slug)
		_, headErr := tx.Exec(b.ctx, "UPDATE books SET version = version + 1, updated_at = now() WHERE slug = $1", b.slug)
		_, readErr := b.rows(tx)
		_, nodeErr := tx.Exec(b.ctx, `INSERT INTO nodes (book, id, position, title, body, node_type) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (book, id) DO UPDATE SET body = excluded.body`, b.slug, n.ID, n.position, n.Title, body, n.Type)
		_, eventErr := tx.Exec(b.ctx, "INSERT INTO events (book, node_id, action, before, after, at) VALUES ($1, $2, 'update', $3, $4, $5)",
			b.slug, n.ID, n, note{ID: n.ID, Title: n.Title, Body: body}, time.Now().UnixMilli())
		return errors.Join(lockErr, headErr, readErr, nodeErr, eventErr)
	}
	return errors.Join(b.load(), pgx.BeginFunc(b.ctx, b.pool, write), b.load())
}

func (r *run) measureBaseline() error {
	config, err := pgxpool.ParseConfig(r.urls[postgres])
	if err != nil {
		return err
	}
	config.MaxConns = 5
	pool, err := pgxpool.NewWithConfig(r.ctx, config)
	if err != nil {
		return err
	}
	defer pool.Close()
	if _, err := pool.Exec(r.ctx, baselineSchema); err != nil {
		return err
	}
	for _, size := range sizes {
		book := r.book(subject{shape: balanced, size: size})
		b, s := baselineBook{r.ctx, pool, book.slug}, subject{store: baseline, size: size}
		err := b.fill(book)
		if err == nil {
			_, err = pool.Exec(r.ctx, "ANALYZE nodes")
		}
		for i := 0; i < min(slowSamples, 10*large/size) && err == nil; i++ {
			leaf, body := book.leaves[r.random.IntN(len(book.leaves))], r.text.body()
			err = errors.Join(r.samples.time(s.named("node_get"), b.load), r.samples.time(s.named("node_update"), func() error { return b.update(leaf, body) }))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
