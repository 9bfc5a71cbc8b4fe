package jvmsource

import "sync"

// byName is an index that is built on first use, since generated code has thousands of members.
type byName[T any] struct {
	once  sync.Once
	items map[string][]T
}

func (x *byName[T]) find(name string, all []T, names func(item T, add func(string))) []T {
	x.once.Do(func() {
		x.items = make(map[string][]T, len(all))
		for _, item := range all {
			names(item, func(name string) { x.items[name] = append(x.items[name], item) })
		}
	})
	return x.items[name]
}

// ClassesNamed returns the file's classes with a simple name.
func (f *File) ClassesNamed(name string) []*Class {
	return f.named.find(name, f.Classes, func(c *Class, add func(string)) { add(c.Name) })
}

// Extending returns the file's classes that have a direct supertype with a simple name.
func (f *File) Extending(name string) []*Class {
	return f.extending.find(name, f.Classes, func(c *Class, add func(string)) {
		for _, super := range c.Supers {
			add(super.Simple())
		}
	})
}

// MethodsNamed returns the methods that c itself declares with a name.
func (c *Class) MethodsNamed(name string) []*Method {
	return c.methods.find(name, c.Methods, func(m *Method, add func(string)) { add(m.Name) })
}

// Field returns the field that c itself declares with a name, or nil.
func (c *Class) Field(name string) *Variable {
	if fields := c.fields.find(name, c.Fields, func(v *Variable, add func(string)) { add(v.Name) }); len(fields) > 0 {
		return fields[0]
	}
	return nil
}
