package gitfs

import (
	"bytes"
	"io"
	"io/fs"
	"sync"
	"time"
)

// A node is a file, link or folder. It serves as its own fs.DirEntry and fs.FileInfo.
type node struct {
	name     string
	mode     fs.FileMode
	object   string
	repo     *repository
	children []fs.DirEntry
}

func (n *node) Name() string               { return n.name }
func (n *node) IsDir() bool                { return n.mode.IsDir() }
func (n *node) Type() fs.FileMode          { return n.mode }
func (n *node) Mode() fs.FileMode          { return n.mode }
func (n *node) Info() (fs.FileInfo, error) { return n, nil }
func (n *node) ModTime() time.Time         { return time.Time{} }
func (n *node) Sys() any                   { return nil }

// Size is not known: asking git for it would cost as much as reading every file.
func (n *node) Size() int64 { return 0 }

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// A file is an open node.
type file struct {
	*bytes.Buffer
	node     *node
	unlisted []fs.DirEntry
}

func (f *file) Stat() (fs.FileInfo, error) { return f.node, nil }

func (f *file) Close() error {
	if f.Buffer == nil {
		return fs.ErrClosed
	}
	buffers.Put(f.Buffer)
	f.Buffer = nil
	return nil
}

func (f *file) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.unlisted) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.unlisted) {
		count = len(f.unlisted)
	}
	entries := f.unlisted[:count:count]
	f.unlisted = f.unlisted[count:]
	return entries, nil
}
