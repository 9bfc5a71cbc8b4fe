package source

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Where the fields of a linux_dirent64 start.
const (
	direntSize = 16
	direntType = 18
	direntName = 19
)

// entry is a plain file or a folder.
type entry struct {
	in   *listing
	name string
	mode fs.FileMode
}

type listing struct {
	dir  *dir
	name string
}

func (e *entry) Name() string               { return e.name }
func (e *entry) IsDir() bool                { return e.mode.IsDir() }
func (e *entry) Type() fs.FileMode          { return e.mode }
func (e *entry) Info() (fs.FileInfo, error) { return e.in.dir.Lstat(path.Join(e.in.name, e.name)) }

// ReadDir leaves what is rare to the os package: errors, links, devices, and file systems that give no types.
func (d *dir) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, plain := (&listing{d, name}).read()
	if !plain {
		return d.listingFS.ReadDir(name)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

func (l *listing) read() (entries []fs.DirEntry, plain bool) {
	if !fs.ValidPath(l.name) {
		return nil, false
	}
	fd, err := openAt(unix.AT_FDCWD, l.dir.prefix+l.name, unix.O_DIRECTORY)
	if err != nil {
		return nil, false
	}
	defer closeFolder(fd)
	var buffer [4096]byte
	for {
		n, err := fill(unix.SYS_GETDENTS64, fd, buffer[:])
		if n <= 0 {
			return entries, err == nil
		}
		for records := buffer[:n]; len(records) > 0; records = records[binary.NativeEndian.Uint16(records[direntSize:]):] {
			switch name, _, _ := bytes.Cut(records[direntName:], []byte{0}); {
			case string(name) == "." || string(name) == "..":
			case records[direntType] == unix.DT_REG:
				entries = append(entries, &entry{l, string(name), 0})
			case records[direntType] == unix.DT_DIR:
				entries = append(entries, &entry{l, string(name), fs.ModeDir})
			default:
				return nil, false
			}
		}
	}
}
