package jvm

import (
	"slices"
	"strings"

	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

type className struct {
	name string
	from *jvmsource.Class
}

// FindClass returns the class that a type name means inside another, or nil for one from a library.
func (p *Program) FindClass(name string, from *jvmsource.Class) *jvmsource.Class {
	if name == "" || from == nil || isCommonType(name) {
		return nil
	}
	return p.classes.Get(className{name, from}, func() *jvmsource.Class { return p.searchClass(name, from) })
}

func isCommonType(name string) bool {
	switch name {
	case "String", "Object", "Integer", "Long", "Boolean", "Double", "Int", "Any", "Unit", "Array", "List", "Map", "Set", "Optional",
		"int", "long", "boolean", "double", "void", "Math", "System", "Thread", "Runtime", "Runnable", "Function":
		return true
	}
	return false
}

func (p *Program) searchClass(name string, from *jvmsource.Class) *jvmsource.Class {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		if outer := p.FindClass(name[:dot], from); outer != nil {
			return nested(outer, name[dot+1:])
		}
		return p.qualified(name)
	}
	if name[0] >= 'a' { // a package or a variable
		return nil
	}
	for outer := from; outer != nil; outer = outer.Outer {
		if class := nested(outer, name); class != nil {
			return class
		}
	}
	file := from.File
	if own := file.ClassesNamed(name); len(own) > 0 {
		return own[0]
	}
	if imported := ImportOf(file, name); imported != "" {
		return p.qualified(imported)
	}
	return p.declared(name, func(c *jvmsource.Class) bool { return visible(ownerName(c), file) })
}

// ImportOf returns the qualified name under which a file imports a simple one, or "".
func ImportOf(file *jvmsource.File, name string) string {
	for _, imported := range file.Imports {
		if imported.Name == name {
			return imported.Path
		}
	}
	return ""
}

// visible reports whether a file sees all that a package or class holds.
func visible(owner string, file *jvmsource.File) bool {
	return owner == file.Package || slices.Contains(file.Imports, jvmsource.Import{Name: "*", Path: owner})
}

// ownerName is the qualified name of the package or class around c.
func ownerName(c *jvmsource.Class) string {
	if c.Outer == nil {
		return c.File.Package
	}
	return strings.TrimPrefix(ownerName(c.Outer)+"."+c.Outer.Name, ".")
}

func nested(outer *jvmsource.Class, name string) *jvmsource.Class {
	for _, class := range outer.File.ClassesNamed(name) {
		if class.Outer == outer {
			return class
		}
	}
	return nil
}

func (p *Program) qualified(qualified string) *jvmsource.Class {
	owner, name := splitName(qualified)
	root, _, _ := strings.Cut(owner, ".")
	if name == "" || name[0] >= 'a' || root == "java" || root == "javax" || root == "jakarta" {
		return nil
	}
	if _, outer := splitName(owner); !p.kotlin && outer >= "a" && len(p.byFileName()[name]) == 0 {
		return nil // Java keeps a class that other packages see in a file of its name
	}
	return p.declared(name, func(c *jvmsource.Class) bool { return ownerName(c) == owner })
}

// declared tries the files with the class's name before it asks the index.
func (p *Program) declared(name string, fits func(*jvmsource.Class) bool) *jvmsource.Class {
	search := func(files []*File) *jvmsource.Class {
		for _, f := range files {
			for _, class := range p.SyntaxOf(f).ClassesNamed(name) {
				if fits(class) {
					return class
				}
			}
		}
		return nil
	}
	if class := search(p.byFileName()[name]); class != nil {
		return class
	}
	return search(p.index().declaring[name])
}

// maxLineage bounds a class's ancestors, which broken code may make a cycle of.
const maxLineage = 64

// Lineage returns c and then its ancestors in the program, nearest first.
func (p *Program) Lineage(c *jvmsource.Class) []*jvmsource.Class {
	if c == nil {
		return nil
	}
	return p.lineages.Get(c, func() []*jvmsource.Class {
		classes := []*jvmsource.Class{c}
		for i := 0; i < len(classes) && i < maxLineage; i++ {
			for _, super := range classes[i].Supers {
				if class := p.FindClass(super.Name, classes[i]); class != nil && !slices.Contains(classes, class) {
					classes = append(classes, class)
				}
			}
		}
		return classes
	})
}

// Extends reports whether c has an ancestor, in the program or in a library, with any of the simple names.
func (p *Program) Extends(c *jvmsource.Class, names ...string) bool {
	_, found := p.Ancestor(c, func(name string) bool { return slices.Contains(names, name) })
	return found
}

// Ancestor returns the nearest supertype of c, in the program or in a library, whose simple name fits.
func (p *Program) Ancestor(c *jvmsource.Class, fits func(simple string) bool) (Typed, bool) {
	for _, class := range p.Lineage(c) {
		for _, super := range class.Supers {
			if fits(super.Simple()) {
				return Typed{Type: super, In: class}, true
			}
		}
	}
	return Typed{}, false
}

// Family returns c and all its descendants.
func (p *Program) Family(c *jvmsource.Class) []*jvmsource.Class {
	return p.families.Get(c, func() []*jvmsource.Class { return p.findFamily(c) })
}

func (p *Program) findFamily(c *jvmsource.Class) []*jvmsource.Class {
	classes, seen := []*jvmsource.Class{c}, map[*jvmsource.Class]bool{c: true}
	for i := 0; i < len(classes); i++ {
		for _, syntax := range source.Map(p.index().extending[classes[i].Name], p.SyntaxOf) {
			for _, class := range syntax.Extending(classes[i].Name) {
				if !seen[class] && slices.Contains(p.Lineage(class), c) {
					classes, seen[class] = append(classes, class), true
				}
			}
		}
	}
	return classes
}

// staticOwners returns the classes whose member a bare name may mean by an import or at Kotlin's top level.
func (p *Program) staticOwners(name string, from *jvmsource.Class) []*jvmsource.Class {
	return p.owners.Get(className{name, from}, func() []*jvmsource.Class { return p.findStaticOwners(name, from) })
}

func (p *Program) findStaticOwners(name string, from *jvmsource.Class) []*jvmsource.Class {
	file, imported := from.File, ImportOf(from.File, name)
	importedFrom, _ := splitName(imported)
	var owners []*jvmsource.Class
	for _, i := range file.Imports {
		if i.Name == "*" {
			owners = append(owners, p.qualified(i.Path))
		}
	}
	if imported != "" {
		owners = []*jvmsource.Class{p.FindClass(importedFrom, from)}
	}
	if file.Kotlin {
		for _, f := range p.index().declaring[name] {
			for _, class := range p.SyntaxOf(f).ClassesNamed("") { // the top level
				if class.File.Package == importedFrom || visible(class.File.Package, file) {
					owners = append(owners, class)
				}
			}
		}
	}
	return slices.DeleteFunc(owners, func(c *jvmsource.Class) bool { return c == nil })
}

// PathOf returns the file of a class.
func PathOf(class *jvmsource.Class) string { return class.File.Text.File() }

// IsAbstract reports whether a class can have no objects of its own.
func IsAbstract(class *jvmsource.Class) bool {
	return class.Kind == jvmsource.Interface || class.Is(jvmsource.Abstract)
}
