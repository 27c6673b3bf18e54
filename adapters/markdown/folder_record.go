package markdown

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path"
	"path/filepath"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// git takes a folder's manifest back with its files, and the folder then looks as
// if the last export had never been. A record, which is a copy of the manifest
// that is kept elsewhere, tells the two apart.

// recordFolder returns "" if no record is kept.
func (w *folderWriter) recordFolder() string {
	absolute, err := filepath.Abs(w.root.Name())
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil || w.Records == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(absolute))
	return filepath.Join(w.Records, hex.EncodeToString(sum[:10]))
}

// saveRecord ignores failure: the export is made, and only a later check is lost.
func (w *folderWriter) saveRecord(listing string) {
	folder := w.recordFolder()
	if folder == "" || os.MkdirAll(folder, 0o700) != nil {
		return
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return
	}
	defer root.Close()
	_ = replaceFile(root, manifestName, listing, false)
}

// checkNotTakenBack refuses to write again what the last export wrote and the
// folder has since lost. files are those that the folder holds, by node.
func (w *folderWriter) checkNotTakenBack(listed *manifest, files map[book.ID]*mdimport.Note) error {
	folder := w.recordFolder()
	if w.Force || w.Past == nil || listed == nil || folder == "" {
		return nil
	}
	record, _ := readManifest(os.DirFS(folder), ".") // nil if it is missing or damaged
	if record == nil {
		return nil
	}
	for _, last := range record.files {
		n, file := w.book.Node(last.ID), files[last.ID]
		if n == nil {
			continue
		}
		if file == nil {
			if w.lineages[n.ID] != nil || w.book.Retired(n.ID) {
				continue
			}
			return fault.Conflict.Errorf("%s was taken out of the export since it was written, as by git revert or a checkout. Nothing was written: remove or archive its node to follow the folder, or export with --force to write it again",
				path.Join(w.root.Name(), last.Path))
		}
		older, err := file.Exported.OlderThan(last.State, n, w.Past(n.ID))
		if err != nil {
			return err
		}
		if older {
			return fault.Conflict.Errorf("%s went back to an earlier state since the last export, as by git revert or a checkout. Nothing was written: import the folder with --force to take that into the book, or export with --force to write the book's again",
				path.Join(w.root.Name(), file.Path))
		}
	}
	return nil
}
