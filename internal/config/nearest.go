package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// ErrUnknown is wrapped by the errors of Unknown.
var ErrUnknown = errors.New("unknown")

// Nearest returns the known word that is spelt most like word, or "" if none is known.
func Nearest[S ~string](word string, known []S) S {
	nearest, best := S(""), -1.0
	for _, candidate := range known {
		if similarity := levenshtein.Match(strings.ToLower(word), strings.ToLower(string(candidate)), nil); similarity > best {
			nearest, best = candidate, similarity
		}
	}
	return nearest
}

// Unknown says that word is none of the known words of its kind, and names the nearest.
func Unknown[S ~string](kind, word string, known []S) error {
	return fmt.Errorf("%w %s %q; the nearest is %q", ErrUnknown, kind, word, Nearest(word, known))
}
