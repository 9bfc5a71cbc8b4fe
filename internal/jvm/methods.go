package jvm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// MethodsFor returns the class that a call or a reference is made on, and its methods that fit.
func (s Scope) MethodsFor(receiver Typed, n *jvmsource.Node) (*jvmsource.Class, []*jvmsource.Method) {
	var owners []*jvmsource.Class
	switch {
	case n.On == nil:
		owners = append(owners, s.Self)
		for outer := s.Class.Outer; outer != nil; outer = outer.Outer {
			owners = append(owners, outer)
		}
	case n.On.Name == "super":
		if ancestors := s.Lineage(s.Class)[1:]; len(ancestors) > 0 {
			return s.Self, s.Methods(ancestors[0], n)
		}
		return nil, nil
	default:
		owners = append(owners, s.ClassOf(receiver))
	}
	for _, owner := range owners {
		if methods := s.Methods(owner, n); len(methods) > 0 {
			return owner, methods
		}
	}
	if extensions := s.memberExtensions(receiver, n); len(extensions) > 0 {
		return s.Self, extensions
	}
	if n.On == nil || s.Class.File.Kotlin {
		for _, owner := range s.staticOwners(n.Name, s.Class) {
			if methods := s.Methods(owner, n); len(methods) > 0 && (n.On == nil || methods[0].Receiver.Simple() == receiver.Simple()) {
				return owner, methods
			}
		}
	}
	return owners[0], nil
}

// memberExtensions returns the Kotlin extensions inside the class itself that a call may mean.
func (s Scope) memberExtensions(receiver Typed, n *jvmsource.Node) []*jvmsource.Method {
	if n.On == nil || !s.Class.File.Kotlin {
		return nil
	}
	unknown := receiver.Name == "" || receiver.Derived || receiver.Name == "Iterable" || receiver.Static && receiver.Name[0] >= 'a'
	return slices.DeleteFunc(s.Methods(s.Self, n), func(m *jvmsource.Method) bool {
		return m.Receiver.Name == "" || !unknown && m.Receiver.Simple() != receiver.Simple()
	})
}

// Methods returns the methods of a class that fit a call, without those that they override.
func (s Scope) Methods(owner *jvmsource.Class, call *jvmsource.Node) []*jvmsource.Method {
	var found []*jvmsource.Method
	for _, class := range s.Lineage(owner) {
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

// ParameterFor returns the parameter that takes an argument, or nil.
func ParameterFor(method *jvmsource.Method, call *jvmsource.Node, i int) *jvmsource.Variable {
	params := method.Params
	switch arg := call.Args[i]; {
	case arg.Label != "":
		i = slices.IndexFunc(params, func(p *jvmsource.Variable) bool { return p.Name == arg.Label })
	case arg.Kind == jvmsource.Lambda && i == len(call.Args)-1, i >= len(params):
		i = len(params) - 1
	}
	if i < 0 {
		return nil
	}
	return params[i]
}

// Result returns the one expression that a method returns, or nil.
func Result(method *jvmsource.Method) *jvmsource.Node {
	if results := Results(method); len(results) == 1 {
		return results[0]
	}
	return nil
}

// Results returns what a method may return, leaving out what its lambdas do.
func Results(method *jvmsource.Method) []*jvmsource.Node {
	var found []*jvmsource.Node
	var search func(n *jvmsource.Node)
	search = func(n *jvmsource.Node) {
		switch {
		case n == nil:
		case n.Kind == jvmsource.Return && n.On != nil:
			found = append(found, n.On)
		case n.Kind == jvmsource.Block || n.Kind == jvmsource.Branch:
			for _, statement := range n.Args {
				search(statement)
			}
		}
	}
	search(method.Body())
	return found
}

// Member is a method as it runs on objects of one class, which decides where its own calls lead.
type Member struct {
	Method *jvmsource.Method
	Self   *jvmsource.Class
}

// Label is how reports name it: "OrderService.place".
func (m Member) Label() string {
	return cmp.Or(m.Self.Name, strings.TrimSuffix(path.Base(PathOf(m.Self)), ".kt")) + "." + m.Method.Name
}

// IsStatic reports whether a method belongs to no object that Spring could proxy.
func IsStatic(method *jvmsource.Method) bool {
	return method.Is(jvmsource.Static) || method.Class.Kind == jvmsource.Object || method.Class.Kind == jvmsource.TopLevel
}

// declarations returns a method as each class of self's lineage declares it, nearest first.
func (p *Program) declarations(method *jvmsource.Method, self *jvmsource.Class) []*jvmsource.Method {
	var found []*jvmsource.Method
	for _, class := range p.Lineage(self) {
		for _, m := range class.MethodsNamed(method.Name) {
			if m == method || overrides(m, method) || overrides(method, m) {
				found = append(found, m)
			}
		}
	}
	return found
}

// Implementation returns what runs when a method is called on an object of class self.
func (p *Program) Implementation(method *jvmsource.Method, self *jvmsource.Class) *jvmsource.Method {
	if method.Class == self && method.Source.Present() {
		return method
	}
	declarations := p.declarations(method, self)
	if i := slices.IndexFunc(declarations, func(m *jvmsource.Method) bool { return m.Source.Present() }); i >= 0 {
		return declarations[i]
	}
	if len(declarations) > 0 {
		return declarations[0]
	}
	return method
}
