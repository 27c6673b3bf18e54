package treesitter

// CodeRoot returns the folder that anchors are relative to.
func (s *Source) CodeRoot() string { return s.root }
