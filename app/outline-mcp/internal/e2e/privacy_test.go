package e2e

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// secretWord is in the slug and in every text of the books outside the caller's
// list. Their slugs sort first, so they would shift every shelf number.
const (
	secretWord  = "aardvark"
	outsideSlug = secretWord + "-plans"
	folderSlug  = secretWord + "-files"
	insideSlug  = "team"
)

// seededBook is a book that has some of all that a book can hold.
type seededBook struct{ slug, part, note, rule string }

var anID = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}`)

func seedBook(owner httpClient, slug, word string) seededBook {
	owner.t.Helper()
	b := seededBook{slug: slug}
	call := func(tool, arguments string) string {
		return owner.ok(tool, strings.ReplaceAll(b.fill(arguments), "$word", word))
	}
	call("init", `{"slug":"$book","title":"Book $word"}`)
	b.part = anID.FindString(call("node_create", `{"book":"$book","title":"Part $word","by":"$word","properties":{"inject":"true"},"body":"Always $word."}`))
	b.note = anID.FindString(call("node_create", `{"book":"$book","parent":"$part","title":"Deploys $word","body":"Deploys are rolled back with $word.",
		"anchors":["src/deploy.go#Deploy"],"properties":{"routing":"$word"}}`))
	b.rule = anID.FindString(call("node_create", `{"book":"$book","title":"Rule $word","body":"Mind $word.","properties":{"applies_to":"src/**"}}`))
	call("node_create", `{"book":"$book","title":"Old deploys $word","status":"archived"}`)
	call("snapshot_create", `{"book":"$book","label":"first"}`)
	call("link_add", `{"book":"$book","from":"$note","to":"$rule","rel":"see_also"}`)
	call("revision_propose", `{"book":"$book","node_id":"$note","body":"Deploys need $word."}`)
	call("revision_propose", `{"book":"$book","node_id":"$rule","body":"Mind $word well."}`)
	return b
}

func (b seededBook) fill(row string) string {
	return strings.NewReplacer("$book", b.slug, "$part", b.part, "$note", b.note, "$rule", b.rule).Replace(row)
}

func (b seededBook) in(slug string) seededBook {
	b.slug = slug
	return b
}

// qualified names the nodes as outline:SLUG/ID.
func (b seededBook) qualified() seededBook {
	prefix := "outline:" + b.slug + "/"
	return seededBook{"", prefix + b.part, prefix + b.note, prefix + b.rule}
}

// privacyWalk is one caller's way through the table.
type privacyWalk struct {
	httpClient
	owner           httpClient
	inside, outside seededBook
}

// startWalk grants a caller access to a server whose own default book and further layer are the outside books.
func (u *user) startWalk(grant ...string) privacyWalk {
	u.t.Helper()
	u.writeFile("code/src/deploy.go", "package src\n\nfunc Deploy() {}\n")
	u.writeFile("notes/deploys.md", "# Deploys "+secretWord+"\nDeploys are rolled back with "+secretWord+".\n")
	u.writeFile("exports/.keep", "")
	ownerToken, token := u.addAccess("owner", "--role", "review"), u.addAccess("caller", grant...)
	server := u.serveHTTP("--book", outsideSlug, "--also", folderSlug+"=./notes", "--code-root", "code", "--files-dir", "exports")
	w := privacyWalk{httpClient: server.client(token), owner: server.client(ownerToken)}
	w.inside, w.outside = seedBook(w.owner, insideSlug, "public"), seedBook(w.owner, outsideSlug, secretWord)
	u.writeFile("code/src/deploy.go", "package src\n\nfunc Deploy() { panic(1) }\n")
	return w
}

// askAll asks every row in every way that could lead outside, and returns the
// answers by question. For a caller who is held to the inside book it changes nothing.
func (w privacyWalk) askAll(writes bool) map[string]string {
	answers := map[string]string{}
	for _, row := range toolRows {
		changes, namesNodes := mcp.ChangesBook(row.tool), w.outside.fill(row.arguments) != (seededBook{slug: outsideSlug}).fill(row.arguments)
		if changes && !writes {
			continue
		}
		ask := func(endpoint string, b seededBook) {
			c := w.httpClient
			c.query = endpoint
			arguments := strings.ReplaceAll(b.fill(row.arguments), "$version", "2")
			answers[row.tool+" "+arguments+" at /mcp"+endpoint] = c.rpc("tools/call", row.tool, fmt.Sprintf(`"name":%q,"arguments":%s`, row.tool, arguments))
		}
		ask("", w.outside)
		ask("", w.outside.in(folderSlug))
		if !strings.Contains(row.arguments, `"slug"`) { // there it is simply no slug
			ask("", w.outside.in("outline:"+outsideSlug))
		}
		ask("", w.outside.in(""))
		ask("", w.outside.qualified())
		ask("/"+outsideSlug, w.outside.in(""))
		ask("?book="+outsideSlug, w.outside.in(""))
		ask("?also="+outsideSlug+","+folderSlug, w.outside.in(""))
		if namesNodes || !changes {
			ask("", w.outside.in(insideSlug))
			ask("", w.outside.in("1"))
			ask("", w.outside.in("2"))
			ask("", w.outside.qualified().in(insideSlug))
			ask("/"+insideSlug+"?also="+outsideSlug, w.outside.in(""))
		}
		if !changes {
			ask("", w.inside)
			ask("/"+insideSlug+"?also="+outsideSlug+","+folderSlug, w.inside.in(""))
		}
	}
	for _, b := range []seededBook{w.inside, w.outside, w.outside.in(folderSlug), w.outside.in(insideSlug), w.outside.in("1")} {
		for _, row := range resourceRows {
			answers[b.fill(row)] = w.read(b.fill(row))
		}
		for _, row := range slices.Concat(slices.Collect(maps.Values(routeRows))...) {
			if isPost := strings.Contains(row, " "); !isPost || writes && b != w.inside {
				_, answers[b.fill(row)] = w.visit(b.fill(row))
			}
		}
	}
	for _, typed := range []string{"", secretWord[:1]} {
		answers["complete "+typed] = w.rpc("completion/complete", "",
			fmt.Sprintf(`"ref":{"type":"ref/resource","uri":"outline://book/{slug}"},"argument":{"name":"slug","value":%q}`, typed))
	}
	for _, method := range []string{"server/discover", "tools/list", "prompts/list", "resources/list", "resources/templates/list"} {
		answers[method] = w.rpc(method, "")
	}
	return answers
}

func (w privacyWalk) read(uri string) string {
	return w.rpc("resources/read", uri, fmt.Sprintf(`"uri":%q`, uri))
}

// visit gets an address, or posts what follows it after a space. The answer includes the headers.
func (w privacyWalk) visit(row string) (status int, answer string) {
	w.t.Helper()
	path, content, isPost := strings.Cut(row, " ")
	request := w.newRequest(http.MethodGet, path, strings.NewReader(content))
	if isPost {
		request.Method = http.MethodPost
	}
	if path == "/" {
		request.SetBasicAuth("reader", w.token) // it leads to the view
	}
	status, header, body := w.do(request)
	if header.Get("Content-Type") == "application/gzip" {
		plain, err := gzip.NewReader(strings.NewReader(body))
		if err != nil {
			w.t.Fatal(err)
		}
		text, _ := io.ReadAll(plain)
		body = string(text)
	}
	header.Del("Date")
	header.Del("Content-Length")
	return status, fmt.Sprintln(status, header, body)
}

// leakIn returns what an answer tells of the outside books. It may repeat the
// ids that the question gave, and no slug at all.
func (w privacyWalk) leakIn(question, answer string) string {
	for _, id := range []string{w.outside.part, w.outside.note, w.outside.rule} {
		if !strings.Contains(question, id) && strings.Contains(answer, id[:8]) {
			return id
		}
	}
	if at := strings.Index(strings.ToLower(answer), secretWord); at >= 0 {
		return answer[max(0, at-150):min(len(answer), at+150)]
	}
	return ""
}

// useInside runs each row inside the caller's book, where it must work as far as the role allows.
func (w privacyWalk) useInside(role string) {
	check := func(question, answer string, works, shouldWork bool) {
		if works != shouldWork || w.leakIn(question, answer) != "" {
			w.t.Errorf("%s as %s: %.600s", question, role, answer)
		}
	}
	for _, row := range resourceRows {
		answer := w.read(w.inside.fill(row))
		check(row, answer, strings.Contains(answer, `"contents"`), true)
	}
	for _, row := range slices.Concat(slices.Collect(maps.Values(routeRows))...) {
		status, answer := w.visit(w.inside.fill(row))
		check(row, answer, status == http.StatusOK, role != "read" || !strings.Contains(row, " "))
	}
	version := "2"
	for _, row := range toolRows {
		answer, err := w.call(row.tool, strings.ReplaceAll(w.inside.fill(row.arguments), "$version", version))
		check(row.tool+" "+row.arguments, fmt.Sprint(answer, err), err == nil, role != "read" || !mcp.ChangesBook(row.tool))
		if found := regexp.MustCompile(`version: (\d+)\)$`).FindStringSubmatch(answer); found != nil {
			version = found[1]
		}
	}
}

// passingTime matches what may differ between two answers because time has passed.
var passingTime = regexp.MustCompile(`just now|\d+ ?\w+ ago|\d{4}-\d\d-\d\d[T ][\d:.]+Z?|\d{13}`)

func TestABookOutsideTheListDoesNotExist(t *testing.T) {
	for _, role := range []string{"read", "write", "review"} {
		t.Run(role, func(t *testing.T) {
			u := newUser(t)
			w := u.startWalk("--role", role, "--books", insideSlug)
			state := func() string {
				return w.owner.ok("book_history", `{}`) + w.owner.ok("snapshot_list", `{}`) + w.owner.ok("shelf", `{}`)
			}
			before := state()
			present := w.askAll(true)
			for question, answer := range present {
				if leak := w.leakIn(question, answer); leak != "" {
					t.Errorf("%s tells: %s", question, leak)
				}
			}
			if after := state(); after != before {
				t.Errorf("the questions changed a book:\n%s", cmp.Diff(before, after))
			}

			// Counts, scores and the choice of words must not depend on the outside books either.
			w.owner.ok("book_delete", `{"slug":"`+outsideSlug+`","force":true}`)
			if err := os.RemoveAll(filepath.Join(u.dir, "notes")); err != nil {
				t.Fatal(err)
			}
			for question, answer := range w.askAll(true) {
				if diff := cmp.Diff(passingTime.ReplaceAllString(present[question], ""), passingTime.ReplaceAllString(answer, "")); diff != "" {
					t.Errorf("%s is answered otherwise once the outside books are gone:\n%s", question, diff)
				}
			}

			w.outside = seedBook(w.owner, outsideSlug, secretWord)
			w.useInside(role)
		})
	}
}

// Without this, a row that is simply mistyped would pass for one that keeps the secret.
func TestEveryRowShowsTheOutsideBookToWhoeverMayReadIt(t *testing.T) {
	w := newUser(t).startWalk("--role", "read")
	answers := w.askAll(false)
	questions := []string{"complete ", "complete a"}
	for _, row := range toolRows {
		if !mcp.ChangesBook(row.tool) && row.tool != "code_outline_version" {
			questions = append(questions, row.tool+" "+w.outside.fill(row.arguments)+" at /mcp")
		}
	}
	for _, row := range slices.Concat(slices.Concat(slices.Collect(maps.Values(routeRows))...), slices.Collect(maps.Values(resourceRows))) {
		if !strings.Contains(row, " ") && row != "/healthz" && !strings.Contains(row, "guides") {
			questions = append(questions, w.outside.fill(row))
		}
	}
	for _, question := range questions {
		if w.leakIn(question, answers[question]) == "" {
			t.Errorf("%s shows nothing of the book: %.600s", question, answers[question])
		}
	}
}

func TestTheTableHasEveryToolResourceAndRoute(t *testing.T) {
	var tools []string
	for _, row := range toolRows {
		tools = append(tools, row.tool)
	}
	c := newUser(t).serveHTTP().client("")
	var listed struct {
		Result struct {
			Resources         []struct{ URI string }
			ResourceTemplates []struct{ URITemplate string }
			Prompts           []struct{ Name string }
		}
	}
	for _, method := range []string{"resources/list", "resources/templates/list", "prompts/list"} {
		if err := json.Unmarshal([]byte(c.rpc(method, "")), &listed); err != nil {
			t.Fatal(err)
		}
	}
	var resources []string
	for _, resource := range listed.Result.Resources {
		resources = append(resources, resource.URI)
	}
	for _, template := range listed.Result.ResourceTemplates {
		resources = append(resources, template.URITemplate)
	}
	for _, prompt := range listed.Result.Prompts {
		t.Errorf("the table has no prompts, such as %s", prompt.Name)
	}
	for name, lists := range map[string][2][]string{
		"toolRows":     {tools, mcp.ToolNames()},
		"resourceRows": {slices.Collect(maps.Keys(resourceRows)), resources},
		"routeRows":    {slices.Collect(maps.Keys(routeRows)), routesInSource(t)},
	} {
		sorted := func(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
		if diff := cmp.Diff(sorted(lists[0]), sorted(lists[1])); diff != "" {
			t.Errorf("%s (-) differs from what the server has (+):\n%s", name, diff)
		}
	}
}

// routesInSource finds the patterns that are keys of a table of routes, or are
// given to a mux. An http.ServeMux cannot be asked for them.
func routesInSource(t *testing.T) (patterns []string) {
	t.Helper()
	const pattern = `"((?:[A-Z]+ )?/[^"]*)"`
	registration := regexp.MustCompile(`(?m)^\s*` + pattern + `:|(?:Handle|HandleFunc|mount)\(` + pattern)
	for _, folder := range []string{"transport/web", "app/outline-mcp/internal/httpserver"} {
		files, _ := filepath.Glob(filepath.Join(repositoryRoot, folder, "*.go"))
		for _, file := range files {
			if strings.HasSuffix(file, "_test.go") {
				continue
			}
			for _, match := range registration.FindAllStringSubmatch(readPage(t, file), -1) {
				patterns = append(patterns, match[1]+match[2])
			}
		}
	}
	return patterns
}

func TestTheSharedFolderIsClosedToACallerWithAList(t *testing.T) {
	u := newUser(t)
	w := u.startWalk("--role", "review", "--books", insideSlug)
	w.owner.ok("dump", `{"output_dir":".","filename":"backup.json"}`)
	backup := readPage(t, filepath.Join(u.dir, "exports", "backup.json"))

	there := w.refused("import", `{"book":"team","file_path":"backup.json"}`)
	contains(t, there, "inline")
	if absent := w.refused("import", `{"book":"team","file_path":"absent.json"}`); absent != there {
		t.Errorf("the refusals tell which file exists:\n%s\n%s", there, absent)
	}
	contains(t, w.ok("dump", `{"book":"team","output_dir":".","filename":"backup.json"}`), "Deploys public")
	if readPage(t, filepath.Join(u.dir, "exports", "backup.json")) != backup {
		t.Error("the export replaced that of another book")
	}
}
