package image

import (
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/shell"
)

// MaxMounts is the most copied files and folders of one image that are followed.
const MaxMounts = 5000

// files is what an image or a container holds of the tree, or of text that commands wrote.
type files struct {
	tree    *source.Tree
	mounts  []model.Mount
	remarks *model.Remarks
}

type destination struct {
	path  string
	isDir bool
	at    model.Pos
}

// of returns where a copy of the file lands.
func (d destination) of(file string) string {
	if d.isDir {
		return path.Join(d.path, path.Base(file))
	}
	return d.path
}

func (f *files) add(mount model.Mount) {
	if len(f.mounts) == MaxMounts-1 {
		f.remarks.Skip(model.AboutEverything, mount.At, "%s copies more files than the limit of %d", mount.At.File,
			MaxMounts)
	}
	if len(f.mounts) < MaxMounts {
		f.mounts = append(f.mounts, mount)
	}
}

func (f *files) remove(name string) {
	if isIt := func(m model.Mount) bool { return m.Target == name }; slices.ContainsFunc(f.mounts, isIt) {
		f.mounts = slices.DeleteFunc(slices.Clone(f.mounts), isIt) // stages share them
	}
}

// read returns an absent Text for a file that we cannot see.
func (f *files) read(name string) model.Text {
	text, err := f.tree.Mounted(f.mounts).Read(name)
	if err != nil {
		f.remarks.SkipFile(err, name)
	}
	return text
}

// copyFrom copies the files that a pattern names, or a folder's contents.
func (f *files) copyFrom(origin files, pattern string, to destination) {
	view := origin.tree.Mounted(origin.mounts)
	names := []string{pattern}
	if strings.ContainsAny(pattern, "*?[") {
		if strings.HasSuffix(pattern, ".jar") || strings.HasSuffix(pattern, ".war") {
			return // nothing reads archives, and a search costs time
		}
		names = view.Glob(pattern)
	}
	for _, name := range names {
		if mount, found := view.Find(name); found && !f.tree.IsDir(mount.Path) {
			f.add(model.Mount{Target: to.of(name), Path: mount.Path, Contents: mount.Contents, At: to.at})
			continue
		}
		for _, mount := range origin.mounts {
			if rest, ok := below(mount.Target, name); ok {
				f.add(
					model.Mount{
						Target:   path.Join(to.path, rest),
						Path:     mount.Path,
						Contents: mount.Contents,
						At:       to.at,
					},
				)
			} else if rest, ok := below(name, mount.Target); ok && mount.Path != "" &&
				f.tree.IsDir(path.Join(mount.Path, rest)) {
				f.add(model.Mount{Target: to.path, Path: path.Join(mount.Path, rest), At: to.at})
			}
		}
	}
}

// below returns the rest of an absolute path that is dir or lies in it.
func below(name, dir string) (string, bool) {
	return strings.CutPrefix(name+"/", strings.TrimSuffix(dir, "/")+"/")
}

// follow applies what a command does to files. env is the environment that the script started with.
func (f *files) follow(c shell.Command, env shell.Env) {
	operands := slices.DeleteFunc(slices.Clone(c.Words[1:]), func(word model.Text) bool {
		return strings.HasPrefix(word.String(), "-")
	})
	switch program := c.Program(); {
	case program == "sed":
		f.noteEdit(c, operands)
	case program == "tee" && c.Input.Present() && len(operands) > 0:
		f.write(c.Path(operands[0].String()), c.Input, len(operands) < len(c.Words)-1, c)
	case (program == "cp" || program == "mv") && len(operands) == 2:
		to := destination{c.Path(operands[1].String()), looksLikeDir(operands[1].String()), c.Words[0].Pos()}
		f.copyFrom(*f, c.Path(operands[0].String()), to)
	case program == "rm" && !c.Maybe:
		for _, operand := range operands {
			f.remove(c.Path(operand.String()))
		}
	case c.OutputFile != "" && !strings.HasPrefix(c.OutputFile, "/dev/"):
		if output := f.output(c, operands, env); output.Present() {
			f.write(c.OutputFile, output, c.Append, c)
		}
	}
}

func (f *files) write(name string, text model.Text, appended bool, by shell.Command) {
	if appended {
		text = model.Concat(f.read(name), text)
	}
	if text.Len() <= shell.MaxExpansion {
		f.remove(name)
		f.add(model.Mount{Target: name, Contents: text, At: by.Words[0].Pos()})
	}
}

// noteEdit records that sed changes a setting of ours in a way that we do not follow.
func (f *files) noteEdit(c shell.Command, operands []model.Text) {
	script := strings.ToLower(shell.Join(operands).String())
	if model.ContainsAny(script, "timeout", "max_conn", "maxconn", "maxthreads", "pool") {
		at := c.Words[0].Pos()
		f.remarks.Skip(model.AboutEverything, at, "a sed command in %s edits a timeout or a limit, and is not followed",
			at.File)
	}
}
