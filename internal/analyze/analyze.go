// Package analyze runs the readers, the linker and the rules over one repository.
package analyze

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"poolcheck/internal/config"
	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/rules"
	"poolcheck/rules/repair"
)

// ErrNothingToCheck is returned for a tree with no application in it.
var ErrNothingToCheck = errors.New("nothing to check: looked for a Spring application in pom.xml or build.gradle, " +
	"for application.yml or application.properties, and for Tomcat's server.xml or context.xml")

// ErrStopped is returned by a run that Options.Stop has ended.
var ErrStopped = errors.New("the run was stopped")

// Options choose what is checked.
type Options struct {
	Config   config.Config
	Env      string   // only the deployments with this name
	Profiles []string // if not empty, they replace the profiles of every service
	All      bool     // development deployments too
	Files    []string // if not empty, only these files

	With    source.With // the other repositories and files of the system
	Missing []model.Gap // what poolcheck.toml names as part of the system, and is not there

	// With a Focus, only the findings in its files mean anything. Once Stop is closed, the run soon ends.
	model.Extent
}

// Result is what a run found.
type Result struct {
	Tree        *source.Tree
	Plans       []*model.Plan       // as the platforms state them
	Deployments []*model.Deployment // those that were checked
	Skipped     []*model.Deployment // as they are linked, without what their source does
	Findings    []model.Finding     // worst first
	Unchecked   []model.Unchecked
	Waivers

	extent    model.Extent
	byDefault func(*model.Deployment) bool // whether a run with no flags checks it
}

// Run checks the repository in fsys. A fault in poolcheck.toml is a *model.Fault.
func Run(fsys fs.FS, o Options) (*Result, error) {
	tree, err := Open(fsys, o)
	if err != nil {
		return nil, err
	}
	return RunTree(tree, o)
}

// Open lists the files that the options let in.
func Open(fsys fs.FS, o Options) (*source.Tree, error) {
	go jvm.PrepareScan() // Listing leaves a core idle at first.
	return source.OpenWith(fsys, o.excluded(), o.With)
}

// RunTree is Run for files that are already listed.
func RunTree(tree *source.Tree, o Options) (*Result, error) {
	if o.Stopped() {
		return nil, ErrStopped
	}
	found := read(tree, o.Config)
	if o.Stopped() {
		return nil, ErrStopped
	}
	if len(o.Profiles) == 0 {
		o.Profiles = nil
	}
	deployments, gaps, err := found.link(tree, o)
	switch {
	case o.Stopped():
		return nil, ErrStopped
	case len(deployments) == 0:
		if unread := slices.Concat(o.Missing, tree.Gaps, tree.Unreadable()); len(unread) > 0 {
			return nil, fmt.Errorf("%w; %s", ErrNothingToCheck, unread[0].Reason)
		}
		return nil, ErrNothingToCheck
	case err != nil:
		return nil, err
	}
	r := &Result{Tree: tree, Plans: found.plans, extent: o.Extent}
	if err := r.choose(deployments, o); err != nil {
		return nil, err
	}
	if o.Stopped() {
		return nil, ErrStopped
	}
	// A deployment file that does not parse belongs to no deployment, and must still be reported.
	found.Faults = append(found.Faults, brokenFiles(found.plans, deployments)...)
	r.Deployments[0].Faults = append(r.Deployments[0].Faults, filterFaults(found.Faults, o)...)
	r.Findings, r.Unchecked = rules.Check(r.Deployments, o.Config.Rules)
	list := func(gaps []model.Gap) {
		r.Unchecked = append(r.Unchecked, rules.Unread(gaps, "", "", o.Config.Rules)...)
	}
	list(rules.Unsettled(slices.Concat(o.Missing, tree.Gaps, found.Gaps, gaps), r.Deployments...))
	list(r.untold(tree.Unreadable()))
	list(r.unusedRoots())
	r.applyIgnores(o)
	if o.Stopped() { // Ignore comments may have had more code followed.
		return nil, ErrStopped
	}
	repair.Fill(tree, r.Findings)
	return r, nil
}

// untold returns the gaps in the files of which the result says nothing yet.
func (r *Result) untold(gaps []model.Gap) []model.Gap {
	told := map[string]bool{}
	for _, f := range r.Findings {
		told[f.At.File] = true
	}
	for _, u := range r.Unchecked {
		told[u.At.File] = true
	}
	return slices.DeleteFunc(gaps, func(gap model.Gap) bool { return told[gap.At.File] })
}

func (o Options) excluded() func(string) bool {
	if len(o.Files) == 0 && len(o.Config.Exclude) == 0 {
		return nil
	}
	return func(path string) bool {
		if len(o.Files) > 0 && !o.With.Holds(path) {
			return !slices.ContainsFunc(o.Files, func(file string) bool { return source.Within(file, path) })
		}
		return slices.ContainsFunc(o.Config.Exclude, func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, path)
		})
	}
}
