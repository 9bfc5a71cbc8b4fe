package settings

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// Reads is what a module's code and XML may read of its properties. It errs towards too much:
// any string that looks like a key counts.
type Reads struct {
	BuildsExecutors bool // it applies Boot's task properties to executors of its own

	roots []*literals
}

// ReadsOf scans all of a module's source, so it is for settings that are already under suspicion.
func ReadsOf(tree *source.Tree, module *model.Module) *Reads {
	var roots []string
	for _, m := range append([]*model.Module{module}, module.Uses...) {
		roots = slices.Concat(roots, m.Sources, m.Resources)
	}
	reads, _ := source.Memo(tree, strings.Join(roots, "\x00"), func() (*Reads, error) {
		reads := &Reads{roots: source.Map(roots, func(root string) *literals { return literalsUnder(tree, root) })}
		reads.BuildsExecutors = slices.ContainsFunc(reads.roots, func(l *literals) bool { return l.buildsExecutors })
		return reads, nil
	})
	return reads
}

// literals is what the files under one directory may read. The modules that use it share it.
type literals struct {
	buildsExecutors bool
	names, prefixes map[string]bool
}

func literalsUnder(tree *source.Tree, root string) *literals {
	found, _ := source.Memo(tree, root, func() (*literals, error) {
		l := &literals{names: map[string]bool{}, prefixes: map[string]bool{}}
		for _, file := range tree.Under(root) {
			if source.IsCode(file) || strings.HasSuffix(file, ".xml") {
				_ = tree.Scan(file, l.scan) // the reader of the code reports such a file
			}
		}
		return l, nil
	})
	return found
}

// Covers reports whether a key or variable is named, or lies below a named prefix that is not one of
// those that the caller has accounted for. It gives that test the prefix's letters.
func (r *Reads) Covers(name string, accounted func(letters string) bool) bool {
	for i, c := range name {
		if c == '.' || c == '_' {
			if prefix := letters(name[:i]); slices.ContainsFunc(r.roots, func(l *literals) bool { return l.prefixes[prefix] }) && !accounted(prefix) {
				return true
			}
		}
	}
	whole := letters(name)
	return slices.ContainsFunc(r.roots, func(l *literals) bool { return l.names[whole] })
}

func (l *literals) scan(contents []byte) {
	if !l.buildsExecutors && bytes.Contains(contents, []byte("Task")) {
		l.buildsExecutors = slices.ContainsFunc([]string{"TaskExecutorBuilder", "TaskSchedulerBuilder", "TaskExecutionProperties", "TaskSchedulingProperties"},
			func(word string) bool { return bytes.Contains(contents, []byte(word)) })
	}
	for {
		before, rest, found := bytes.Cut(contents, []byte(`"`))
		if !found {
			return
		}
		end := bytes.IndexAny(rest, "\"\n") // a line starts outside any string
		if end < 0 {
			end = len(rest)
		}
		l.addString(string(rest[:end]), before[bytes.LastIndexByte(before, '\n')+1:])
		contents = rest[min(end+1, len(rest)):]
	}
}

// addString records a string literal. before is the code that leads up to it.
func (l *literals) addString(s string, before []byte) {
	for _, placeholder := range strings.Split(s, "${")[1:] {
		l.names[letters(placeholder[:max(0, strings.IndexAny(placeholder, ":}"))])] = true
	}
	if s == "" || strings.ContainsAny(s, " /$") {
		return
	}
	if strings.ContainsAny(s, "._") {
		l.names[letters(s)] = true
	}
	if (strings.Contains(s, ".") || binds(before)) && !bytes.Contains(before, []byte("ConditionalOn")) {
		l.prefixes[letters(s)] = true
	}
}

func binds(code []byte) bool {
	return bytes.Contains(code, []byte("ConfigurationProperties")) || bytes.Contains(code, []byte("bind")) || bytes.Contains(bytes.ToLower(code), []byte("prefix"))
}

// letters is what all spellings of a name have in common.
func letters(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}
