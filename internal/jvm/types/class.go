// Package types reads Java and Kotlin as a compiler would. It resolves every name to a [Class], which is the program's
// own, catalogued or unknown, and turns the syntax of a method into an [Expr] whose calls know their targets.
package types

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/parsers/jvmsource"
)

// Class is a class or an interface. There is one for each qualified name. Its methods accept a nil Class.
type Class struct {
	Name   string           // qualified, where the file tells the package
	Source *jvmsource.Class // nil for a library's
	Row    *catalog.Type    // nil for the program's own
	Outer  *Class

	program    *Program
	file       *fileScope
	signatures *catalog.Signatures

	findSupers                     sync.Once
	supers                         []*Class
	findLineage                    sync.Once
	lineage                        []*Class
	roles                          catalog.Roles
	findAnnotations, findInherited sync.Once
	annotations, inherited         Annotations
	findOnMethods                  sync.Once
	onMethods                      Annotations
	findMembers                    sync.Once
	members                        []Member
	rows                           jvm.Cache[catalog.Signature, *catalog.Method]
	implementations                jvm.Cache[*jvmsource.Method, *jvmsource.Method]
}

// Own reports whether the program has the class's source.
func (c *Class) Own() bool { return c != nil && c.Source != nil }

// Catalogued reports whether the class has a row of its own.
func (c *Class) Catalogued() bool { return c != nil && c.Row != nil && c.Row != c.program.unknown.Row }

// QualifiedName is Name, or "" for a nil Class.
func (c *Class) QualifiedName() string {
	if c == nil {
		return ""
	}
	return c.Name
}

// Simple is the name without its package and its outer classes.
func (c *Class) Simple() string {
	if c == nil {
		return ""
	}
	return c.Name[strings.LastIndexByte(c.Name, '.')+1:]
}

// Label is how reports name it. A class with no name goes by the one around it, or by its file.
func (c *Class) Label() string {
	switch {
	case !c.Own() || c.Source.Name != "":
		return c.Simple()
	case c.Outer != nil:
		return c.Outer.Label()
	}
	return strings.TrimSuffix(path.Base(c.File()), ".kt")
}

// File is the path of an own class's file.
func (c *Class) File() string { return c.Source.File.Text.File() }

// Kotlin reports whether the class is written in Kotlin.
func (c *Class) Kotlin() bool { return c.Own() && c.Source.File.Kotlin }

// Kind reports whether the class is the program's own and of any of the kinds.
func (c *Class) Kind(kinds ...jvmsource.ClassKind) bool {
	return c.Own() && slices.Contains(kinds, c.Source.Kind)
}

// Abstract reports whether an own class can have no objects of its own.
func (c *Class) Abstract() bool {
	return c.Kind(jvmsource.Interface, jvmsource.AnnotationType) || c.Own() && c.Source.Is(jvmsource.Abstract)
}

// Supers returns the class's direct supertypes. Those of an own class are in the order of its header.
func (c *Class) Supers() []*Class {
	c.findSupers.Do(func() {
		if !c.Own() {
			for name := range strings.FieldsSeq(c.Row.Supers) {
				c.supers = append(c.supers, c.program.rowClass(c.Row.Sibling(name)))
			}
			return
		}
		for _, super := range c.Source.Supers {
			c.supers = append(c.supers, c.Lookup(super.Name))
		}
		if c.Kind(jvmsource.Enum) {
			c.supers = append(c.supers, c.program.Library(catalog.EnumType))
		}
	})
	return c.supers
}

// maxLineage bounds a class's ancestors, of which generated code may have any number.
const maxLineage = 64

// Lineage returns c and then its ancestors, nearest first.
func (c *Class) Lineage() []*Class {
	if c == nil {
		return nil
	}
	c.findLineage.Do(func() {
		c.lineage = []*Class{c}
		for i := 0; i < len(c.lineage) && i < maxLineage; i++ {
			for _, super := range c.lineage[i].Supers() {
				if super != nil && !slices.Contains(c.lineage, super) {
					c.lineage = append(c.lineage, super)
				}
			}
			if row := c.lineage[i].Row; row != nil {
				c.roles |= row.Roles
			}
		}
	})
	return c.lineage
}

