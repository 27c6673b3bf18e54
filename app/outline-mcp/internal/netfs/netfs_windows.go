package netfs

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

func kindAt(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(path) + `\`)
	if err != nil || windows.GetDriveType(root) != windows.DRIVE_REMOTE {
		return ""
	}
	return "a network drive"
}
