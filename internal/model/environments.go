package model

import "slices"

// The words by which people name environments.
var (
	ProductionWords  = []string{"prod", "production", "prd", "live"}
	developmentWords = []string{"local", "dev", "develop", "development", "test", "testing", "it", "e2e", "ci"}
	otherStageWords  = []string{"qa", "uat", "sit", "stage", "staging", "stg", "preprod", "nonprod", "preview", "sandbox", "perf", "dr", "minikube"}
)

// IsProduction reports whether a name has a word for production.
func IsProduction(name string) bool { return HasWord(name, ProductionWords...) }

// IsDevelopment reports whether a name has a word that marks it as not for real use, so that it is checked only on request.
func IsDevelopment(name string) bool { return HasWord(name, developmentWords...) }

// IsStage reports whether a name has a word for any environment.
func IsStage(name string) bool {
	return IsProduction(name) || IsDevelopment(name) || HasWord(name, otherStageWords...)
}

// Stages returns the words of a name or path that name an environment.
func Stages(name string) []string {
	return slices.DeleteFunc(Words(name), func(word string) bool { return !IsStage(word) })
}
