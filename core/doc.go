// Package core has no code of its own. Its packages hold the domain and the use
// cases of outline-mcp, with no database, MCP, HTTP, cgo or file access.
//
// These are the API for programs:
//
//   - book: the tree and its edits. Start here.
//   - service: versions, history, undo, review and the caller's rights, over a store.
//   - importing and exchange: bringing books in, and writing them out.
//   - delivery, search, health and code: what a model should see, ranking, lint and
//     anchors. They work on any book, with no store. briefing gives one book's rules.
//   - access: personal tokens and their rights.
//   - movein: copying whole books between stores.
//   - fault: the kinds of error, and the next steps.
//
// An adapter also needs some of these: storetest checks a store; compact,
// folderbook and storefile help to write one; mdimport and mdlimit serve a Markdown
// parser; meaning is the port to a model. report, secrets, textdiff and textfile are
// shared by the transports. They are as stable as the others, but a program seldom needs them.
//
// The examples here need no store. Those that do are in adapters/memory.
package core
