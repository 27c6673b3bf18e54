package markdown

// The two readers of an outline entry, and its writer, for tests that compare them.
var (
	ScanMetadata  = scanMetadata
	ParseMetadata = parseMetadata
	FormatNode    = formatNode
)
