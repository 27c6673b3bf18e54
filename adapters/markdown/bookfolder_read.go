package markdown

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/folderbook"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Contents are the files of a folder book at one moment.
type Contents struct {
	*folderbook.Layout
	// Settings is nil while the file that holds them is broken.
	Settings *book.Settings

	site    site
	files   []*folderbook.File
	entries []entry
	broken  []service.BrokenFile
	missing bool
}

// parsedFile is a file with the sum of the bytes that it was parsed from.
type parsedFile struct {
	Sum checksum
	*folderbook.File
}

type savedParses struct {
	Reader string
	Site   site
	Files  []parsedFile
}

// Read reads the folder. It parses only the files that it has not parsed before.
func (f *BookFolder) Read(ctx context.Context) (*Contents, error) {
	if _, err := f.confined(f.Path, f.Name); err != nil {
		return nil, err
	}
	c := &Contents{site: f.site()}
	if f.parsed == nil {
		f.parsed = f.loadParses(c.site)
	}
	earlier, holders := map[string]entry{}, map[book.ID]string{}
	if f.seen.Load() == nil {
		f.Reload()
	}
	if seen := f.seen.Load(); seen != nil {
		holders = seen.files()
		for _, e := range seen.entries {
			earlier[e.Path] = e
		}
	}
	all, err := f.list(ctx, func(name string, s stamp) (examined, bool) {
		e, file := earlier[name], f.parsed[name]
		e.ID = book.Root
		return examined{entry: e}, file.File != nil && file.Sum == e.Sum && e.Stamp == s && !e.Doubtful
	})
	if err != nil {
		return nil, err
	}
	if top := all[0]; f.only == "" && top.err != nil {
		return nil, unreadable(f.Name, top.err)
	}
	c.missing = all[0].Sum == checksum{}
	if err := f.parseAll(ctx, c, all); err != nil {
		return nil, err
	}
	c.Layout = folderbook.Assemble(c.site.Name, c.files, holders)
	for _, file := range c.Broken {
		c.addBroken(f, file.Path, file.Problem)
	}
	f.readSettings(c, all)
	c.setEntries(all)
	return c, nil
}

func (c *Contents) addBroken(f *BookFolder, name, problem string) {
	c.broken = append(c.broken, service.BrokenFile{Path: f.shown(name), Problem: problem})
}

func (c *Contents) setEntries(all []examined) {
	ids := make(map[string]book.ID, len(c.files))
	for _, n := range c.Nodes {
		if file := c.Places[n.ID].File; file != nil && ids[file.Path] == book.Root {
			ids[file.Path] = n.ID
		}
	}
	c.entries = make([]entry, len(all))
	for i, e := range all {
		e.ID = ids[e.Path]
		file := c.Places[e.ID].File
		e.Note = file != nil && file.Note != nil
		c.entries[i] = e.entry
	}
}

func (f *BookFolder) parseAll(ctx context.Context, c *Contents, all []examined) error {
	// Up to this many files are parsed again by each process rather than saved.
	const worthSaving = 16
	all = slices.DeleteFunc(slices.Clone(all), func(e examined) bool {
		name := path.Base(e.Path)
		return e.Sum == (checksum{}) || e.folder && e.err == nil || name == settingsName || name == manifestName
	})
	c.files = make([]*folderbook.File, len(all))
	fresh := make(chan int, len(all))
	for i, e := range all {
		if known := f.parsed[e.Path]; known.File != nil && known.Sum == e.Sum {
			c.files[i] = known.File
		} else {
			fresh <- i
		}
	}
	close(fresh)
	count := len(fresh)
	var parsers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		parsers.Go(func() {
			for i := range fresh {
				if ctx.Err() == nil {
					c.files[i] = c.site.parse(all[i])
				}
			}
		})
	}
	parsers.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}

	f.parsed = make(map[string]parsedFile, len(all))
	for i, e := range all {
		f.parsed[e.Path] = parsedFile{e.Sum, c.files[i]}
	}
	if count >= worthSaving {
		f.saveParses(c)
	}
	return nil
}

func (f *BookFolder) saveParses(c *Contents) {
	saved := savedParses{Reader: f.Reader, Site: c.site}
	for _, file := range c.files {
		if book.CheckText("", file.Path) == nil {
			saved.Files = append(saved.Files, f.parsed[file.Path])
		}
	}
	if data, err := json.Marshal(saved); err == nil {
		f.saveCache("parsed", string(data))
	}
}

func (f *BookFolder) loadParses(s site) map[string]parsedFile {
	parsed := map[string]parsedFile{}
	data, err := os.ReadFile(f.privateFile("parsed"))
	var saved savedParses
	if err != nil || json.Unmarshal(data, &saved) != nil || saved.Reader != f.Reader || saved.Site != s {
		return parsed
	}
	for _, file := range saved.Files {
		if file.File != nil {
			parsed[file.Path] = file
		}
	}
	return parsed
}

// site is what a file's meaning depends on besides its path and bytes.
type site struct {
	// Folder is absolute, and InProject leads to it from the project, if there is one.
	Folder, InProject string
	// Name is the same in every clone.
	Name string
	// Importer, unless "", is the file that imports all the others.
	Importer string
}

func (f *BookFolder) site() site {
	inRepository := f.inRepository()
	return site{
		Folder:    filepath.ToSlash(f.folder),
		InProject: cmp.Or(f.below(f.Project), inRepository),
		Name:      cmp.Or(inRepository, filepath.Base(f.folder)),
		Importer:  f.importer(),
	}
}

func (s site) parse(e examined) *folderbook.File {
	file := &folderbook.File{Path: e.Path, Modified: book.TimeOf(time.Unix(0, e.Stamp.Modified)), Linked: e.linked}
	file.Imported = s.Importer != "" && e.Path != s.Importer
	err := e.err
	if err == nil {
		err = s.fill(file, e.data)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		file.Problem = "it cannot be read: " + pathErr.Err.Error()
	} else if err != nil {
		file.Problem = err.Error()
	}
	return file
}
