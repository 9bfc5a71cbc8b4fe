// Package sourcetest builds small repositories for tests, and checks what is read from them.
package sourcetest

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"poolcheck/internal/source"
)

// Files returns the files of a txtar archive, where a line "-- name --" starts each one.
func Files(archive string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return files
}

// Tree returns the files of a txtar archive as a tree.
func Tree(t testing.TB, archive string) *source.Tree {
	t.Helper()
	tree, err := source.Open(Files(archive), nil)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// Check fails unless each line of want is a part of got, or for a line that starts with "!", is not.
func Check(t *testing.T, got, want string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(want)) {
		part, absent := strings.CutPrefix(strings.TrimSpace(line), "!")
		if strings.Contains(got, part) == absent {
			t.Errorf("want %s", strings.TrimSpace(line))
		}
	}
	if t.Failed() {
		t.Log("got:\n" + got)
	}
}
