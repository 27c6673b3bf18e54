package markdown

import "golang.org/x/sys/unix"

func renameAt(fromFolder int, from string, toFolder int, to string, how renaming) error {
	flag := uint(unix.RENAME_NOREPLACE)
	if how == exchanging {
		flag = unix.RENAME_EXCHANGE
	}
	return unix.Renameat2(fromFolder, from, toFolder, to, flag)
}
