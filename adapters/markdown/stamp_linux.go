package markdown

import (
	"io/fs"
	"syscall"
)

func stampOf(info fs.FileInfo) stamp {
	raw := info.Sys().(*syscall.Stat_t)
	return stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: raw.Ctim.Nano(), Inode: raw.Ino}
}
