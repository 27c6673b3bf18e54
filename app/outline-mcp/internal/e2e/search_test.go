package e2e

import "testing"

func TestSearchSubcommand(t *testing.T) {
	u := newTeamUser(t)
	u.ok("call", "node_create", `{"book":"team","title":"Hotfixes","body":"A branch from the tag.","properties":{"who":"Ann, Lee"}}`)
	contains(t, u.ok("search", "may", "we", "deploy", "from", "a", "branch?"), "in all books", "Book: team", "Snippet: Never from a branch.")
	contains(t, u.ok("search", "--book", "team", `"from a branch"`), "1 match in book team", "Only from main")
	contains(t, u.ok("search", "branch", "--book", "team", "--under", "1", "--json"), `"matches":1`, `"toc_id":"1-1"`, `"path":["Deploys"]`)
	contains(t, u.ok("search", "branch", "--filter", "who=Ann, Lee", "--body"), "1 match", "Body: A branch from the tag.")
	contains(t, u.ok("search", "branch", "--limit", "1"), "1 more matches")
	contains(t, u.ok("search", "help"), "No matching nodes")
	contains(t, u.fails(1, "search"), "search needs WORDS")
}

func TestSearchSeesTheWritesOfOtherProcesses(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		u.ok("call", "init", `{"slug":"b","title":"B"}`)
		u.ok("call", "node_create", `{"book":"b","title":"Animals","body":"A fox."}`)
		server := u.connect()
		for _, where := range []string{`"book":"b"`, `"all_books":true`} {
			contains(t, server.ok("search", `{"query":"fox",`+where+`}`), "Animals")
			u.ok("call", "node_update", `{"book":"b","node_id":"1","body":"A badger."}`)
			lacks(t, server.ok("search", `{"query":"fox",`+where+`}`), "Animals")
			contains(t, server.ok("search", `{"query":"badger",`+where+`}`), "Animals")

			u.ok("call", "book_delete", `{"slug":"b","force":true}`)
			u.ok("call", "init", `{"slug":"b","title":"B"}`)
			u.ok("call", "node_create", `{"book":"b","title":"Animals","body":"A fox."}`)
			lacks(t, server.ok("search", `{"query":"badger",`+where+`}`), "Animals")
		}
	})
}
