package tools

import (
	"os"
	"strings"
	"testing"
	"time"
)

func (c *client) dumped() string {
	c.t.Helper()
	return c.ok("dump", `{"format":"json","inline":true}`)
}

func TestImportOfADumpRecordsNothingHoweverItWasSaved(t *testing.T) {
	c := newGoBook(t).onDisk()
	c.ok("node_update", `{"node_id":"Naming","body":"printf(\"hi\\n\") C:\\new ? % \\u0000"}`)
	c.wait(time.Hour)
	clean := c.dumped()
	for name, content := range map[string]string{
		"clean.json":   clean,
		"WINDOWS.JSON": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"wide.json":    "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
	} {
		c.writeFile(name, content)
		c.equal(c.ok("import", `{"file_path":"`+name+`"}`),
			"Imported 'Go Rules': 4 nodes — 0 created, 0 updated, 0 deleted (0 history entries recorded)\n(book: go, version: 3)")
	}
	c.ok("init", `{"slug":"copy","title":"Copy"}`)
	c.ok("import", `{"content":`+clean+`}`) // an object, where its text is due
	c.equal(c.dumped(), clean)
}

func TestImportOfAChecklistDeletesArchivedNodesAndADryRunSaysSo(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"Errors","status":"archived"}`)
	content := quote(c.ok("checklist", `{"format":"json"}`))
	c.equal(c.ok("import", `{"dry_run":"true","content":`+content+`}`), `Dry run: would import 'Go Rules': 3 nodes — 0 created, 0 updated, 1 deleted (1 history entries would be recorded)
1 existing node(s) would be deleted, as they are not in the file
Nothing changed.
(book: go, version: 3)`)
	c.node("Errors")
	c.equal(c.ok("import", `{"content":`+content+`}`), `Imported 'Go Rules': 3 nodes — 0 created, 0 updated, 1 deleted (1 history entries recorded)
1 existing node(s) deleted, as they are not in the file
(book: go, version: 4)`)
}

func TestImportTellsASectionFromAFullDump(t *testing.T) {
	c := newGoBook(t)
	whole, section := c.dumped(), quote(c.ok("checklist", `{"format":"json","subtree_root":"1"}`))
	c.refused("import", `{"content":`+section+`}`, `"Style"`, "force")
	c.ok("node_move", `{"node_id":"Style","action":"move","new_parent":"Tests"}`)
	c.ok("import", `{"content":`+quote(whole)+`}`)
	c.equal(c.dumped(), whole)
	c.contains(c.ok("import", `{"force":true,"new_ids":true,"content":`+section+`}`),
		"Imported 'Style': 2 nodes — 2 created, 0 updated, 4 deleted; book title / max_depth changed (7 history entries recorded; new ids)")
}

func TestABadImportNamesItsCauseAndChangesNothing(t *testing.T) {
	c := newGoBook(t).onDisk()
	whole := c.dumped()
	cut, _, _ := strings.Cut(whole, "Wrap")
	c.writeFile("cut.json", cut)
	c.writeFile("book.txt", whole)
	c.writeFile("huge.json", whole)
	if err := os.Truncate("huge.json", 256<<20+1); err != nil {
		t.Fatal(err)
	}
	c.refused("import", `{"file_path":"cut.json"}`, "cut.json", `line 21, node 1-2 "Errors"`, "cut short")
	c.refused("import", `{"file_path":"huge.json"}`, "256 MiB", "outline-mcp import")
	c.refused("import", `{"file_path":"absent.json"}`, "absent.json", "no such file")
	c.refused("import", `{"file_path":"book.txt"}`, ".json")
	c.refused("import", `{}`, "file_path or content")
	c.refused("import", `{"file_path":"cut.json","content":"{}"}`, "file_path or content")
	c.refused("import", `{"content":`+quote(strings.Replace(whole, `"max_depth": 4`, `"max_depth": 1`, 1))+`}`, `line 10, node 1-1 "Naming"`, "max_depth")
}

func TestOnlyAPersonImportsOverAProtectedNode(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"Style","properties":{"protected":"true"}}`)
	edited := `{"content":` + quote(strings.Replace(c.dumped(), "short names", "any names", 1)) + `}`
	c.refused("import", edited, "protected")
	c.contains(c.person().ok("import", edited), "1 updated")
}
