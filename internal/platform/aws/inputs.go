package aws

import (
	"path"
	"slices"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

var otherStages = []string{
	"staging", "stage", "stg", "preprod", "uat", "qa", "sandbox", "dr", "demo", "perf",
	"local", "dev", "develop", "development", "test", "testing", "e2e",
}

// Stage returns the last word of a path that names an environment, or "".
func Stage(file string) string {
	for _, word := range slices.Backward(model.Words(file)) {
		if slices.Contains(model.ProductionWords, word) || slices.Contains(otherStages, word) {
			return word
		}
	}
	return ""
}

// IsSample reports whether a file of input values is only there to be copied.
func IsSample(file string) bool {
	return slices.ContainsFunc(model.Words(path.Base(file)), func(word string) bool {
		return word == "example" || word == "sample" || word == "dist"
	})
}

// Consumer is a template or root module that takes input values.
type Consumer interface {
	Dir() string
	Declares(input string) bool
}

// Consumers finds who a file of input values is meant for, since only a command line would say:
// of the nearest candidates that declare most of its keys, those that declare the most.
func Consumers[T Consumer](file string, keys []string, candidates []T) []T {
	for dir := range source.Upwards(path.Dir(file)) {
		var best []T
		most := len(keys)/2 + 1
		for _, candidate := range candidates {
			if !source.Within(candidate.Dir(), dir) {
				continue
			}
			declared := 0
			for _, key := range keys {
				if candidate.Declares(key) {
					declared++
				}
			}
			if declared > most {
				best, most = nil, declared
			}
			if declared == most {
				best = append(best, candidate)
			}
		}
		if len(best) > 0 {
			return best
		}
	}
	return nil
}
