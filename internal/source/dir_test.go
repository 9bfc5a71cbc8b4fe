package source

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAFolderOnDiskIsAWholeFileSystem(t *testing.T) {
	root := t.TempDir()
	files := fstest.MapFS{
		"a/same": {Data: []byte("a")}, "b/same": {Data: []byte("b")}, "b/link": {Data: []byte("same"), Mode: fs.ModeSymlink},
		"한 글/" + strings.Repeat("n", 255): {},
	}
	for i := range 300 { // more than one call lists
		files[fmt.Sprintf("many/file-%d", i)] = &fstest.MapFile{Data: fmt.Append(nil, i)}
	}
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	dir, names := Dir(root), slices.Sorted(maps.Keys(files))
	for _, name := range names {
		want, _ := files.ReadFile(name)
		if got, err := fs.ReadFile(dir, name); err != nil || string(got) != string(want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for _, folder := range []string{".", "a", "b", "many", "한 글"} {
		want, _ := fs.ReadDir(os.DirFS(root), folder)
		if got, err := fs.ReadDir(dir, folder); err != nil || !slices.EqualFunc(got, want, sameEntry) {
			t.Errorf("%s: got %d entries, want %d: %v", folder, len(got), len(want), err)
		}
	}
	for name, want := range map[string]error{"gone/same": fs.ErrNotExist, "a/gone": fs.ErrNotExist, "a/../b": fs.ErrInvalid} {
		_, readErr := fs.ReadFile(dir, name)
		if _, listErr := fs.ReadDir(dir, name); !errors.Is(readErr, want) || !errors.Is(listErr, want) {
			t.Errorf("%s: got %v and %v, want %v", name, readErr, listErr, want)
		}
	}
}

func sameEntry(a, b fs.DirEntry) bool {
	x, _ := a.Info()
	y, _ := b.Info()
	return fs.FormatDirEntry(a) == fs.FormatDirEntry(b) && os.SameFile(x, y)
}