// Is reports whether the class has any of the roles.
func (c *Class) Is(roles catalog.Roles) bool {
	return c.Lineage() != nil && c.roles&roles != 0
}

// Extends reports whether c is another class or descends from it. The names of one row count as one class.
func (c *Class) Extends(other *Class) bool {
	return slices.ContainsFunc(c.Lineage(), func(ancestor *Class) bool {
		return ancestor == other || other.Catalogued() && ancestor.Row == other.Row
	})
}

// ExtendsUnknown reports whether some of the class's methods are in a library that has no row.
func (c *Class) ExtendsUnknown() bool {
	return slices.ContainsFunc(c.Lineage(), func(ancestor *Class) bool {
		return !ancestor.Own() && !ancestor.Catalogued()
	})
}

// Inherited returns the first of a class's rows that says something, by get.
func Inherited[T comparable](c *Class, get func(*catalog.Type) T) T {
	var found T
	for _, ancestor := range c.Lineage() {
		if ancestor.Row != nil {
			found = cmp.Or(found, get(ancestor.Row))
		}
	}
	return found
}

// What is how reports name a remote call of the class.
func (c *Class) What() string { return Inherited(c, func(t *catalog.Type) string { return t.What }) }

// Engine is the one that the class's row names, if any.
func (c *Class) Engine() catalog.Engine {
	return Inherited(c, func(t *catalog.Type) catalog.Engine { return t.Engine })
}

// method returns the nearest row that names a method, or nil.
func (c *Class) method(call catalog.Signature) *catalog.Method {
	if c == nil {
		return nil
	}
	return c.rows.Get(call, func() *catalog.Method {
		row := Inherited(c, func(t *catalog.Type) *catalog.Method { return t.Method(call) })
		return cmp.Or(row, catalog.Find(catalog.ObjectType).Method(call))
	})
}

// RowFor returns the row of a library's method that an own class declares again, or nil.
func (c *Class) RowFor(method *jvmsource.Method) *catalog.Method {
	return c.method(catalog.Signature{Name: method.Name, Arguments: len(method.Params)})
}

// otherMethod returns the row for the methods that no row names, or nil.
func (c *Class) otherMethod() *catalog.Method {
	return Inherited(c, func(t *catalog.Type) *catalog.Method { return t.Other })
}

// nested returns a class that c declares, or nil.
func (c *Class) nested(name string) *Class {
	for _, class := range c.Source.File.ClassesNamed(name) {
		if class.Outer == c.Source {
			return c.program.ClassOf(class)
		}
	}
	return nil
}

// companion returns a Kotlin class's companion object, or nil.
func (c *Class) companion() *Class {
	if !c.Kotlin() || len(c.Source.File.Classes) == 1 {
		return nil
	}
	return c.file.companions()[c.Source]
}

// Field is a field with the class that declares it.
type Field struct {
	*jvmsource.Variable
	Owner *Class
}

// Found reports whether there is a field.
func (f Field) Found() bool { return f.Variable != nil }

// Static reports whether the field belongs to its class rather than to an object.
func (f Field) Static() bool {
	return f.Is(jvmsource.Static) || f.Owner.Kind(jvmsource.Object, jvmsource.TopLevel) ||
		f.Owner.Kind(jvmsource.Interface) && !f.Owner.Kotlin()
}

// Field returns the field with a name that the class declares or inherits.
func (c *Class) Field(name string) Field {
	for _, class := range c.Lineage() {
		if !class.Own() {
			continue
		}
		if field := class.Source.Field(name); field != nil {
			return Field{field, class}
		}
		if companion := class.companion(); companion != nil && companion.Source.Field(name) != nil {
			return Field{companion.Source.Field(name), companion}
		}
	}
	return Field{}
}

// Decapitalize turns a class's name into its bean's.
func Decapitalize(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToLower(name[:1]) + name[1:]
}

func capitalize(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// PropertyOf turns an accessor's name into its property's. It gives "" for a name that does not start with the verb.
func PropertyOf(accessor, verb string) string {
	name, found := strings.CutPrefix(accessor, verb)
	if !found {
		return ""
	}
	return Decapitalize(name)
}
