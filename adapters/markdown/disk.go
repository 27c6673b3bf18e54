package markdown

import (
	"cmp"
	"crypto/rand"
	"os"
	"path"
)

func openFolder(name string) (*os.Root, error) {
	if err := os.MkdirAll(name, 0o777); err != nil {
		return nil, diskFault("create the folder", name, err)
	}
	folder, err := os.OpenRoot(name)
	if err != nil {
		return nil, diskFault("open", name, err)
	}
	return folder, nil
}

// replaceFile writes a file whole or not at all, keeping its permissions. With
// flush it also survives a power cut.
func replaceFile(folder *os.Root, name, content string, flush bool) error {
	temporary := path.Join(path.Dir(name), ".outline-"+rand.Text()+".tmp")
	file, err := folder.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return diskFault("write", path.Join(folder.Name(), name), err)
	}
	if old, statErr := folder.Stat(name); statErr == nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = file.WriteString(content)
	}
	if err == nil && flush {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = folder.Rename(temporary, name)
	}
	if err != nil {
		_ = folder.Remove(temporary) // the first error is the one to report
		return diskFault("write", path.Join(folder.Name(), name), err)
	}
	return nil
}
