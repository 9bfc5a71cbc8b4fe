package jvm

import (
	"strings"
	"unicode"

	"poolcheck/internal/model"
)

// EndingIn returns a test for names with any of the suffixes.
func EndingIn(suffixes ...string) func(string) bool {
	return func(name string) bool { return model.HasAnySuffix(name, suffixes...) }
}

// propertyOf turns an accessor's name into its property's, or gives "".
func propertyOf(accessor, verb string) string {
	name, found := strings.CutPrefix(accessor, verb)
	if !found || name == "" {
		return ""
	}
	return Decapitalize(name)
}

// Decapitalize turns a class's name into its bean's.
func Decapitalize(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToLower(name[:1]) + name[1:]
}

func splitName(qualified string) (owner, name string) {
	dot := strings.LastIndexByte(qualified, '.')
	return qualified[:max(dot, 0)], qualified[dot+1:]
}

// HasWord reports whether code holds a whole word. It searches from the first capital, which is much rarer than the first letter.
func HasWord(code, word string) bool {
	isPart := func(i int) bool {
		return i >= 0 && i < len(code) && (code[i]|0x20 >= 'a' && code[i]|0x20 <= 'z' || code[i] >= '0' && code[i] <= '9')
	}
	tail := word[max(0, strings.IndexFunc(word, unicode.IsUpper)):]
	for end := 0; tail != ""; {
		i := strings.Index(code[end:], tail)
		if i < 0 {
			break
		}
		if end += i + len(tail); strings.HasSuffix(code[:end], word) && !isPart(end) && !isPart(end-len(word)-1) {
			return true
		}
	}
	return false
}
