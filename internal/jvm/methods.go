package jvm

import (
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// methodsFor returns the class that a call or a reference is made on, and its methods that fit.
func (s scope) methodsFor(receiver typed, n *jvmsource.Node) (*jvmsource.Class, []*jvmsource.Method) {
	var owners []*jvmsource.Class
	switch {
	case n.On == nil:
		owners = append(owners, s.self)
		for outer := s.class.Outer; outer != nil; outer = outer.Outer {
			owners = append(owners, outer)
		}
	case n.On.Name == "super":
		if ancestors := s.lineage(s.class)[1:]; len(ancestors) > 0 {
			return s.self, s.methods(ancestors[0], n)
		}
		return nil, nil
	default:
		owners = append(owners, s.classOf(receiver))
	}
	for _, owner := range owners {
		if methods := s.methods(owner, n); len(methods) > 0 {
			return owner, methods
		}
	}
	if n.On == nil || s.class.File.Kotlin {
		for _, owner := range s.staticOwners(n.Name, s.class) {
			if methods := s.methods(owner, n); len(methods) > 0 && (n.On == nil || methods[0].Receiver.Simple() == receiver.Simple()) {
				return owner, methods
			}
		}
	}
	return owners[0], nil
}

// methods returns the methods of a class that fit a call, without those that they override.
func (s scope) methods(owner *jvmsource.Class, call *jvmsource.Node) []*jvmsource.Method {
	var found []*jvmsource.Method
	for _, class := range s.lineage(owner) {
		declared := class.MethodsNamed(call.Name)
		if companion := companionOf(class); companion != nil {
			declared = slices.Concat(declared, companion.MethodsNamed(call.Name))
		}
		for _, method := range declared {
			if !takes(method, call) {
				continue
			}
			switch i := slices.IndexFunc(found, func(m *jvmsource.Method) bool { return overrides(m, method) }); {
			case i < 0:
				found = append(found, method)
			case !found[i].Source.Present() && method.Source.Present():
				found[i] = method
			}
		}
	}
	return found
}

func takes(method *jvmsource.Method, call *jvmsource.Node) bool {
	if call.Kind == jvmsource.Reference {
		return true
	}
	least, most := 0, len(method.Params)
	for _, param := range method.Params {
		if param.Is(jvmsource.Variadic) {
			most = len(call.Args)
		} else if param.Value == nil {
			least++
		}
	}
	if method.Class.File.Kotlin && len(method.Class.Supers) > 0 && !method.Is(jvmsource.Private) {
		least = 0 // an override inherits its defaults
	}
	return least <= len(call.Args) && len(call.Args) <= most
}

func overrides(method, inherited *jvmsource.Method) bool {
	return method.Class != inherited.Class && method.Name == inherited.Name &&
		slices.EqualFunc(method.Params, inherited.Params, func(a, b *jvmsource.Variable) bool {
			return strings.EqualFold(a.Type.Simple(), b.Type.Simple()) || isTypeParameter(a.Type, method.Class) || isTypeParameter(b.Type, inherited.Class)
		})
}

func isTypeParameter(t jvmsource.Type, class *jvmsource.Class) bool {
	return len(t.Name) == 1 || slices.ContainsFunc(class.TypeParams, func(param jvmsource.Type) bool { return param.Name == t.Name })
}
