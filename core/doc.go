// Package core has no code of its own. Its packages hold the domain of
// outline-mcp, with no database, MCP, HTTP, cgo or file access.
//
// Start with book, the tree and its edits. search, health and exchange work on
// any book, with no store. service adds versions, history and undo over a store.
package core
