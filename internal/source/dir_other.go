//go:build !linux

package source

import (
	"io/fs"
	"os"
)

// Dir returns a folder on disk.
func Dir(path string) fs.FS { return os.DirFS(path) }
