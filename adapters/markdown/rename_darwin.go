package markdown

import "golang.org/x/sys/unix"

func renameAt(fromFolder int, from string, toFolder int, to string, how renaming) error {
	flag := uint32(unix.RENAME_EXCL)
	if how == exchanging {
		flag = unix.RENAME_SWAP
	}
	return unix.RenameatxNp(fromFolder, from, toFolder, to, flag)
}
