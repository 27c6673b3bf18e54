package e2e

// The table of all that a caller can ask of a server. In each row $book is a
// slug, and $note, $rule and $part are the ids of three nodes of seededBook.

// toolRows has the arguments of each tool. Run in order inside a book, they all succeed.
var toolRows = []struct{ tool, arguments string }{
	{"shelf", `{"include_archived":true}`},
	{"select_book", `{"book":"$book"}`},
	{"toc", `{"book":"$book","subtree_root":"$part"}`},
	{"toc", `{"book":"$book"}`},
	{"search", `{"book":"$book","query":"deploys","include_body":true}`},
	{"search", `{"query":"deploys","all_books":true,"include_archived":true,"format":"json"}`},
	{"recall", `{"book":"$book","prompt":"how are deploys rolled back","paths":["src/deploy.go"]}`},
	{"gen_routing", `{}`},
	{"node_get", `{"book":"$book","node_id":"$note"}`},
	{"node_get", `{"book":"$book","node_ids":["$note","$rule"],"format":"json"}`},
	{"node_locate", `{"node_id":"$note","include_archived":true}`},
	{"node_query", `{"book":"$book","include_body":true}`},
	{"node_query", `{"book":"$book","linked_to":"$rule"}`},
	{"node_history", `{"book":"$book","node_id":"$note"}`},
	{"links", `{"book":"$book","node_id":"$note"}`},
	{"book_history", `{"book":"$book"}`},
	{"book_lint", `{"book":"$book"}`},
	{"book_stats", `{"book":"$book"}`},
	{"revisions_pending", `{"book":"$book"}`},
	{"revision_show", `{"book":"$book","node_id":"$note"}`},
	{"snapshot_list", `{"book":"$book"}`},
	{"snapshot_diff", `{"book":"$book","from_ts":"first"}`},
	{"snapshot_dump", `{"book":"$book","timestamp":"first","inline":true}`},
	{"snapshot_dump_all", `{"book":"$book","inline":true}`},
	{"checklist", `{"book":"$book","inline":true}`},
	{"dump", `{"book":"$book","format":"json","inline":true}`},
	{"outline", `{"book":"$book","patterns":["src/deploy.go"],"format":"signatures"}`},
	{"outline", `{"book":"$book","patterns":["src/deploy.go"],"symbol":"Deploy"}`},
	{"drift", `{"book":"$book"}`},
	{"code_outline_version", `{}`},

	{"revision_reject", `{"book":"$book","node_id":"$note"}`},
	{"revision_propose", `{"book":"$book","node_id":"$note","body":"Deploys are rolled back by hand."}`},
	{"revision_approve", `{"book":"$book","node_id":"$note"}`},
	{"node_create", `{"book":"$book","parent":"$part","title":"Deploys"}`},
	{"node_batch_create", `{"book":"$book","nodes":[{"parent":"$part","title":"More"}]}`},
	{"node_update", `{"book":"$book","node_id":"$note","append":" Soon."}`},
	{"node_batch_update", `{"book":"$book","updates":[{"node_id":"$note","title":"Deploys again"}]}`},
	{"node_move", `{"book":"$book","node_id":"$note","action":"move"}`},
	{"node_batch_move", `{"book":"$book","moves":[{"node_id":"$note","new_parent":"$part"}]}`},
	{"node_verify", `{"book":"$book","node_ids":["$note"]}`},
	{"link_add", `{"book":"$book","from":"$rule","to":"$note","rel":"depends_on"}`},
	{"link_remove", `{"book":"$book","from":"$rule","to":"$note"}`},
	{"import", `{"book":"$book","format":"markdown","source":"more","content":"# Imported"}`},
	{"snapshot_create", `{"book":"$book","label":"second"}`},
	{"snapshot_tag", `{"book":"$book","timestamp":"second","label":"third"}`},
	{"snapshot_restore", `{"book":"$book","timestamp":"third"}`},
	{"snapshot_delete", `{"book":"$book","timestamp":"third","force":true}`},
	{"book_update", `{"slug":"$book","max_depth":9}`},
	{"undo", `{"book":"$book","version":$version}`},
	{"book_delete", `{"slug":"$book","force":true}`},
	{"init", `{"slug":"$book","title":"Anew"}`},
}

// resourceRows has a URI for each resource and template.
var resourceRows = map[string]string{
	"outline://guides/keeping-a-book":    "outline://guides/keeping-a-book",
	"outline://guides/snapshot-workflow": "outline://guides/snapshot-workflow",
	"outline://book/{slug}":              "outline://book/$book",
	"outline://book/{slug}/node/{id}":    "outline://book/$book/node/$note",
}

// routeRows has the addresses to try for each route, as the source spells it.
var routeRows = map[string][]string{
	"/ui":                               {"/ui"},
	"/ui/{$}":                           {"/ui/", "/ui/?archived=1&totals=1"},
	"/ui/search":                        {"/ui/search?q=deploys&archived=1", "/ui/search?q=$note", "/ui/search?q=%231", "/ui/search?q=deploys&book=$book"},
	"/ui/review":                        {"/ui/review?archived=1"},
	"/ui/book/{slug}":                   {"/ui/book/$book"},
	"/ui/book/{slug}/{$}":               {"/ui/book/$book/"},
	"/ui/book/{slug}/node/{id}":         {"/ui/book/$book/node/$note"},
	"/ui/book/{slug}/search":            {"/ui/book/$book/search?q=deploys", "/ui/book/$book/search?q=$note"},
	"/ui/book/{slug}/history":           {"/ui/book/$book/history", "/ui/book/$book/history?node=$note"},
	"/ui/book/{slug}/history/{version}": {"/ui/book/$book/history/2"},
	"/ui/book/{slug}/review":            {"/ui/book/$book/review"},
	"/ui/book/{slug}/health":            {"/ui/book/$book/health"},
	"/ui/book/{slug}/download":          {"/ui/book/$book/download", "/ui/book/$book/download?format=json"},

	"GET /api/v1/books":                   {"/api/v1/books"},
	"GET /api/v1/books/{slug}":            {"/api/v1/books/$book"},
	"POST /api/v1/books/{slug}/decisions": {`/api/v1/books/$book/decisions {"Approve":true,"Refs":["$rule"]}`},

	"GET /{$}": {"/"},
	"/healthz": {"/healthz"},
	"/":        nil, // refuses all else
	"/mcp":     nil, // toolRows and resourceRows
}
