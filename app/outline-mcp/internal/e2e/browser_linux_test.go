package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
)

func TestPagesOfHugeNotesFitIn512MiB(t *testing.T) {
	u := newUser(t).underSmallMemoryCap()
	c := u.serveHTTP().client("").initialized()
	c.ok("init", `{"slug": "b", "title": "B"}`)
	const size = 1<<20 - 1000
	var readers sync.WaitGroup
	for i, unit := range []string{">", "- a\n", "*a* ", "[[a]]", "a\n\n", "Plain words and nothing else. "} {
		c.ok("node_create", fmt.Sprintf(`{"title": "Note", "body": %q}`, strings.Repeat(unit, size/len(unit))))
		for range 4 {
			readers.Go(func() {
				page := c.get(fmt.Sprint("/ui/book/b/search?q=%23", i+1), http.StatusOK)
				if plain := strings.Contains(page, "shown as plain text"); plain != (len(unit) < 10) {
					t.Errorf("a body of %q: plain text is %v", unit, plain)
				}
			})
		}
	}
	readers.Wait()

	// The fifth note's diff has 700,000 lines.
	address := regexp.MustCompile(`/ui/book/b/history/6\?node=[\w-]+`).FindString(c.get("/ui/book/b/history/6", http.StatusOK))
	for range 2 {
		readers.Go(func() { contains(t, c.get(address, http.StatusOK), "@@ -0,0") })
	}
	readers.Wait()

	// Whole, these states would take 400 MB.
	for range 200 {
		c.ok("node_update", `{"node_id": "6", "append": "."}`)
	}
	for _, page := range []string{"/history?limit=1000", "/history?limit=1000&author=test", "/search?q=%236"} {
		c.get("/ui/book/b"+page, http.StatusOK)
	}
}
