// Package migrations holds the numbered SQL that builds each database's schema.
package migrations
