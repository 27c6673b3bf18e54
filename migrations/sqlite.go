package migrations

import "embed"

// SQLite holds the embedded store's steps as sqlite/NNNN_name.sql, numbered from
// 1 without gaps. A released step never changes: add another.
//
//go:embed sqlite/*.sql
var SQLite embed.FS
