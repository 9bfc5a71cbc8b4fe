package model

import (
	"slices"
	"strings"
	"unicode"
)

// ProductionWords are the usual names of the environment that matters most.
var ProductionWords = []string{"prod", "production", "prd", "live"}

// Words splits a name or path into its lower-case runs of letters and digits.
func Words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// ContainsAny reports whether s holds any of the parts.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// HasAnyPrefix reports whether s starts with any of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// HasAnySuffix reports whether s ends with any of the suffixes.
func HasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// AppendNames adds the names that are known and new.
func AppendNames(names []string, more ...string) []string {
	for _, name := range more {
		if name != "" && !strings.Contains(name, Hole) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
