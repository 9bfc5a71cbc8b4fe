package rules

import (
	"slices"

	"poolcheck/internal/capacity"
	"poolcheck/internal/model"
)

// Unsettled leaves out the gaps about deadlines or budgets where poolcheck.toml gives those for every service.
func Unsettled(gaps []model.Gap, deployments ...*model.Deployment) []model.Gap {
	return slices.DeleteFunc(slices.Clone(gaps), func(gap model.Gap) bool {
		switch gap.Topic {
		case model.AboutDeadline:
			return declaredForAll(deployments, capacity.RequestPools, declaresDeadline)
		case model.AboutBudget:
			return declaredForAll(deployments, func(s *model.Service) []*model.Pool { return s.Pools }, declaresBudget)
		default:
			return false
		}
	})
}

// declaredForAll is false where there is no pool to ask about.
func declaredForAll(deployments []*model.Deployment, pools func(*model.Service) []*model.Pool, declares func(*model.Service, *model.Pool) bool) bool {
	asked := false
	for _, d := range deployments {
		for _, s := range d.Services {
			for _, pool := range pools(s) {
				if asked = true; !declares(s, pool) {
					return false
				}
			}
		}
	}
	return asked
}

func declaresDeadline(s *model.Service, _ *model.Pool) bool { return s.ProxyTimeout.Known() }

func declaresBudget(s *model.Service, pool *model.Pool) bool {
	database := pool.Target.Database
	return s.Instances.Steady.Kind == model.Declared && database != nil && database.MaxConnections.Kind == model.Declared
}
