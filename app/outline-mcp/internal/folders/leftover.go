package folders

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// labelName is the file in a mirror that has the path of its folder.
const labelName = "folder.txt"

// Leftover is the mirror of a folder that is gone. It is never removed unasked:
// the folder may be on another branch, or on a disk that is not mounted.
type Leftover struct{ Mirror, Folder string }

func (s *Store) labelMirror() {
	_ = os.WriteFile(filepath.Join(s.Mirror(), labelName), []byte(s.files.Path), 0o600) // without it the mirror is only never listed
}

// Leftovers returns those among the mirrors in data, apart from those of the router's own folders.
func (r *Router) Leftovers(data string) (left []Leftover) {
	own := r.listed()
	mirrors, _ := os.ReadDir(data) // none on an error
	for _, entry := range mirrors {
		mirror := filepath.Join(data, entry.Name())
		label, err := os.ReadFile(filepath.Join(mirror, labelName))
		folder := string(label)
		if err != nil || folder == "" || slices.ContainsFunc(own, func(l Listed) bool { return l.Path == folder }) {
			continue
		}
		if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
			left = append(left, Leftover{mirror, folder})
		}
	}
	return left
}
