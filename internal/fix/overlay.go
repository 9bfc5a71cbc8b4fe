package fix

import (
	"bytes"
	"io/fs"
)

// An overlay is a repository with some files replaced in memory.
type overlay struct {
	fs.FS
	patches map[string]*patch
}

func (o overlay) Open(name string) (fs.File, error) {
	file, err := o.FS.Open(name)
	if patch := o.patches[name]; patch != nil && err == nil {
		return patchedFile{file, bytes.NewReader(patch.raw)}, nil
	}
	return file, err
}

type patchedFile struct {
	fs.File
	contents *bytes.Reader
}

func (f patchedFile) Read(p []byte) (int, error) { return f.contents.Read(p) }
