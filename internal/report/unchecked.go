package report

import (
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
)

// unchecked gives an item for each reason, however many rules and modules share it. The most common comes first.
func (r *Report) unchecked(t *Target) []item {
	var reasons []string
	byReason := map[string][]model.Unchecked{}
	for _, u := range t.Unchecked {
		reasons, byReason[u.Reason] = append(reasons, u.Reason), append(byReason[u.Reason], u)
	}
	reasons = distinct(reasons)
	slices.SortStableFunc(reasons, func(a, b string) int { return len(byReason[b]) - len(byReason[a]) })
	items, offered, runs := make([]item, len(reasons)), map[string]bool{}, t.deploymentsByModule()
	for i, reason := range reasons {
		if items[i] = r.uncheckedItem(t, byReason[reason], runs); offered[items[i].remedy] {
			items[i].remedy = ""
		}
		offered[items[i].remedy] = true
	}
	return items
}

// uncheckedItem tells the checks that have one reason. It names their deployments if the services also run in others.
func (r *Report) uncheckedItem(t *Target, open []model.Unchecked, runs map[string][]string) item {
	var ids, where, remedies, deployments, all []string
	for _, u := range open {
		ids, where, remedies = append(ids, string(u.Rule)), append(where, r.placeOf(t, u, len(runs))), append(remedies, u.Remedy)
		deployments, all = append(deployments, u.Deployment), append(all, runs[u.Module]...)
	}
	text := strings.TrimPrefix(r.names(distinct(ids))+": ", ": ") + open[0].Reason
	about := r.names(distinct(where))
	if deployments = distinct(deployments); len(deployments) < len(distinct(all)) {
		about = strings.TrimSpace(about + " in " + r.names(deployments))
	}
	if about != "" {
		text += " (" + about + ")"
	}
	if remedies = distinct(remedies); len(remedies) > 1 && !r.Verbose {
		remedies = remedies[:1]
	}
	return item{text, strings.Join(remedies, ", ")}
}

// placeOf names the module or the line that a check is about, as far as its reason does not.
func (r *Report) placeOf(t *Target, u model.Unchecked, modules int) string {
	switch named := r.Label(t) == "" && strings.Contains(u.Reason, u.At.File); {
	case u.Module != "" && (u.Module != "." || len(r.Targets) > 1):
		return r.qualified(t, u.Module)
	case u.Module == "." && modules > 1:
		return "the root module"
	case !u.At.Valid(), named && u.At.Line == 1:
		return ""
	case named:
		u.At.File = path.Base(u.At.File)
		return u.At.String()
	}
	return t.Local(u.At).String()
}

func (t *Target) deploymentsByModule() map[string][]string {
	runs := map[string][]string{}
	for _, d := range t.Deployments {
		for _, s := range d.Services {
			runs[s.Module.Dir] = append(runs[s.Module.Dir], d.Name)
		}
	}
	return runs
}
