package source

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"poolcheck/internal/model"
)

const maxLinkHops = 8

var (
	skippedFolders = []string{".git", "node_modules", "vendor", "testdata", ".terraform", ".gradle", ".idea", ".venv"}
	buildFiles     = []string{"pom.xml", "build.gradle", "build.gradle.kts"}
	buildOutput    = []string{"target", "build", "out"}
)

type walker struct {
	tree    *Tree
	exclude func(string) bool

	mu    sync.Mutex
	links []string
}

func (t *Tree) walk(exclude func(string) bool) error {
	entries, err := fs.ReadDir(t.fsys, ".")
	if err != nil {
		return err
	}
	w := &walker{tree: t, exclude: exclude}
	t.files = w.visit("", entries)
	w.followLinks()
	slices.SortFunc(t.Gaps, func(a, b model.Gap) int { return a.At.Compare(b.At) })
	return nil
}

func (w *walker) list(dir string) []string {
	entries, err := fs.ReadDir(w.tree.fsys, dir)
	if err != nil {
		w.skip(dir, "the folder %s could not be listed")
	}
	return w.visit(dir+"/", entries)
}

func (w *walker) skip(name, format string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tree.Skip(model.AboutEverything, model.Pos{File: name}, format, name)
}

// visit returns the files below a folder, sorted.
func (w *walker) visit(prefix string, entries []fs.DirEntry) []string {
	files := make([]string, 0, len(entries))
	var folders []string
	for _, entry := range entries {
		name := prefix + entry.Name()
		switch {
		case w.exclude != nil && w.exclude(name):
		case entry.Type().IsRegular():
			files = append(files, name)
		case entry.Type()&fs.ModeSymlink != 0:
			w.mu.Lock()
			w.links = append(w.links, name)
			w.mu.Unlock()
		case !entry.IsDir() && slices.Contains(configurationExts, path.Ext(name)):
			w.skip(name, "%s is not a regular file") // opening a pipe would wait for ever
		case entry.IsDir() && !skipped(prefix, entry.Name(), entries):
			folders = append(folders, name)
		}
	}
	if len(folders) == 0 {
		return files // fs.ReadDir sorts them
	}
	// These runs are sorted and do not interleave, so putting them in order sorts all.
	runs := slices.DeleteFunc(Map(folders, w.list), func(run []string) bool { return len(run) == 0 })
	runs = slices.AppendSeq(runs, slices.Chunk(files, 1))
	if len(runs) == 1 {
		return runs[0]
	}
	slices.SortFunc(runs, func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	return slices.Concat(runs...)
}

func skipped(prefix, name string, siblings []fs.DirEntry) bool {
	switch {
	case slices.Contains(buildOutput, name):
		return slices.ContainsFunc(siblings, func(e fs.DirEntry) bool { return slices.Contains(buildFiles, e.Name()) })
	case prefix == "src/" || strings.HasSuffix(prefix, "/src/"):
		if name == "it" || name == "test" || name == "testFixtures" || strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "-test") {
			return true
		}
	}
	// Inside a source root these are package names.
	return slices.Contains(skippedFolders, name) && !strings.Contains(prefix, "src/main/java/") && !strings.Contains(prefix, "src/main/kotlin/")
}

// followLinks admits the links that lead to a file of the tree. Nothing outside it is ever opened.
func (w *walker) followLinks() {
	t := w.tree
	slices.Sort(w.links)
	var admitted []string
	for _, link := range w.links {
		target, inside := w.resolve(link)
		switch {
		case inside && t.Has(target):
			t.links[link] = target
			admitted = append(admitted, link)
		case !inside && slices.Contains(configurationExts, path.Ext(link)):
			w.skip(link, "%s links to a file outside the checked folder")
		}
	}
	if len(admitted) > 0 {
		t.files = append(t.files, admitted...)
		slices.Sort(t.files)
	}
}

var configurationExts = []string{".yml", ".yaml", ".properties", ".conf", ".cfg", ".cnf", ".ini", ".xml", ".toml", ".tf", ".tfvars", ".env"}

func (w *walker) resolve(name string) (target string, inside bool) {
	for range maxLinkHops {
		if _, isLink := slices.BinarySearch(w.links, name); !isLink {
			break
		}
		written, err := fs.ReadLink(w.tree.fsys, name)
		if err != nil {
			return "", false
		}
		if name, inside = Join(path.Dir(name), written); !inside {
			return "", false
		}
	}
	return name, true
}
