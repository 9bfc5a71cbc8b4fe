// Package source lists a repository's files once and reads each at most once.
package source

import (
	"io/fs"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"poolcheck/internal/model"
)

// Tree is the files of a repository. It is safe for concurrent use. Paths are clean,
// slash-separated and relative to the root, which is ".".
type Tree struct {
	fsys   fs.FS
	files  []string          // sorted
	links  map[string]string // symbolic link → the file of the tree that it leads to
	byName map[string][]string
	byExt  map[string][]string
	memo   sync.Map

	base    *Tree    // another revision, whose LocalMemo serves for all but the changed files
	changed []string // sorted

	mentioning sync.Map // a set of files
	unreadable sync.Map // file → why

	// Remarks lists the folders that could not be read and the links that were not followed.
	model.Remarks
}

// Open lists fsys, leaving out the files and folders for which exclude, if given, is true.
func Open(fsys fs.FS, exclude func(path string) bool) (*Tree, error) {
	t := &Tree{fsys: fsys, links: map[string]string{}, byName: map[string][]string{}, byExt: map[string][]string{}}
	if err := t.walk(exclude); err != nil {
		return nil, err
	}
	for _, file := range t.files {
		if !IsCode(file) {
			name := strings.ToLower(path.Base(file))
			t.byName[name] = append(t.byName[name], file)
			t.byExt[path.Ext(name)] = append(t.byExt[path.Ext(name)], file)
		}
	}
	return t, nil
}

// IsCode reports whether file is Java or Kotlin source.
func IsCode(file string) bool {
	return strings.HasSuffix(file, ".java") || strings.HasSuffix(file, ".kt")
}

// Has reports whether file is in the tree.
func (t *Tree) Has(file string) bool {
	_, found := slices.BinarySearch(t.files, file)
	return found
}

// IsLink reports whether file is a symbolic link.
func (t *Tree) IsLink(file string) bool { return t.links[file] != "" }

// Under returns the files below dir at any depth, sorted. The caller must not change the slice.
func (t *Tree) Under(dir string) []string { return under(t.files, dir) }

func under(sorted []string, dir string) []string {
	if dir == "." {
		return sorted
	}
	// '0' follows '/', so this range holds exactly the paths that start with dir + "/".
	return sorted[sort.SearchStrings(sorted, dir+"/"):sort.SearchStrings(sorted, dir+"0")]
}

// In returns the files directly in dir, sorted.
func (t *Tree) In(dir string) []string {
	var files []string
	prefix := len(dir) + 1
	if dir == "." {
		prefix = 0
	}
	for rest := t.Under(dir); len(rest) > 0; {
		skip := 1
		if slash := strings.IndexByte(rest[0][prefix:], '/'); slash >= 0 {
			skip = sort.SearchStrings(rest, rest[0][:prefix+slash]+"0")
		} else {
			files = append(files, rest[0])
		}
		rest = rest[skip:]
	}
	return files
}

// IsDir reports whether dir holds any file.
func (t *Tree) IsDir(dir string) bool { return len(t.Under(dir)) > 0 }

// Named returns the files, other than source code, with any of the lower-case base names, sorted.
func (t *Tree) Named(names ...string) []string { return gather(t.byName, names) }

// NamedLike returns the files, other than source code, whose lower-case base name matches, sorted.
func (t *Tree) NamedLike(matches func(name string) bool) []string {
	var names []string
	for name := range t.byName {
		if matches(name) {
			names = append(names, name)
		}
	}
	return t.Named(names...)
}

// WithExt returns the files, other than source code, with any of the lower-case extensions, such as ".yml", sorted.
func (t *Tree) WithExt(exts ...string) []string { return gather(t.byExt, exts) }

func gather(index map[string][]string, keys []string) []string {
	var files []string
	for _, key := range keys {
		files = append(files, index[key]...)
	}
	slices.Sort(files)
	return files
}
