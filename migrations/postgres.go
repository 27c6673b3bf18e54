package migrations

import "embed"

// Postgres holds the files postgres/NNNN_name.up.sql. The pending ones are
// applied in order, in one transaction. A released file never changes.
//
//go:embed postgres/*.sql
var Postgres embed.FS
