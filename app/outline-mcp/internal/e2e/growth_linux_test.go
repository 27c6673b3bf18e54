package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
)

// storeBytes returns the size of the embedded store's files, or of PostgreSQL's tables.
func (u *user) storeBytes() (total int64) {
	u.t.Helper()
	url := u.databaseURL()
	if path, embedded := strings.CutPrefix(url, "sqlite:"); embedded {
		for _, suffix := range []string{"", "-wal"} {
			if info, err := os.Stat(path + suffix); err == nil {
				total += info.Size()
			}
		}
		return total
	}
	const query = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
	out, err := exec.Command(filepath.Join(postgrestest.Programs(u.t), "psql"), "--no-psqlrc", "-Atc", query, url).Output()
	mustDo(u.t, err)
	total, err = strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
	mustDo(u.t, err)
	return total
}

// noise is text that PostgreSQL cannot compress.
func noise(bytes int) string {
	var text strings.Builder
	for random := rand.New(rand.NewPCG(1, 1)); text.Len() < bytes; {
		text.WriteString(strconv.FormatUint(random.Uint64(), 36) + " ")
	}
	return text.String()
}

// scripts/bench appends measures the full 2,000.
func TestHistoryGrowsWithTheEditAndADeleteGivesSpaceBack(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		const noteBytes = 200_000
		u = u.with("OUTLINE_MCP_BOOK=log")
		u.ok("call", "init", `{"slug":"kept","title":"Kept"}`)
		empty, server := u.storeBytes(), u.connect()
		server.ok("init", `{"slug":"log","title":"Log"}`)
		server.ok("node_create", `{"title":"Log","body":"`+noise(noteBytes)+`\n"}`)
		appends := faultRounds(t, 60)
		for i := range appends {
			server.ok("node_update", fmt.Sprintf(`{"node_id":"Log","append":"\nEntry %d."}`, i))
		}
		contains(t, server.ok("node_history", fmt.Sprintf(`{"node_id":"Log","offset":%d}`, appends)), fmt.Sprintf("+Entry %d.", appends-1))
		server.ok("undo", fmt.Sprintf(`{"version":%d}`, appends+2))
		mustDo(t, server.close())
		if url := u.databaseURL(); strings.HasPrefix(url, "postgres") {
			postgrestest.Exec(t, url, "VACUUM FULL outline_nodes") // earlier versions of the node's own row
		}
		grown := u.storeBytes() - empty
		if most := int64(6*noteBytes + 2000*appends); grown > most {
			t.Errorf("%d appends took %d bytes, over %d", appends, grown, most)
		}

		u.connect().ok("book_delete", `{"slug":"log","force":true}`)
		if left := u.storeBytes() - empty; left > grown/2 {
			t.Errorf("the delete left %d of %d bytes", left, grown)
		}
	})
}

// To number a move, history takes back the later commits, of which it needs only where each node stood.
func TestHistoryOfOneNoteDoesNotReadAnothersUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("OUTLINE_MCP_BOOK=log").underSmallMemoryCap()
	c := u.serveHTTP().client("").initialized()
	c.ok("init", `{"slug":"log","title":"Log"}`)
	c.ok("node_batch_create", `{"nodes":[{"title":"Log","body":"`+noise(230_000)+`"},{"title":"Empty"}]}`)
	c.ok("node_move", `{"node_id":"Empty","action":"move","position":0}`)
	for i := range 990 {
		c.ok("node_update", fmt.Sprintf(`{"node_id":"Log","append":"\nEntry %d."}`, i))
	}
	contains(t, c.ok("node_history", `{"node_id":"Empty"}`), "2 → 1")
	contains(t, c.ok("book_history", `{"offset":985}`), "2 → 1")
	contains(t, c.get("/ui/book/log/history", http.StatusOK), "993")
	contains(t, c.get("/ui/book/log/history/3", http.StatusOK), "Empty")

	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.process.Process.Pid))
	mustDo(t, err)
	var peakKiB int
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(rest, &peakKiB); err != nil || peakKiB > 200<<10 {
		t.Errorf("the server took %d MiB: %v", peakKiB>>10, err)
	}
}
