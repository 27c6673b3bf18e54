package onnx

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
		t.Fatal(err)
	}
}

const weightsText = "the weights"

func published() Published {
	return Published{Name: "a/b", Revisions: []string{"pinned", "main"}, Files: []File{{"onnx/model.onnx", len(weightsText), checksum([]byte(weightsText))}}}
}

func TestDownloadFetchesWhatIsMissingOrDamaged(t *testing.T) {
	var fetched atomic.Int32
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/a/b/resolve/main/onnx/model.onnx" {
			http.NotFound(w, r)
			return
		}
		fetched.Add(1)
		_, _ = w.Write([]byte(weightsText))
	}))
	defer hub.Close()
	dir := t.TempDir()
	path := filepath.Join(dir, "onnx", "model.onnx")
	var progress [2]int
	download := func(wantFetched int32) {
		t.Helper()
		err := published().Download(t.Context(), hub.URL+"/", dir, func(done, total int) { progress = [2]int{done, total} })
		if err != nil || fetched.Load() != wantFetched || string(must(os.ReadFile(path))) != weightsText {
			t.Fatalf("after %d fetches, want %d: %v", fetched.Load(), wantFetched, err)
		}
	}
	download(1)
	if progress != [2]int{len(weightsText), len(weightsText)} {
		t.Errorf("the progress ended at %v", progress)
	}
	download(1)
	writeFile(t, path, []byte("the wrights"))
	download(2)
}

func TestAFailedDownloadLeavesNoFile(t *testing.T) {
	for _, c := range []struct {
		status             int
		length, body, want string
	}{
		{200, "", "the wrights", "wrong checksum"},
		{200, "", weightsText + " and more", "wrong checksum"},
		{200, "11", "the", "unexpected EOF"},
		{403, "", "", "answered 403 Forbidden"},
	} {
		hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if c.length != "" {
				w.Header().Set("Content-Length", c.length)
			}
			w.WriteHeader(c.status)
			_, _ = w.Write([]byte(c.body))
		}))
		dir := t.TempDir()
		err := published().Download(t.Context(), hub.URL, dir, func(int, int) {})
		hub.Close()
		if left := must(fs.Glob(os.DirFS(dir), "onnx/*")); err == nil || !strings.Contains(err.Error(), c.want) || len(left) > 0 {
			t.Errorf("got %v and the files %q, want %q and none", err, left, c.want)
		}
	}
}

func TestADownloadUnderWayHasNoFileThatAKillCouldLeave(t *testing.T) {
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte("the"))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer hub.Close()
	dir := t.TempDir()
	ctx, interrupt := context.WithCancelCause(t.Context())
	defer interrupt(nil)
	err := published().Download(ctx, hub.URL, dir, func(int, int) {
		if left := must(fs.Glob(os.DirFS(dir), "onnx/*")); len(left) > 0 {
			t.Errorf("the folder holds %q", left)
		}
		interrupt(errors.New("interrupted"))
	})
	if want := "cannot download onnx/model.onnx of a/b: interrupted"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestTheRuntimeIsLookedForWhereInstallersPutIt(t *testing.T) {
	home := filepath.Join(t.TempDir(), "a [home]")
	t.Setenv("HOME", home)
	t.Setenv("CONDA_PREFIX", filepath.Join(home, "conda"))
	t.Setenv("VIRTUAL_ENV", filepath.Join(home, "venv"))
	t.Setenv("HOMEBREW_PREFIX", filepath.Join(home, "brew"))
	t.Setenv("LD_LIBRARY_PATH", "."+string(filepath.ListSeparator))
	t.Chdir(t.TempDir())
	writeFile(t, "libonnxruntime.so", nil)
	for _, name := range []string{
		"conda/lib/libonnxruntime.so", "brew/lib/libonnxruntime.dylib", ownPrefix + "/onnxruntime/capi/libonnxruntime.so.1.24.2",
		"venv/lib/python3.13/site-packages/onnxruntime/capi/libonnxruntime.so.1.24.2", ".local/lib/python3.9/site-packages/onnxruntime/capi/libonnxruntime.1.24.2.dylib",
	} {
		path := filepath.Join(home, name)
		writeFile(t, path, nil)
		if !slices.Contains(candidates(""), path) || !slices.Equal(candidates(filepath.Dir(path)), []string{path}) {
			t.Errorf("%s is not found", name)
		}
	}
	if found := candidates(""); slices.ContainsFunc(found, func(path string) bool { return !filepath.IsAbs(path) }) {
		t.Errorf("the working directory supplies a library: %q", found)
	}
}
