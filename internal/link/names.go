package link

import (
	"slices"
	"strings"
	"unicode"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

var developmentWords = []string{"local", "dev", "develop", "development", "test", "testing", "it", "e2e", "ci"}

// IsDevelopment reports whether a name has a whole word that marks it as not for production.
func IsDevelopment(name string) bool { return hasWord(name, developmentWords) }

func isProduction(profile string) bool {
	return slices.Contains(model.ProductionWords, strings.ToLower(profile))
}

// Named reports whether a deployment goes by a name: its own, its file's, or a word that chooses it.
func Named(d *model.Deployment, name string) bool {
	return d.Name == name || d.File == name || strings.EqualFold(d.Environment, name) || hasWord(d.Environment, []string{strings.ToLower(name)})
}

func hasWord(name string, list []string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(list, word) })
}

// words splits a name at punctuation and at the humps of camel case, into lower case.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

// squeezed is a name without case and punctuation, so that "orderApi" equals "order-api".
func squeezed(name string) string { return strings.Join(words(name), "") }

// byFolder lists each item under its folder and all those above.
func byFolder[T any](items []T, dirOf func(T) string) map[string][]T {
	index := map[string][]T{}
	for _, item := range items {
		for dir := range source.Upwards(dirOf(item)) {
			index[dir] = append(index[dir], item)
		}
	}
	return index
}

// nearest keeps the candidates that share the deepest folder with dir.
func nearest[T any](dir string, candidates []T, dirOf func(T) string) []T {
	var kept []T
	best := -1
	for _, candidate := range candidates {
		depth := 0
		if common := source.CommonDir(dir, dirOf(candidate)); common != "." {
			depth = strings.Count(common, "/") + 1
		}
		if depth > best {
			kept, best = nil, depth
		}
		if depth == best {
			kept = append(kept, candidate)
		}
	}
	return kept
}

// all reports whether every item passes.
func all[T any](items []T, passes func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !passes(item) })
}

// filter returns the items that pass, in a new slice.
func filter[T any](items []T, passes func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// prefer returns the items that pass, or all of them if none does.
func prefer[T any](items []T, passes func(T) bool) []T {
	if kept := filter(items, passes); len(kept) > 0 {
		return kept
	}
	return items
}

// only returns the one item, or nil if there are none or several.
func only[T any](items []*T) *T {
	if len(items) == 1 {
		return items[0]
	}
	return nil
}
