package fix

import (
	"bytes"
	"io/fs"
	"sync"
)

// An overlay is a repository with some files replaced in memory. Overlays of one repository list each folder once.
type overlay struct {
	fs.FS
	patches  map[string]*patch
	listings *sync.Map // folder → []fs.DirEntry
}

func newOverlay(fsys fs.FS) *overlay { return &overlay{FS: fsys, listings: &sync.Map{}} }

func (o *overlay) with(patches map[string]*patch) *overlay {
	return &overlay{o.FS, patches, o.listings}
}

func (o *overlay) Open(name string) (fs.File, error) {
	file, err := o.FS.Open(name)
	if patch := o.patches[name]; patch != nil && err == nil {
		return patchedFile{file, bytes.NewReader(patch.raw)}, nil
	}
	return file, err
}

func (o *overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	if listed, found := o.listings.Load(name); found {
		entries, _ := listed.([]fs.DirEntry)
		return entries, nil
	}
	entries, err := fs.ReadDir(o.FS, name)
	if err == nil {
		o.listings.Store(name, entries)
	}
	return entries, err
}

func (o *overlay) ReadLink(name string) (string, error) { return fs.ReadLink(o.FS, name) }

func (o *overlay) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(o.FS, name) }

type patchedFile struct {
	fs.File
	contents *bytes.Reader
}

func (f patchedFile) Read(p []byte) (int, error) { return f.contents.Read(p) }
