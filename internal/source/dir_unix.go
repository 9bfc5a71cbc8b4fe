//go:build unix

package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Dir returns a folder on disk.
func Dir(path string) fs.FS {
	files, _ := os.DirFS(path).(listingFS)
	return dir{files, path + "/"}
}

type listingFS interface {
	fs.ReadDirFS
	fs.ReadLinkFS
	fs.StatFS
}

// dir opens files with bare system calls. An os.File spends five more on each to set up polling,
// which is of no use for a file on disk and is most of the cost of reading a small one.
type dir struct {
	listingFS
	prefix string
}

type file struct {
	fd   int
	path string
}

func (d dir) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	path := d.prefix + name
	fd, err := uninterrupted(func() (int, error) { return syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0) })
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return &file{fd, path}, nil
}

func (f *file) Read(p []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return syscall.Read(f.fd, p) })
	if n == 0 && len(p) > 0 {
		err = io.EOF
	}
	return max(0, n), err
}

func (f *file) Stat() (fs.FileInfo, error) { return os.Stat(f.path) }

func (f *file) Close() error { return syscall.Close(f.fd) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}
