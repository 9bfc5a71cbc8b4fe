package source

import (
	"io/fs"
	"os"
)

// Dir returns a folder on disk. The Tree opens only regular files that it listed, so no path leaves it.
func Dir(path string) fs.FS { return os.DirFS(path) }
