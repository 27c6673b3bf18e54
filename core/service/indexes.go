package service

// indexes are a warm book's derived data: built on first use, then kept up with
// the book through Book.Diff.
type indexes struct{}

// weight estimates their bytes. It is called under the cache's lock, so it must not wait.
func (*indexes) weight() int { return 0 }
