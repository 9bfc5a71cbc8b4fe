package analyze

import (
	"fmt"
	"slices"

	"poolcheck/internal/config"
	"poolcheck/internal/link"
	"poolcheck/internal/model"
	"poolcheck/internal/names"
	"poolcheck/internal/source"
)

// choose splits the deployments into those to check and those to skip.
func (r *Result) choose(deployments []*model.Deployment, o Options) error {
	byDefault := checkedByDefault(deployments)
	wanted := func(d *model.Deployment) bool {
		if o.Env != "" {
			return link.Named(d, o.Env)
		}
		return o.All || byDefault(d)
	}
	var known []string
	for _, d := range deployments {
		known = append(known, d.Name, d.Environment)
		if wanted(d) {
			r.Deployments = append(r.Deployments, d)
		} else {
			r.Skipped = append(r.Skipped, d)
		}
	}
	if len(r.Deployments) == 0 {
		known = slices.DeleteFunc(known, func(name string) bool { return name == "" })
		return fmt.Errorf("--env: %w", config.Unknown("deployment", o.Env, known))
	}
	r.byDefault = byDefault
	r.followCode(r.Deployments)
	if o.Env != "" { // A skipped deployment may then share a server with a checked one.
		r.followCode(r.Skipped)
	}
	link.ShareServers(r.Deployments, r.Skipped)
	return nil
}

// Unchosen returns the skipped deployments, ready to be checked all the same.
func (r *Result) Unchosen() []*model.Deployment {
	r.followCode(r.Skipped)
	return slices.Clip(r.Skipped)
}

// followCode completes deployments with what their source does.
func (r *Result) followCode(deployments []*model.Deployment) {
	var services []*model.Service
	for _, d := range deployments {
		services = append(services, d.Services...)
	}
	source.Each(services, func(s *model.Service) { s.FollowCode(r.extent) })
	for _, d := range deployments {
		if !r.byDefault(d) {
			softenFaults(d)
		}
	}
}

// checkedByDefault returns the test for the deployments that a run with no flags checks.
func checkedByDefault(deployments []*model.Deployment) func(*model.Deployment) bool {
	forRealUse := func(d *model.Deployment) bool { return !names.IsDevelopment(d.Environment) }
	isChosen := func(d *model.Deployment) bool { return forRealUse(d) && !link.IsFallback(d) }
	if slices.ContainsFunc(deployments, isChosen) {
		return forRealUse
	}
	// With nothing meant for real use, what deploys the application for development is the best evidence.
	nothingElse := !slices.ContainsFunc(deployments, forRealUse)
	return func(d *model.Deployment) bool { return forRealUse(d) || d.Network != model.NoNetwork || nothingElse }
}

// softenFaults makes warnings of what would stop a deployment that is checked only on request.
// Such a deployment often relies on a developer's own files and variables.
func softenFaults(d *model.Deployment) {
	d.Faults = softened(d.Faults)
	for _, s := range d.Services {
		s.Faults = softened(s.Faults)
	}
}

// softened copies the faults, which other deployments may share.
func softened(faults []*model.Fault) []*model.Fault {
	copies := make([]*model.Fault, len(faults))
	for i, fault := range faults {
		copies[i] = new(*fault)
		if fault.Kind == model.Fatal {
			copies[i].Kind = model.Mistaken
		}
	}
	return copies
}

// brokenFiles returns the syntax faults of the plans that run no service, since such a fault may be why.
func brokenFiles(plans []*model.Plan, deployments []*model.Deployment) []*model.Fault {
	running := map[string]bool{}
	for _, d := range deployments {
		running[d.Name] = true
	}
	var faults []*model.Fault
	for _, plan := range plans {
		for _, fault := range plan.Faults {
			if !running[plan.Name] && !names.IsDevelopment(plan.Environment) && fault.Kind == model.Fatal &&
				fault.Key == "" {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

// filterFaults keeps the faults of files for development only on request, and then as warnings.
func filterFaults(faults []*model.Fault, o Options) []*model.Fault {
	var forRealUse, forDevelopment []*model.Fault
	for _, fault := range faults {
		if !names.IsDevelopment(fault.At.File) {
			forRealUse = append(forRealUse, fault)
		} else if o.All {
			forDevelopment = append(forDevelopment, fault)
		}
	}
	return append(forRealUse, softened(forDevelopment)...)
}
