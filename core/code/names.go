package code

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// mostNames is how many names an error message lists.
const mostNames = 8

// matchNames returns those of the sorted names that wanted stands for: itself if it is
// among them, else those that end in it. "Type::Method" reads as "Type.Method".
func matchNames(wanted string, names []string) []string {
	if slices.Contains(names, wanted) {
		return []string{wanted}
	}
	wanted = strings.ReplaceAll(wanted, "::", ".")
	if slices.Contains(names, wanted) {
		return []string{wanted}
	}
	var found []string
	for _, name := range names {
		if strings.HasSuffix(name, "."+wanted) {
			found = append(found, name)
		}
	}
	// A declaration may go by its name both with and without a namespace.
	return slices.DeleteFunc(found, func(name string) bool {
		for _, shorter, _ := strings.Cut(name, "."); len(shorter) > len(wanted); _, shorter, _ = strings.Cut(shorter, ".") {
			if _, known := slices.BinarySearch(names, shorter); known {
				return true
			}
		}
		return false
	})
}

// nameIndex holds the qualified names of a file, sorted, under their last part.
type nameIndex map[string][]string

func indexNames(prints *Fingerprints) nameIndex {
	index := nameIndex{}
	for _, name := range slices.Sorted(maps.Keys(prints.Declarations)) {
		index[lastName(name)] = append(index[lastName(name)], name)
	}
	return index
}

// match is matchNames, at a cost that does not grow with the file.
func (x nameIndex) match(wanted string) []string {
	if _, exact := slices.BinarySearch(x[lastName(wanted)], wanted); exact {
		return []string{wanted}
	}
	return matchNames(wanted, x[lastName(strings.ReplaceAll(wanted, "::", "."))])
}

// suggest ends a sentence with the names nearest to wanted. Names are compared
// whole and by what follows their last separator, so a moved one is found too.
func suggest(wanted string, names []string, separator string) string {
	if len(names) == 0 {
		return ""
	}
	last := func(name string) string { return name[strings.LastIndex(name, separator)+1:] }
	wanted = strings.ToLower(wanted)
	distances := make(map[string]int, len(names))
	for _, name := range names {
		lower := strings.ToLower(name)
		distances[name] = min(editDistance(wanted, lower), editDistance(last(wanted), last(lower))+1)
	}
	nearest := slices.SortedFunc(slices.Values(names), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b))
	})
	return "; nearest: " + strings.Join(nearest[:min(len(nearest), 5)], ", ")
}

func listNames(names []string) string {
	if len(names) > mostNames {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNames], ", "), len(names)-mostNames)
	}
	return strings.Join(names, ", ")
}

// editDistance looks only at the ends of long texts.
func editDistance(a, b string) int {
	const longest = 100
	a, b = a[max(0, len(a)-longest):], b[max(0, len(b)-longest):]
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
