package types

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// Member is a method as it runs on objects of one class, which decides where its own calls lead.
type Member struct {
	Method *jvmsource.Method
	Self   *Class
}

// Label is how reports name it: "OrderService.place".
func (m Member) Label() string {
	if m.Method == nil { // The code is a field's initializer.
		return m.Self.Label()
	}
	if m.Method.Constructor {
		return "new " + m.Self.Label()
	}
	return m.Self.Label() + "." + m.Method.Name
}

// Owner is the class that declares the method.
func (m Member) Owner() *Class {
	if m.Method == nil {
		return m.Self
	}
	return m.Self.declaring(m.Method)
}

// declaring returns the class that declares a method, which is most often c or one of its ancestors.
func (c *Class) declaring(method *jvmsource.Method) *Class {
	for _, class := range c.Lineage() {
		if class.Source == method.Class {
			return class
		}
	}
	return c.program.ClassOf(method.Class)
}

// Returns is the type of the method's result.
func (m Member) Returns() Type {
	return m.Self.program.returnType(m.Method, Type{Class: m.Self}, nil, 0)
}

// TypeOf returns the type of one of the method's parameters.
func (m Member) TypeOf(param *jvmsource.Variable) Type {
	return context{in: m.Owner(), receiver: Type{Class: m.Self}, method: m.Method}.parameter(param)
}

func (c context) parameter(param *jvmsource.Variable) Type {
	t := c.resolve(param.Type, 0)
	if param.Is(jvmsource.Variadic) {
		return Type{Class: c.in.program.list, Args: []Type{t}}
	}
	return t
}

// Parameters returns those of a method. The receiver of a Kotlin extension is its first.
func Parameters(method *jvmsource.Method) []*jvmsource.Variable {
	if method.Receiver == nil {
		return method.Params
	}
	return append([]*jvmsource.Variable{method.Receiver}, method.Params...)
}

// IsStatic reports whether a method belongs to no object that Spring could proxy.
func IsStatic(method *jvmsource.Method) bool {
	kind := method.Class.Kind
	return method.Is(jvmsource.Static) || kind == jvmsource.Object || kind == jvmsource.TopLevel
}

// Methods returns the methods with a name that a class declares or inherits, without those that they override.
func (c *Class) Methods(name string) []*jvmsource.Method {
	var found []*jvmsource.Method
	for _, class := range c.Lineage() {
		if !class.Own() {
			continue
		}
		declared := class.Source.MethodsNamed(name)
		if companion := class.companion(); companion != nil {
			declared = slices.Concat(declared, companion.Source.MethodsNamed(name))
		}
		if found == nil {
			found = slices.Clip(declared)
			continue
		}
		for _, method := range declared {
			found = inherit(found, method)
		}
	}
	return found
}

// inherit adds a method unless another overrides it. One with a body replaces one with none.
func inherit(methods []*jvmsource.Method, inherited *jvmsource.Method) []*jvmsource.Method {
	i := slices.IndexFunc(methods, func(m *jvmsource.Method) bool { return overrides(m, inherited) })
	switch {
	case i < 0:
		return append(methods, inherited)
	case !methods[i].Source.Present() && inherited.Source.Present():
		methods = slices.Clone(methods)
		methods[i] = inherited
	}
	return methods
}

func overrides(method, inherited *jvmsource.Method) bool {
	return method.Class != inherited.Class && method.Name == inherited.Name &&
		slices.EqualFunc(method.Params, inherited.Params, func(a, b *jvmsource.Variable) bool {
			return strings.EqualFold(a.Type.Simple(), b.Type.Simple()) || isTypeParameter(a.Type, method) ||
				isTypeParameter(b.Type, inherited) || method.Class.File.Kotlin != inherited.Class.File.Kotlin
		})
}

func isTypeParameter(t jvmsource.Type, in *jvmsource.Method) bool {
	return indexOf(in.TypeParams, t.Name) >= 0 || indexOf(in.Class.TypeParams, t.Name) >= 0
}

// Declarations returns the method as each class of Self's lineage declares it, nearest first.
func (m Member) Declarations() []*jvmsource.Method { return slices.Collect(m.declarations) }

func (m Member) declarations(yield func(*jvmsource.Method) bool) {
	found := false
	for _, class := range m.Self.Lineage() {
		if !class.Own() {
			continue
		}
		for _, other := range class.Source.MethodsNamed(m.Method.Name) {
			if other != m.Method && !overrides(other, m.Method) {
				continue
			}
			found = true
			if !yield(other) {
				return
			}
		}
	}
	if !found {
		yield(m.Method)
	}
}

// Implementation returns what runs when a method is called on an object of the class.
func (c *Class) Implementation(method *jvmsource.Method) Member {
	if method.Class == c.Source && method.Source.Present() || method.Is(jvmsource.Private) {
		return Member{method, c}
	}
	return Member{c.implementations.Get(method, func() *jvmsource.Method { return c.findImplementation(method) }), c}
}

func (c *Class) findImplementation(method *jvmsource.Method) *jvmsource.Method {
	field := c.Field(method.Name)
	if field.Found() && field.Getter != nil && method.Class.Field(method.Name) != nil {
		return field.Getter
	}
	var nearest *jvmsource.Method
	for declared := range (Member{method, c}).declarations {
		if declared.Source.Present() {
			return declared
		}
		nearest = cmp.Or(nearest, declared)
	}
	return nearest
}

// Members returns the methods that run on objects of a class: its own, and those that it inherits unchanged.
// Callers share the list and must not change it.
func (c *Class) Members() []Member {
	if c == nil {
		return nil
	}
	c.findMembers.Do(func() { c.members = slices.Clip(c.listMembers()) })
	return c.members
}

func (c *Class) listMembers() []Member {
	var members []Member
	for _, class := range c.Lineage() {
		if !class.Own() {
			continue
		}
		for _, method := range class.Source.Methods {
			if !method.Constructor && method.Source.Present() &&
				(class == c || c.Implementation(method).Method == method) {
				members = append(members, Member{method, c})
			}
		}
	}
	return members
}

// Constructors returns those that a class declares, without its initializer blocks.
func (c *Class) Constructors() []*jvmsource.Method {
	var constructors []*jvmsource.Method
	for _, method := range c.Source.Methods {
		if method.Constructor && method.Name != "" {
			constructors = append(constructors, method)
		}
	}
	return constructors
}

// Initializers returns the class's initializer blocks.
func (c *Class) Initializers() []*jvmsource.Method { return c.Source.MethodsNamed("") }
