//go:build !linux && !darwin && !windows

package netfs

func kindAt(string) string { return "" }
