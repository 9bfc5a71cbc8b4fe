package kubernetes

import (
	"slices"
	"strings"

	"poolcheck/internal/model"
)

// qualifies reports whether a word may stand in the name of an environment's folder, as those of "k8s-prod-eu" do.
func qualifies(word string) bool {
	return model.IsStage(word) || len(strings.Trim(word, "0123456789")) <= 2 || model.HasWord(word,
		"k8s", "k3s", "kube", "kubernetes", "openshift", "env", "deploy", "deployment", "manifests", "cluster", "overlay",
		"aws", "eks", "gcp", "gke", "azure", "aks", "east", "west", "north", "south", "central", "pre", "non")
}

// EnvironmentOf returns the innermost folder of dir that is named for an environment, else "e2e" among end-to-end tests, else "".
func EnvironmentOf(dir string) string {
	for _, folder := range slices.Backward(strings.Split(dir, "/")) {
		if model.IsStage(folder) && !slices.ContainsFunc(model.Words(folder), func(word string) bool { return !qualifies(word) }) {
			return folder
		}
	}
	if model.HasWord(dir, "e2e") {
		return "e2e"
	}
	return ""
}

// IsSample reports whether a file's name marks it as one to copy, not to apply.
func IsSample(name string) bool {
	words := model.Words(name)
	return len(words) > 2 && slices.Contains([]string{"example", "sample", "dist"}, words[len(words)-2])
}
