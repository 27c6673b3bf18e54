package replay

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
)

// lifetime is the last stretch of commits in which a file had a declaration.
type lifetime struct {
	// added and removed are commits. removed is "" while it is there.
	added, removed string
	first, last    declaration
}

// lifetimesIn reads each version of a file up to the commit that is checked out. The result is keyed by name.
func (c clone) lifetimesIn(file string) (map[string]lifetime, error) {
	log, err := product.Git(c.ctx, c.dir, "log", "--reverse", "--first-parent", "--no-renames", "--format=%H", "--name-status", "--", file)
	if err != nil {
		return nil, err
	}
	lifetimes := map[string]lifetime{}
	for fields := strings.Fields(log); len(fields) >= 3; fields = fields[3:] {
		commit, status, source := fields[0], fields[1], ""
		if status != "D" {
			if source, err = product.Git(c.ctx, c.dir, "show", commit+":"+file); err != nil {
				return nil, err
			}
		}
		advance(lifetimes, commit, declarationsIn(file, []byte(source)))
	}
	return lifetimes, nil
}

func advance(lifetimes map[string]lifetime, commit string, declared []declaration) {
	present := map[string]bool{}
	for _, d := range declared {
		l, known := lifetimes[d.name]
		if !known || l.removed != "" {
			l = lifetime{added: commit, first: d}
		}
		l.last = d
		lifetimes[d.name], present[d.name] = l, true
	}
	for name, l := range lifetimes {
		if !present[name] && l.removed == "" {
			l.removed = commit
			lifetimes[name] = l
		}
	}
}

// lifetimes returns them by file, for the declarations that left their file and for where they may have gone.
func (c clone) lifetimes(h history, findings map[string]finding) (map[string]map[string]lifetime, error) {
	byFile := map[string]map[string]lifetime{}
	for target, d := range h.early.byTarget {
		if has(h.latest, target) {
			continue
		}
		involved := append([]declaration{d}, h.latest.byName[d.name]...)
		if to, found := h.latest.byTarget[findings[target].MovedTo]; found {
			involved = append(involved, to)
		}
		for _, other := range involved {
			if byFile[other.file] != nil || len(involved) == 1 {
				continue
			}
			var err error
			if byFile[other.file], err = c.lifetimesIn(other.file); err != nil {
				return nil, err
			}
		}
	}
	return byFile, nil
}
