package kubernetes

import (
	"slices"
	"strings"
	"unicode"

	"poolcheck/internal/model"
)

// wordsOf splits a name or path into its lower-case words. Digits only separate them.
func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// HasWord reports whether a name or path holds any of the words as a whole.
func HasWord(name string, words ...string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(words, word) })
}

func isEnvironment(word string) bool {
	return slices.Contains(model.ProductionWords, word) || slices.Contains([]string{
		"local", "dev", "develop", "development", "test", "testing", "ci", "qa", "uat", "sit", "stage", "staging", "stg",
		"preprod", "nonprod", "preview", "sandbox", "perf", "minikube",
	}, word)
}

// qualifies reports whether a word may stand beside an environment's in a folder's name, as in "k8s-prod-eu".
func qualifies(word string) bool {
	return len(word) <= 2 || slices.Contains([]string{
		"kube", "kubernetes", "openshift", "env", "deploy", "deployment", "manifests", "cluster", "overlay",
		"aws", "eks", "gcp", "gke", "azure", "aks", "east", "west", "north", "south", "central", "pre", "non",
	}, word)
}

// EnvironmentOf returns the innermost folder of dir that is named for an environment, or "".
func EnvironmentOf(dir string) string {
	for _, folder := range slices.Backward(strings.Split(dir, "/")) {
		words := wordsOf(folder)
		if strings.EqualFold(folder, "e2e") || slices.ContainsFunc(words, isEnvironment) &&
			!slices.ContainsFunc(words, func(word string) bool { return !isEnvironment(word) && !qualifies(word) }) {
			return folder
		}
	}
	return ""
}

// IsSample reports whether a file's name marks it as one to copy, not to apply.
func IsSample(name string) bool {
	words := wordsOf(name)
	return len(words) > 2 && slices.Contains([]string{"example", "sample", "dist"}, words[len(words)-2])
}
