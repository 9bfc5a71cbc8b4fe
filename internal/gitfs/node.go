package gitfs

import (
	"bytes"
	"io/fs"
	"time"
)

// A node is a file, link or folder. It serves as its own fs.DirEntry and fs.FileInfo.
type node struct {
	name     string
	mode     fs.FileMode
	object   string
	repo     *repository
	differs  bool // the work tree may hold something else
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

// A file is an open node.
type file struct {
	*bytes.Reader
	node *node
}

func (f file) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f file) Close() error               { return nil }
