package command

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// purgeReport says where a text was, and where it may still be. It never repeats the text.
type purgeReport struct {
	request service.PurgeRequest
	results []service.Purged
	store   stores.Location
	// leftovers counts the mirrors of folders that are gone.
	leftovers int
}

func (r purgeReport) incomplete() bool {
	return slices.ContainsFunc(r.results, func(p service.Purged) bool {
		return p.Err != nil || len(p.Files) > 0 && !r.request.DryRun
	})
}

func (r purgeReport) text() string {
	var lines []string
	for _, p := range r.results {
		lines = append(lines, r.bookLines(p)...)
	}
	if len(lines) == 0 {
		lines = append(lines, "The text is in no place of "+r.scope()+".")
	}
	if r.request.DryRun {
		lines = append(lines, "Dry run: nothing changed.")
	}
	lines = append(lines, "", "Out of reach, so revoke the secret as well:")
	for _, place := range r.outOfReach() {
		lines = append(lines, "- "+place)
	}
	// A title or a file's name may hold it.
	return strings.ReplaceAll(strings.Join(lines, "\n"), strings.TrimSpace(r.request.Text), "[purged]")
}

func (r purgeReport) scope() string {
	if r.request.All {
		return report.Count(len(r.results), "book")
	}
	return "book '" + r.request.Slugs[0] + "'"
}

func (r purgeReport) bookLines(p service.Purged) (lines []string) {
	switch {
	case p.Err != nil:
		lines = append(lines, fmt.Sprintf("%s: NOT purged: %v", p.Slug, p.Err))
	case p.Places == service.Places{}:
	case r.request.DryRun:
		lines = append(lines, fmt.Sprintf("%s: would purge %s.", p.Slug, listPlaces(p.Places)))
	default:
		lines = append(lines, fmt.Sprintf("%s: purged %s.", p.Slug, listPlaces(p.Places)))
	}
	if len(p.Files) == 0 {
		return lines
	}
	heading := "%s: these files still hold it. Edit the documents and broken files among them, then purge again:"
	if r.request.DryRun {
		heading = "%s: these files hold it. Purge rewrites notes; documents and broken files are yours to edit first:"
	}
	lines = append(lines, fmt.Sprintf(heading, p.Slug))
	for _, file := range p.Files {
		lines = append(lines, "  "+file)
	}
	return lines
}

func listPlaces(p service.Places) string {
	return fmt.Sprintf("%s, %s, %s and %s",
		report.Count(p.Nodes, "node"),
		report.Count(p.Revisions, "revision"),
		report.Count(p.Entries, "history entry"),
		report.Count(p.Snapshots, "snapshot"))
}

func (r purgeReport) outOfReach() []string {
	places := []string{"backups, exports, git history, and what models and other machines have already read"}
	if r.request.All {
		places = append(places, "the folder books of other projects: purge there too")
	} else {
		places = append(places, "other books: --all-books covers them")
	}
	if r.leftovers > 0 {
		places = append(places, "the mirrors of folders that are gone, such as removed worktrees: outline-mcp doctor lists them")
	}
	switch r.store.Kind {
	case stores.Postgres:
		places = append(places, "PostgreSQL's own logs (WAL, statement logs), its replicas, and freed rows until VACUUM FULL")
	case stores.Embedded:
		for _, path := range copiesBeside(r.store.Path) {
			places = append(places, path+", an earlier state of this store: delete it")
		}
	default:
	}
	return places
}

// copiesBeside returns the files in which the embedded store has set earlier states aside.
func copiesBeside(path string) (copies []string) {
	folder, store := filepath.Split(path)
	entries, _ := os.ReadDir(folder) // the store was just opened there
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), store+".schema-") || entry.Name() == store+"-wal.replaced" {
			copies = append(copies, filepath.Join(folder, entry.Name()))
		}
	}
	return copies
}
