package kubernetes

import (
	"fmt"
	"strings"
	"time"

	"poolcheck/internal/model"
	"poolcheck/parsers/haproxy"
	"poolcheck/parsers/yamldoc"
)

const routerPrefix = "haproxy.router.openshift.io/"

func (r *reader) openShiftRoutes(o Object) []*model.Route {
	route := r.routerRoute(o)
	route.At, route.Path = o.At(), model.RoutePath(o.Str("spec", "path"))
	for _, backend := range append([]*yamldoc.Node{o.Get("spec", "to")}, o.List("spec", "alternateBackends")...) {
		if name := backend.Str("name"); name != "" {
			route.Targets = append(route.Targets, r.routerTarget(o, name))
		}
	}
	return []*model.Route{&route}
}

// routerTarget differs from target in that a Route's number is the port of the pod, not of the Service.
func (r *reader) routerTarget(o Object, service string) model.Address {
	wanted := o.Str("spec", "port", "targetPort")
	for _, port := range r.find("Service", o.Namespace(), service).List("spec", "ports") {
		if wanted == "" || port.Str("targetPort") == wanted {
			return r.target(o.Namespace(), service, port.Str("port"))
		}
	}
	return r.target(o.Namespace(), service, wanted)
}

func (r *reader) routerRoute(o Object) model.Route {
	const timeoutKey, limitKey = routerPrefix + "timeout", routerPrefix + "pod-concurrent-connections"
	fallback := 30 * time.Second
	if o.Str("spec", "tls", "termination") == "passthrough" {
		fallback = time.Hour // the router sees a tunnel, not requests
	}
	route := model.Route{Product: openShiftRouter, Timeout: model.DefaultOf(fallback, openShiftRouter, timeoutKey, o.At())}
	if stated := o.annotation(timeoutKey); stated.Len() > 0 {
		route.Timeout = routerTime(stated, timeoutKey)
	}
	route.Timeout.Unit = time.Millisecond
	if limit := countOf(o.annotation(limitKey), limitKey); limit.V > 0 {
		route.PerTarget = limit
	}
	return route
}

// routerTime reads a time as the router does, which drops one of several parts.
func routerTime(text model.Text, key string) model.Duration {
	d, valid := haproxy.Duration(text.String())
	if unit := strings.TrimLeft(text.String(), "0123456789"); !valid || d == 0 || len(unit) > len("ms") {
		return unreadable[time.Duration](text, key)
	}
	return model.From(d, text, key)
}

// template fills the parameters of an OpenShift Template with their stated values.
type template struct {
	parameters map[string]*yamldoc.Node
	inNames    map[string]bool // the parameters that some object is named after
	expanded   int
}

func processTemplate(root *yamldoc.Node) []*yamldoc.Node {
	t := template{parameters: map[string]*yamldoc.Node{}, inNames: map[string]bool{}}
	for _, parameter := range root.List("parameters") {
		t.parameters[parameter.Str("name")] = parameter
	}
	for _, object := range root.List("objects") {
		for _, key := range []string{"name", "namespace"} {
			for _, part := range strings.Split(object.Str("metadata", key), "${")[1:] {
				name, _, _ := strings.Cut(part, "}")
				t.inNames[name] = true
			}
		}
	}
	var objects []*yamldoc.Node
	for _, object := range root.List("objects") {
		if object.Str("kind") != "Template" {
			objects = append(objects, yamldoc.Rewrite(object, t.fill))
		}
	}
	return objects
}

// fill replaces ${NAME} and ${{NAME}}. A name that is no parameter stays as written.
func (t *template) fill(key string, text model.Text) model.Text {
	var parts []model.Text
	for {
		start := strings.Index(text.String(), "${")
		length := strings.IndexByte(text.String()[max(start, 0):], '}')
		if start < 0 || length < 0 {
			return model.Concat(append(parts, text)...)
		}
		end := start + length + 1
		name, typed := strings.CutPrefix(text.String()[start+2:end-1], "{")
		if typed && end < text.Len() {
			end++
		}
		// Names must agree between objects and host names whatever the parameter is, so its own name serves.
		partOfName := key != "value" && key != "image" || strings.HasSuffix(text.String()[:start], "-") || strings.HasPrefix(text.String()[end:], "-")
		parts, text = append(parts, text.Slice(0, start), t.value(name, text.Slice(start, end), partOfName)), text.From(end)
	}
}

func (t *template) value(name string, reference model.Text, partOfName bool) model.Text {
	parameter := t.parameters[name]
	value := parameter.Text("value")
	switch t.expanded += value.Len(); {
	case parameter == nil:
		return reference
	case t.expanded > MaxExpansion:
		return model.Unresolved(reference.Pos(), fmt.Sprintf("the parameters expand to more than the limit of %d MiB", MaxExpansion>>20))
	case value.Len() > 0:
		return value.Through(reference.Pos())
	case partOfName && t.inNames[name]:
		return reference.As(strings.ToLower(strings.ReplaceAll(name, "_", "-")))
	}
	return model.Unresolved(reference.Pos(), "the template parameter "+name+" is given at deployment")
}
