// Package cluster finds what a repository deploys to Kubernetes: by manifests, overlays and charts.
package cluster

import (
	"poolcheck/internal/model"
	"poolcheck/internal/platform/kubernetes"
	"poolcheck/internal/source"
)

// Plans returns one plan for each deployment, and the remarks that belong to none of them.
func Plans(tree *source.Tree) ([]*model.Plan, model.Remarks) {
	bundles, remarks := kubernetes.Bundles(tree, func(string) bool { return false })
	plans, unplaced := kubernetes.Plans(bundles)
	remarks.Add(unplaced)
	return plans, remarks
}
