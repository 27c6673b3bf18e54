package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// leastVersion is the oldest runtime with the API that the bindings ask for.
const leastVersion = "1.24"

// Runtime is a loaded ONNX Runtime.
type Runtime struct{ Path, Version string }

func (r Runtime) String() string { return fmt.Sprintf("ONNX Runtime %s at %s", r.Version, r.Path) }

// RuntimeError says that no runtime could be loaded, and how to install one.
type RuntimeError struct{ error }

// loaded is the one runtime that a process can hold.
var loaded struct {
	sync.Mutex
	Runtime
}

// LoadRuntime loads the library at path, or in that folder. With no path it takes
// the first that loads from the usual places. Once one is loaded, it stays.
func LoadRuntime(path string) (Runtime, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if !Available {
		return Runtime{}, ErrNoCgo
	}
	if loaded.Path != "" {
		return loaded.Runtime, nil
	}
	var failure error
	for _, library := range candidates(path) {
		version, err := openLibrary(library)
		if err == nil {
			loaded.Runtime = Runtime{library, version}
			return loaded.Runtime, nil
		}
		failure = cmp.Or(failure, fmt.Errorf("%s is not ONNX Runtime %s or later (%w)", library, leastVersion, err))
	}
	switch {
	case failure != nil:
	case path != "":
		failure = fmt.Errorf("ONNX Runtime is not at %s", path)
	default:
		failure = errors.New("ONNX Runtime was not found")
	}
	return Runtime{}, RuntimeError{fmt.Errorf("%w; install it with: %s", failure, installCommand())}
}

func candidates(path string) (libraries []string) {
	if isFile(path) {
		// The system would look for a bare name in its own folders.
		absolute, _ := filepath.Abs(path)
		return []string{absolute}
	}
	folders := usualFolders()
	if path != "" {
		absolute, _ := filepath.Abs(path)
		folders = append([]string{absolute}, foldersUnder(absolute)...)
	}
	for _, folder := range folders {
		libraries = append(libraries, librariesIn(folder)...)
	}
	return libraries
}

func librariesIn(folder string) (libraries []string) {
	entries, _ := os.ReadDir(folder) // Most of the usual folders do not exist.
	for _, entry := range entries {
		name := entry.Name()
		shared := strings.HasPrefix(name, "libonnxruntime.so") || strings.HasPrefix(name, "libonnxruntime.") && strings.HasSuffix(name, ".dylib")
		if shared || strings.EqualFold(name, "onnxruntime.dll") {
			libraries = append(libraries, filepath.Join(folder, name))
		}
	}
	return libraries
}

// usualFolders never depend on the working directory: a cloned project must not supply the library.
func usualFolders() (folders []string) {
	if binary, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(binary))
	}
	folders = append(folders, filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))...)
	home, _ := os.UserHomeDir()
	prefixes := []string{os.Getenv("CONDA_PREFIX"), os.Getenv("VIRTUAL_ENV"), os.Getenv("MAMBA_ROOT_PREFIX"), os.Getenv("HOMEBREW_PREFIX")}
	for _, name := range []string{ownPrefix, ".local", "miniforge3", "miniconda3", "anaconda3", "micromamba"} {
		prefixes = append(prefixes, filepath.Join(home, name))
	}
	prefixes = append(prefixes, matching(home, "Library/Python/*")...)
	prefixes = append(prefixes, matching(os.Getenv("APPDATA"), "Python/Python*")...)
	prefixes = append(prefixes, matching(os.Getenv("LOCALAPPDATA"), "Programs/Python/Python*")...)
	prefixes = append(prefixes, "/opt/homebrew", "/home/linuxbrew/.linuxbrew", "/opt/conda", "/usr/local", "/usr")
	for _, prefix := range prefixes {
		if filepath.IsAbs(prefix) {
			folders = append(folders, foldersUnder(prefix)...)
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
}

// foldersUnder returns where conda, Homebrew, the system and pip put libraries under a prefix.
func foldersUnder(prefix string) (folders []string) {
	for _, pattern := range []string{
		"lib", "lib64", "lib/*-linux-gnu", "Library/bin", "onnxruntime/capi",
		"lib/python*/*-packages/onnxruntime/capi", "Lib/site-packages/onnxruntime/capi", "site-packages/onnxruntime/capi",
	} {
		folders = append(folders, matching(prefix, pattern)...)
	}
	return folders
}

// matching globs under a folder, whose own name may hold any character.
func matching(folder, pattern string) (paths []string) {
	if folder == "" {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(folder), pattern) // The patterns are well formed.
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

// ownPrefix is where, under the home folder, installCommand puts the runtime.
const ownPrefix = ".local/share/onnxruntime"

// installCommand suits the tools that this machine has.
func installCommand() string {
	has := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	if has("brew") {
		return "brew install onnxruntime"
	}
	if runtime.GOOS == "windows" {
		return "py -m pip install --user --upgrade onnxruntime"
	}
	for _, conda := range []string{"micromamba", "mamba", "conda"} {
		if has(conda) {
			return fmt.Sprintf("%s create -y -p ~/%s -c conda-forge 'onnxruntime-cpp>=%s=*cpu*'", conda, ownPrefix, leastVersion)
		}
	}
	return fmt.Sprintf("python3 -m pip install --no-deps --upgrade --target ~/%s 'onnxruntime>=%s'", ownPrefix, leastVersion)
}
