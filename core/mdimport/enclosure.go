package mdimport

import "strings"

// enclosures are what other dialects put around text that is not Markdown:
// formulas, comments, and the code blocks of Jekyll and Hugo.
var enclosures = []struct {
	opener, closer string
	// alone is set if the opener means something else beside other text.
	alone bool
}{
	{opener: "$$", closer: "$$"},
	{opener: `\[`, closer: `\]`, alone: true},
	{opener: `\begin{`, closer: `\end{`},
	{opener: "%%", closer: "%%"},
	{opener: "{/*", closer: "*/}"},
	{opener: "{% comment", closer: "endcomment"},
	{opener: "{% highlight", closer: "endhighlight"},
	{opener: "{{< highlight", closer: "/highlight"},
}

// CloserOf returns what ends the text that is not Markdown, if a line starts
// or ends with an opener of such text that it does not close. Else it returns "".
func CloserOf(line string) string {
	line = strings.TrimSpace(line)
	for _, e := range enclosures {
		rest, starts := strings.CutPrefix(line, e.opener)
		ends := strings.HasSuffix(line, " "+e.opener) && strings.Count(line, e.opener) == 1
		if line == e.opener || !e.alone && (ends || starts && !strings.Contains(rest, e.closer)) {
			return e.closer
		}
	}
	return ""
}
