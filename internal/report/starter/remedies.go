package starter

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"poolcheck/internal/analyze"
	"poolcheck/internal/model"
)

// standIn begins the remedy for a database whose address is unknown, and which so has no name of its own.
const standIn = "databases.main."

// questions returns the unchecked that have a remedy, written so that all of them load together.
func questions(r *analyze.Result) []model.Unchecked {
	names, built := serviceNames(r)
	namesOthers := slices.ContainsFunc(r.Unchecked, func(u model.Unchecked) bool {
		return strings.HasPrefix(u.Remedy, "databases.") && !strings.HasPrefix(u.Remedy, standIn)
	})
	var all []model.Unchecked
	for _, u := range r.Unchecked {
		if u.Remedy == "" {
			continue
		}
		// A name that a deployment gives is unknown to the file, but a module's folder never is.
		table := toml.Key{"services", u.Module}.String() + "."
		for _, name := range names[u.Module] {
			rest, found := strings.CutPrefix(u.Remedy, toml.Key{"services", name}.String()+".")
			if found && (len(names[u.Module]) > 1 || !built[u.Module]) {
				u.Remedy = table + rest
			}
		}
		all = append(all, u)
		// Beside other databases, the stand-in no longer goes to whoever lacks one.
		if namesOthers && strings.HasPrefix(u.Remedy, standIn) {
			u.Remedy = toml.Key{"environments", u.Deployment}.String() + "." + table + `database = "main"`
			all = append(all, u)
		}
	}
	return all
}

// serviceNames lists the names under which each module runs, and the modules that have a build file.
func serviceNames(r *analyze.Result) (names map[string][]string, built map[string]bool) {
	names, built = map[string][]string{}, map[string]bool{}
	for _, d := range slices.Concat(r.Deployments, r.Skipped) {
		for _, s := range d.Services {
			if dir := s.Module.Dir; !slices.Contains(names[dir], s.Name) {
				names[dir] = append(names[dir], s.Name)
				built[dir] = s.Module.Build.Valid()
			}
		}
	}
	return names, built
}
