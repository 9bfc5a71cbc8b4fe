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

	names    map[string]bool
	prefixes map[string]bool
}

// ReadsOf scans all of a module's source, so it is for settings that are already under suspicion.
func ReadsOf(tree *source.Tree, module *model.Module) *Reads {
	var roots []string
	for _, m := range append([]*model.Module{module}, module.Uses...) {
		roots = slices.Concat(roots, m.Sources, m.Resources)
	}
	reads, _ := source.Memo(tree, strings.Join(roots, "\x00"), func() (*Reads, error) {
		reads := &Reads{names: map[string]bool{}, prefixes: map[string]bool{}}
		for _, root := range roots {
			for _, file := range tree.Under(root) {
				if source.IsCode(file) || strings.HasSuffix(file, ".xml") {
					_ = tree.Scan(file, reads.scan) // the reader of the code reports such a file
				}
			}
		}
		return reads, nil
	})
	return reads
}

// Covers reports whether a key or variable is named, or lies below a named prefix that is not one of
// those that the caller has accounted for. It gives that test the prefix's letters.
func (r *Reads) Covers(name string, accounted func(letters string) bool) bool {
	for i, c := range name {
		if c == '.' || c == '_' {
			if prefix := letters(name[:i]); r.prefixes[prefix] && !accounted(prefix) {
				return true
			}
		}
	}
	return r.names[letters(name)]
}

func (r *Reads) scan(contents []byte) {
	for _, word := range [...]string{"TaskExecutorBuilder", "TaskSchedulerBuilder", "TaskExecutionProperties", "TaskSchedulingProperties"} {
		r.BuildsExecutors = r.BuildsExecutors || bytes.Contains(contents, []byte(word))
	}
	for line := range bytes.Lines(contents) {
		parts := bytes.Split(line, []byte(`"`))
		for i := 1; i < len(parts); i += 2 {
			r.addString(string(parts[i]), parts[i-1])
		}
	}
}

// addString records a string literal. before is the code that leads up to it.
func (r *Reads) addString(s string, before []byte) {
	for _, placeholder := range strings.Split(s, "${")[1:] {
		r.names[letters(placeholder[:max(0, strings.IndexAny(placeholder, ":}"))])] = true
	}
	if s == "" || strings.ContainsAny(s, " /$") {
		return
	}
	if strings.ContainsAny(s, "._") {
		r.names[letters(s)] = true
	}
	binds := bytes.Contains(before, []byte("ConfigurationProperties")) || bytes.Contains(bytes.ToLower(before), []byte("prefix")) || bytes.Contains(before, []byte("bind"))
	if (binds || strings.Contains(s, ".")) && !bytes.Contains(before, []byte("ConditionalOn")) {
		r.prefixes[letters(s)] = true
	}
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
