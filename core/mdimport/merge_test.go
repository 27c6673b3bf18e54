package mdimport_test

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// guide is a file with a heading for each pair of a title and a body.
func guide(sections ...[2]string) *mdimport.Source {
	file := &mdimport.Note{Path: "guide.md", Title: "guide"}
	for _, s := range sections {
		file.Children = append(file.Children, &mdimport.Note{Path: file.Path, Headings: s[:1], Title: s[0], Body: s[1]})
	}
	return &mdimport.Source{Name: file.Path, Files: 1, Notes: []*mdimport.Note{file}}
}

func merged(t *testing.T, b *book.Book, source *mdimport.Source, options mdimport.Options) (*book.Book, mdimport.Report) {
	t.Helper()
	e := b.Edit(book.Actor{}, 1)
	report := must(mdimport.Merge(e, source, options))
	next, _, err := e.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return next, report
}

func TestImportingAgainFollowsTheSourceAndKeepsEdits(t *testing.T) {
	first := guide([2]string{"Build", "make"}, [2]string{"Test", "make test"}, [2]string{"Old", "gone soon"})
	b, _ := merged(t, must(book.New("b", "B", book.DefaultDepth)), first, mdimport.Options{})
	if again, _ := merged(t, b, first, mdimport.Options{}); again != b {
		t.Fatal("the same source changed the book")
	}

	e := b.Edit(book.Actor{}, 2)
	must(e.Update(must(b.Resolve("Test")).ID, book.Patch{Body: new("edited here")}))
	second := guide([2]string{"Build", "go build"}, [2]string{"Test", "go test"})
	next, report := merged(t, e.Book(), second, mdimport.Options{})
	build, test, old := must(next.Resolve("Build")), must(next.Resolve("Test")), must(next.Resolve("Old"))
	if build.Body != "go build" || build.ID != must(b.Resolve("Build")).ID {
		t.Errorf("Build is %+v", build)
	}
	if test.Body != "edited here" || len(report.Kept) != 1 {
		t.Errorf("Test holds %q, and %d notes were kept", test.Body, len(report.Kept))
	}
	if old.Status != book.Archived {
		t.Errorf("a heading that is gone is %s", old.Status)
	}

	forced, _ := merged(t, next, second, mdimport.Options{Force: true})
	if body := must(forced.Resolve("Test")).Body; body != "go test" {
		t.Errorf("force left %q", body)
	}
}
