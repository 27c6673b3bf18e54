package dsn

import (
	"regexp"
	"sync"
)

// lazyPattern compiles on first use, so that the program's start does not pay for it.
func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
