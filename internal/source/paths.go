package source

import (
	"io/fs"
	"iter"
	"path"
	"strings"
)

// Join resolves a path written in a file of dir. It fails for one that is absolute or leaves the tree.
func Join(dir, written string) (string, bool) {
	written = strings.ReplaceAll(written, `\`, "/")
	joined := path.Join(dir, written)
	return joined, !path.IsAbs(written) && !strings.HasPrefix(written, "~") && fs.ValidPath(joined)
}

// Within reports whether file is dir or lies below it.
func Within(file, dir string) bool {
	return dir == "." || strings.HasPrefix(file, dir) && (len(file) == len(dir) || file[len(dir)] == '/')
}

// Upwards yields a folder and those above it.
func Upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." && dir != "/" {
			dir = path.Dir(dir)
		}
	}
}

// CommonDir returns the nearest of dir and the folders above it that other lies Within.
func CommonDir(dir, other string) string {
	for !Within(other, dir) {
		dir = path.Dir(dir)
	}
	return dir
}
