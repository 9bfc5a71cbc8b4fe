package source

import (
	"io/fs"
	"path"
	"runtime"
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
	spare   chan struct{} // one token for each further goroutine that may run
	running sync.WaitGroup

	mu    sync.Mutex
	links []string
}

func (t *Tree) walk(exclude func(string) bool) error {
	entries, err := fs.ReadDir(t.fsys, ".")
	if err != nil {
		return err
	}
	w := &walker{tree: t, exclude: exclude, spare: make(chan struct{}, runtime.GOMAXPROCS(0))}
	w.visit("", entries)
	w.running.Wait()
	slices.Sort(t.files)
	w.followLinks()
	slices.SortFunc(t.Gaps, func(a, b model.Gap) int { return a.At.Compare(b.At) })
	return nil
}

func (w *walker) list(dir string) {
	entries, err := fs.ReadDir(w.tree.fsys, dir)
	if err != nil {
		w.skip(dir, "the folder %s could not be listed")
	}
	w.visit(dir+"/", entries)
}

func (w *walker) skip(name, format string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tree.Skip(model.AboutEverything, model.Pos{File: name}, format, name)
}

func (w *walker) visit(prefix string, entries []fs.DirEntry) {
	var files, links []string
	for _, entry := range entries {
		name := prefix + entry.Name()
		switch {
		case w.exclude != nil && w.exclude(name):
		case entry.Type().IsRegular():
			files = append(files, name)
		case entry.Type()&fs.ModeSymlink != 0:
			links = append(links, name)
		case !entry.IsDir() && slices.Contains(configurationExts, path.Ext(name)):
			w.skip(name, "%s is not a regular file") // opening a pipe would wait for ever
		case entry.IsDir() && !skipped(prefix, entry.Name(), entries):
			select {
			case w.spare <- struct{}{}:
				w.running.Go(func() { w.list(name); <-w.spare })
			default:
				w.list(name)
			}
		}
	}
	if len(files)+len(links) > 0 {
		w.mu.Lock()
		w.tree.files, w.links = append(w.tree.files, files...), append(w.links, links...)
		w.mu.Unlock()
	}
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
