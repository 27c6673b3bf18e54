//go:build !linux && !darwin

package markdown

import "errors"

func renameAt(int, string, int, string, renaming) error { return errors.ErrUnsupported }
