package fix

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"poolcheck/internal/source"
)

// Write makes the plan's edits in the folder that it was solved for. Every new file is complete on
// disk before the first replaces its original, so a file is never half written, and a refusal changes nothing.
func (p *Plan) Write(dir string) (err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	suffix := ".poolcheck-" + rand.Text()[:8]
	staged := func(file *patch) string { return file.from.name + suffix }
	err = errors.Join(source.Map(p.files, func(file *patch) error { return file.stage(root, staged(file)) })...)
	for _, file := range p.files {
		if err == nil {
			err = file.from.checkUnchanged(root)
		}
	}
	for _, file := range p.files {
		if err == nil {
			err = root.Rename(staged(file), file.from.name)
		}
		if err != nil {
			_ = root.Remove(staged(file)) // it may never have been made
		}
	}
	return err
}

// stage writes the patched file beside its original, with the same mode.
func (p *patch) stage(root *os.Root, name string) error {
	for part := p.from.name; part != "."; part = path.Dir(part) {
		if info, err := root.Lstat(part); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symbolic link; nothing was written", part)
		}
	}
	info, err := root.Lstat(p.from.name)
	if err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(p.raw)
	return errors.Join(err, file.Chmod(info.Mode()), file.Sync(), file.Close())
}

func (o *original) checkUnchanged(root *os.Root) error {
	raw, err := root.ReadFile(o.name)
	if err == nil && !bytes.Equal(raw, o.raw) {
		return changedError(o.name)
	}
	return err
}
