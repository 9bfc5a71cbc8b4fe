package kubernetes

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/yamldoc"
)

// maxNamedPods bounds the host names of one StatefulSet.
const maxNamedPods = 32

// Hosts returns the names under which a cluster's DNS knows a Service.
func Hosts(name, namespace string) []string {
	full := strings.ToLower(name + "." + namespace + ".svc.cluster.local")
	short := strings.TrimSuffix(full, ".cluster.local")
	return []string{strings.ToLower(name), strings.TrimSuffix(short, ".svc"), short, full}
}

// serviceOf returns the Service that one of its Hosts names.
func serviceOf(host string) string {
	name, _, _ := strings.Cut(host, ".")
	return name
}

// servicesOf returns the Services that select the pods of o.
func (x *index) servicesOf(o Object, labels *yamldoc.Node) []Object {
	var own, near []Object
	for _, entry := range labels.Pairs() {
		for _, s := range x.selecting[label{entry.Key.String(), entry.Value.Str()}] {
			switch {
			case !mayMeet(s.Namespace(), o.Namespace()):
			case slices.ContainsFunc(selectorOf(s), func(l label) bool { return labels.Str(l.key) != l.value }):
			case s.Namespace() == o.Namespace():
				own = append(own, s)
			default:
				near = append(near, s)
			}
		}
	}
	if own != nil {
		return own
	}
	return near
}

// publish gives each port of a Service, and its names, to the container that listens there.
func publish(s, owner Object, containers []*yamldoc.Node, workloads []*model.Workload) {
	hosts := Hosts(s.Name(), s.Namespace())
	if owner.Kind() == "StatefulSet" && owner.Str("spec", "serviceName") == s.Name() {
		for i := range min(max(workloads[0].Instances.Steady.V, 1), maxNamedPods) {
			hosts = append(hosts, Hosts(fmt.Sprintf("%s-%d.%s", owner.Name(), i, s.Name()), s.Namespace())...)
		}
	}
	reached := make([]bool, len(workloads))
	reached[0] = len(s.List("spec", "ports")) == 0
	for _, port := range s.List("spec", "ports") {
		published, _ := whole(port.Str("port"))
		i, target := listener(containers, cmp.Or(port.Str("targetPort"), strconv.Itoa(published)))
		reached[i] = true
		if p := (model.Port{Published: published, Target: target}); !slices.Contains(workloads[i].Ports, p) {
			workloads[i].Ports = append(workloads[i].Ports, p)
		}
	}
	for i, w := range workloads {
		if reached[i] {
			w.Hosts = append(w.Hosts, hosts...)
		}
	}
}

// listener returns the container that declares a port by its name or number, else the main one.
func listener(containers []*yamldoc.Node, target string) (container, port int) {
	for i, c := range containers {
		for _, declared := range c.List("ports") {
			if declared.Str("name") == target || declared.Str("containerPort") == target {
				port, _ = whole(declared.Str("containerPort"))
				return i, port
			}
		}
	}
	port, _ = whole(target)
	return 0, port
}

// target returns the address of a Service's port, which is given by its number or name.
func (x *index) target(namespace, name, port string) model.Address {
	number, ok := whole(port)
	if !ok {
		for _, p := range x.find("Service", namespace, name).List("spec", "ports") {
			if p.Str("name") == port || p.Str("targetPort") == port {
				number, _ = whole(p.Str("port"))
			}
		}
	}
	return model.Address{Host: strings.ToLower(name), Port: number}
}

func (r *reader) readExternalName(s Object) {
	external := strings.TrimSuffix(strings.ToLower(s.Str("spec", "externalName")), ".")
	if external == "" {
		return
	}
	if r.Plan.Aliases == nil {
		r.Plan.Aliases = map[string]string{}
	}
	for _, host := range Hosts(s.Name(), s.Namespace()) {
		if host != external {
			r.Plan.Aliases[host] = external
		}
	}
}
