// Package shelfjson reads the shelf directories of the Rust outline-mcp.
package shelfjson
