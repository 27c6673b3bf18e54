package code

func appendASCII(out []byte, files []*listed, filesOnly bool) []byte {
	for _, file := range files {
		if file.Parsed != nil {
			out = append(append(append(out, "\n📁 "...), oneLine(file.Path)...), '\n')
			if len(file.entries) == 0 && !filesOnly {
				out = append(out, "  (no parseable content)\n"...)
			}
			eachEntry(file.entries, 0, func(e entry, level int, last bool) { out = appendBranch(out, e, level, last) })
		}
		out = file.appendProblem(out)
	}
	return out
}

func appendBranch(out []byte, e entry, level int, last bool) []byte {
	branch := "├─ "
	if last {
		branch = "└─ "
	}
	out = append(append(appendSpaces(out, 2*level), branch...), e.Type...)
	if e.Name != "" {
		out = append(append(out, ": "...), e.Name...)
	}
	out = appendInt(append(out, " ["...), e.Start.Row+1)
	out = append(appendInt(append(out, ':'), e.Start.Column), ']')
	if e.Name != "" {
		out = appendInt(append(out, " :"...), e.Start.Row+1)
	}
	return append(out, '\n')
}
