// Package treesitter finds and parses source files.
package treesitter
