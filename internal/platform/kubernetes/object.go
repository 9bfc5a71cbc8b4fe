// Package kubernetes turns Kubernetes and OpenShift objects into neutral workloads, proxies and databases.
package kubernetes

import (
	"cmp"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/yamldoc"
)

// Object is one resource of a kind that we read or recognise.
type Object struct {
	*yamldoc.Node
	Assumed string // why its counts and timeouts are unproven: it stands for what a remote chart would render
	Partial bool   // a ConfigMap or Secret with further entries that we cannot see
}

// Kind is the object's kind, such as "Deployment".
func (o Object) Kind() string { return o.Str("kind") }

// Group is the object's API group, "" for the core one.
func (o Object) Group() string {
	group, _, found := strings.Cut(o.Str("apiVersion"), "/")
	if !found {
		return ""
	}
	return group
}

// Name is the object's name.
func (o Object) Name() string {
	return cmp.Or(o.Str("metadata", "name"), o.Str("metadata", "generateName"))
}

// Namespace is the object's namespace, "default" where it states none.
func (o Object) Namespace() string { return cmp.Or(o.Str("metadata", "namespace"), defaultNamespace) }

const defaultNamespace = "default"

// At is where the object's kind is written.
func (o Object) At() model.Pos { return o.Text("kind").Pos() }

func (o Object) annotation(name string) model.Text { return o.Text("metadata", "annotations", name) }

// identity is what a cluster holds only once.
type identity struct{ kind, namespace, name string }

func (o Object) identity() identity { return identity{o.Kind(), o.Namespace(), o.Name()} }
