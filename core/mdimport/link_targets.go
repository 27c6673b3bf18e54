package mdimport

import "slices"

// LinkTargets resolves the references of notes among themselves, as an import
// does. The list is flat, with a file before its headings. The result gives the
// indexes that each index links to.
func LinkTargets(notes []*Note) map[int][]int {
	if !slices.ContainsFunc(notes, func(note *Note) bool { return len(note.References) > 0 }) {
		return nil
	}
	items, indexes := make([]*item, len(notes)), make(map[*item]int, len(notes))
	for i, note := range notes {
		items[i] = &item{Note: note}
		indexes[items[i]] = i
	}
	t := indexTargets(items)
	links := map[int][]int{}
	for i, it := range items {
		seen := map[*item]bool{nil: true, it: true}
		for _, ref := range it.References {
			if target := t.find(it, ref); !seen[target] {
				seen[target] = true
				links[i] = append(links[i], indexes[target])
			}
		}
	}
	return links
}
