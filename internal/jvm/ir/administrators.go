package ir

import (
	"slices"
	"strings"
	"unicode"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
)

// secured makes all that a method does rare, if only administrators may call it.
func secured(annotations types.Annotations) advice {
	if !AdmitsOnlyAdministrators(annotations) {
		return nil
	}
	at := annotations.Find(catalog.Secured).At
	return func(l *lowering, rest func(*lowering)) {
		l.when(at, Administrator{}, func() { rest(l) })
	}
}

// AdmitsOnlyAdministrators reports whether each alternative of a method's security annotation names such a role.
func AdmitsOnlyAdministrators(annotations types.Annotations) bool {
	return listsOnlyAdministrators(annotations.Find(catalog.Secured))
}

func listsOnlyAdministrators(a types.Annotation) bool {
	rules := a.Values("value", "role", "roles")
	admitsOthers := func(rule model.Text) bool { return !NamesOnlyAdministrators(rule.String()) }
	return len(rules) > 0 && !slices.ContainsFunc(rules, admitsOthers)
}

// IsGuardedForAdministrators reads an application's own annotations, such as @AdminOnly and @RequireRole("admin"), by
// their words. The first guard decides, since that of a method replaces that of its class.
func IsGuardedForAdministrators(annotations types.Annotations) bool {
	isGuardWord := func(word string) bool { return slices.Contains(catalog.GuardWords, word) }
	for _, a := range annotations {
		if catalog.AnnotationsNamed(a.Simple()) != nil {
			continue
		}
		words := WordsOf(a.Simple())
		switch {
		case !slices.ContainsFunc(words, isGuardWord):
		case slices.Contains(words, catalog.AdminWord):
			return NamesOnlyAdministrators(a.Simple())
		case slices.Contains(words, catalog.RoleWord), slices.Contains(words, catalog.RoleWord+"s"):
			return listsOnlyAdministrators(*a)
		}
	}
	return false
}

// NamesOnlyAdministrators reports whether each alternative of a rule is such a role. It also splits at an "or" inside
// a name, since isOwnerOrAdmin admits owners.
func NamesOnlyAdministrators(rule string) bool {
	words := WordsOf(strings.NewReplacer(",", " or ", "||", " or ", "!=", " ", "!", " not ").Replace(rule))
	if slices.Contains(words, "not") {
		return false
	}
	for alternative := range strings.SplitSeq(strings.Join(words, " "), " or ") {
		if !HasRareWord(alternative) {
			return false
		}
	}
	return true
}

// HasRareWord reports whether a route, a class or a role is named as one for administrators or for a migration.
func HasRareWord(name string) bool {
	return slices.ContainsFunc(WordsOf(name), func(word string) bool {
		return slices.Contains(catalog.RareRouteWords, word)
	})
}

// WordsOf splits at all but letters, and before each capital that follows a small letter.
func WordsOf(text string) []string {
	var spaced strings.Builder
	var last rune
	for _, c := range text {
		if unicode.IsUpper(c) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		last = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) })
}
