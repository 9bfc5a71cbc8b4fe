package link

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/proxy"
	"poolcheck/internal/source"
	"poolcheck/internal/spring"
)

// variant is a module under one choice of profiles, where no plan makes that choice.
type variant struct {
	module  *model.Module
	profile string // empty: those that its own files activate
	main    bool   // the one that stands for production
}

// undeployedSites returns deployments for what the plans leave out. The main variants of all
// modules run together; every other profile is an alternative with a deployment of its own.
func (l *linker) undeployedSites() []*site {
	active := l.activeProfiles()
	variants := slices.Concat(source.Map(l.Modules, func(m *model.Module) []variant {
		profiles, deployed := active[m]
		return l.variants(m, profiles, deployed)
	})...)

	groups := map[string][]variant{}
	mainName := defaultProfile
	if i := slices.IndexFunc(variants, func(v variant) bool { return v.main && v.profile != "" }); i >= 0 {
		mainName = variants[i].profile
	}
	for _, v := range variants {
		name := v.profile
		if v.main {
			name = mainName
		}
		groups[name] = append(groups[name], v)
	}
	var sites []*site
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		sites = append(sites, l.variantSite("profile "+name, name, groups[name]))
	}
	return append(sites, l.declaredSites(slices.Concat(l.planned, sites))...)
}

// activeProfiles returns, for each module that a plan for real use deploys, the profiles that such plans activate.
func (l *linker) activeProfiles() map[*model.Module][]string {
	active := map[*model.Module][]string{}
	for _, s := range l.planned {
		for _, n := range s.nodes {
			if n.service != nil && !IsDevelopment(s.Environment) {
				active[n.service.Module] = append(active[n.service.Module], n.service.Profiles...)
			}
		}
	}
	return active
}

func (l *linker) variants(module *model.Module, active []string, deployed bool) []variant {
	chosen := l.Profiles != nil || l.declared.forService(nil, module).Profiles != nil
	switch {
	case deployed && (chosen || slices.ContainsFunc(active, isProduction)):
		return nil
	case chosen:
		return []variant{{module: module, main: true}}
	}
	profiles := spring.Profiles(l.Tree, module)
	production := filter(profiles, isProduction)
	if deployed { // but not with its production profile, which would else go unchecked
		return variantsOf(module, production, production)
	}
	own := spring.ActiveProfiles(l.Tree, module, l.images().forModule(module))
	if len(production) > 0 && !slices.ContainsFunc(own, isProduction) {
		return variantsOf(module, profiles, production)
	}
	if len(own) > 0 && !slices.ContainsFunc(own, func(p string) bool { return !IsDevelopment(p) }) {
		// A committed development profile is not production. Another profile stands for it, if there is one.
		if others := filter(profiles, func(p string) bool { return !IsDevelopment(p) }); len(others) > 0 {
			return variantsOf(module, profiles, others)
		}
	}
	others := filter(profiles, func(p string) bool { return !slices.Contains(own, p) })
	return append(variantsOf(module, others, nil), variant{module: module, main: true})
}

// variantsOf gives a variant for each profile. The one candidate for production, if it is so named, is the main one.
func variantsOf(module *model.Module, profiles, candidates []string) []variant {
	variants := make([]variant, len(profiles))
	for i, profile := range profiles {
		variants[i] = variant{module, profile, len(candidates) > 0 && profile == candidates[0] && isProduction(profile)}
	}
	return variants
}

func (l *linker) variantSite(name, environment string, variants []variant) *site {
	d := &model.Deployment{Name: name, Environment: environment, Platform: model.Loose}
	nodes := slices.Concat(source.Map(variants, func(v variant) []*node {
		n := &node{workload: l.images().forModule(v.module), shelved: true}
		var profiles []string
		if v.profile != "" {
			profiles = []string{v.profile}
		}
		l.launch(n, v.module, d, profiles)
		if n.workload != nil {
			if front := proxy.FromWorkload(l.Tree, n.workload); front != nil {
				return []*node{n, {workload: n.workload, shelved: true, proxy: front}}
			}
		}
		return []*node{n}
	})...)
	d.File = nodes[0].service.At.File
	return newSite(d, nodes)
}

// declaredSites returns a deployment for each [environments.NAME] that names none of the others.
func (l *linker) declaredSites(others []*site) []*site {
	var sites []*site
	for _, environment := range l.Config.Environments {
		name := environment.Name.String()
		if slices.ContainsFunc(others, func(s *site) bool { return Named(s.Deployment, name) && s.runsService() }) {
			continue
		}
		var variants []variant
		for _, module := range prefer(l.Modules, func(m *model.Module) bool { return l.declared.names(environment.Scope, m) }) {
			v := variant{module: module}
			if slices.Contains(spring.Profiles(l.Tree, module), name) {
				v.profile = name
			}
			variants = append(variants, v)
		}
		if len(variants) > 0 && (!l.Config.Wider || len(environment.Services) == 0 || l.declared.names(environment.Scope, variants[0].module)) {
			sites = append(sites, l.variantSite(name, name, variants))
		}
	}
	return sites
}

// noteUnloadedProfiles finds a production profile that a production deployment does not activate.
func (l *linker) noteUnloadedProfiles(s *site) {
	if s.Platform == model.Loose || !hasWord(s.Environment, productionWords) || l.Profiles != nil {
		return
	}
	for _, n := range s.nodes {
		service := n.service
		if service == nil || len(n.workload.HiddenEnv) > 0 || slices.ContainsFunc(n.workload.Env, func(v model.Variable) bool {
			return hasWord(v.Name.String(), []string{"profile", "profiles", "opts", "options"}) && !v.Value.Known()
		}) {
			continue
		}
		production := filter(spring.Profiles(l.Tree, service.Module), isProduction)
		if len(production) == 0 || slices.ContainsFunc(production, func(p string) bool { return slices.Contains(service.Profiles, p) }) {
			continue
		}
		// With no Dockerfile to read, the image itself may choose the profile.
		if len(service.Profiles) > 0 && n.workload.Env.Get("SPRING_PROFILES_ACTIVE").Known() || n.workload.Build != nil && len(service.Profiles) == 0 {
			service.Faults = append(service.Faults, &model.Fault{
				Kind: model.Ineffective, At: n.workload.At, Key: "profile " + production[0],
				Message: fmt.Sprintf("%s never loads the pool and server settings of profile %q: it runs with %s", path.Base(s.File), production[0], profileList(service.Profiles)),
				Help:    "add " + production[0] + " to SPRING_PROFILES_ACTIVE",
			})
		}
	}
}

func profileList(profiles []string) string {
	if len(profiles) == 0 {
		return "no profile"
	}
	return fmt.Sprintf("%q", strings.Join(profiles, ","))
}

// IsFallback reports whether a deployment is only the modules' own defaults, which nobody chose for any use.
func IsFallback(d *model.Deployment) bool {
	return d.Platform == model.Loose && d.Environment == defaultProfile
}

const defaultProfile = "default"
