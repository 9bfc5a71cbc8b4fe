// Package sourcetest builds small repositories for tests.
package sourcetest

import (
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
