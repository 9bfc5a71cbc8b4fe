package types

import (
	"slices"
	"strings"
	"sync"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/parsers/jvmsource"
)

// fileScope says what names mean in one file.
type fileScope struct {
	*jvmsource.File
	program   *Program
	wildcards []string // the packages and classes that it imports whole
	packages  []string // all whose classes it may name, in the order in which they are searched

	classes    jvm.Cache[string, *Class]
	owners     jvm.Cache[string, []staticOwner]
	companions func() map[*jvmsource.Class]*Class
}

func newFileScope(p *Program, file *jvmsource.File) *fileScope {
	f := &fileScope{File: file, program: p}
	for _, imported := range file.Imports {
		if imported.Name == "*" {
			f.wildcards = append(f.wildcards, imported.Path)
		}
	}
	f.packages = slices.Concat([]string{f.Package}, f.wildcards, []string{catalog.JavaPackage})
	if f.Kotlin {
		f.packages = append(f.packages, catalog.KotlinPackage)
	}
	f.companions = sync.OnceValue(func() map[*jvmsource.Class]*Class {
		companions := map[*jvmsource.Class]*Class{}
		for _, class := range file.Classes {
			if class.Kind == jvmsource.Object && class.Is(jvmsource.Static) {
				companions[class.Outer] = p.ClassOf(class)
			}
		}
		return companions
	})
	return f
}

// imported returns the qualified name under which the file imports a simple one, or "".
func (f *fileScope) imported(name string) string {
	for _, imported := range f.Imports {
		if imported.Name == name {
			return imported.Path
		}
	}
	return ""
}

// maxAliases is how many typealiases in a row are followed.
const maxAliases = 8

// Lookup returns the class that a type's name means inside an own class. It is nil only for an empty name.
func (c *Class) Lookup(name string) *Class {
	class := c.lookup(name)
	for i := 0; i < maxAliases && class.Kind(jvmsource.Alias) && len(class.Source.Supers) > 0; i++ {
		class = class.lookup(class.Source.Supers[0].Name)
	}
	return class
}

func (c *Class) lookup(name string) *Class {
	switch name {
	case "":
		return nil
	case jvmsource.ArrayType:
		return c.program.list
	case jvmsource.FunctionType, jvmsource.ExtensionType:
		return c.program.Library(catalog.LambdaType)
	}
	if len(c.file.Classes) > 1 {
		for outer := c; outer != nil; outer = outer.Outer {
			if class := outer.nested(name); class != nil {
				return class
			}
		}
	}
	return c.file.class(name)
}

func (f *fileScope) class(name string) *Class {
	return f.classes.Get(name, func() *Class {
		first, rest, dotted := strings.Cut(name, ".")
		switch {
		case !dotted:
			return f.simpleClass(name)
		case !startsUpper(first):
			return f.program.qualified(name)
		}
		class := f.class(first)
		for part := range strings.SplitSeq(rest, ".") {
			class = class.member(part)
		}
		return class
	})
}

// member returns a class that is nested in c or in one of its ancestors.
func (c *Class) member(name string) *Class {
	if c.Own() {
		if class := c.nested(name); class != nil {
			return class
		}
	}
	return c.program.Library(c.Name + "." + name)
}

func startsUpper(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

func splitName(qualified string) (owner, name string) {
	dot := strings.LastIndexByte(qualified, '.')
	return qualified[:max(dot, 0)], qualified[dot+1:]
}

func joinName(owner, name string) string {
	if owner == "" {
		return name
	}
	return owner + "." + name
}

// simpleClass follows the order of the languages: the file, its imports, its package, and what it imports whole.
func (f *fileScope) simpleClass(name string) *Class {
	p := f.program
	if own := f.ClassesNamed(name); len(own) > 0 {
		return p.ClassOf(own[0])
	}
	if imported := f.imported(name); imported != "" {
		return p.qualified(imported)
	}
	if catalog.Find(name) != nil { // It is a primitive type.
		return p.Library(name)
	}
	for _, inPackage := range f.packages {
		if class := p.known(inPackage, name); class != nil {
			return class
		}
	}
	return f.unimported(name)
}

// A memberName is a qualified name in two parts, which need not be joined to be looked up.
type memberName struct{ owner, name string }

// known returns the own or catalogued class with a name in a package or in a class, or nil.
func (p *Program) known(owner, name string) *Class {
	return p.knownClasses.Get(memberName{owner, name}, func() *Class {
		qualified := joinName(owner, name)
		if class := p.ownClass(qualified); class != nil || catalog.Find(qualified) == nil {
			return class
		}
		return p.Library(qualified)
	})
}

// unimported finds a class that shares another's file, or one that only a pattern of the catalogue fits.
// A file with no package is an excerpt, which leaves its imports out.
func (f *fileScope) unimported(name string) *Class {
	p := f.program
	if class := p.index().qualified[joinName(f.Package, name)]; class != nil {
		return class
	}
	for _, inPackage := range f.wildcards {
		qualified := joinName(inPackage, name)
		if class := p.index().qualified[qualified]; class != nil {
			return class
		}
		if row := catalog.Match(qualified); row != nil && row != catalog.Match(name) {
			return p.Library(qualified)
		}
	}
	if qualified := catalog.Qualify(name); qualified != "" && f.Package == "" {
		return p.Library(qualified)
	}
	return p.Library(name)
}

func (p *Program) qualified(name string) *Class {
	if class := p.known(splitName(name)); class != nil {
		return class
	}
	return p.Library(name)
}

// ownClass returns nil for a library's. Java keeps a class that other packages see in a file of its name.
func (p *Program) ownClass(qualified string) *Class {
	if p.Kotlin {
		return p.index().qualified[qualified]
	}
	// A package may have a capital too, so any part from the first capital on may be the outermost class.
	for outermost := range strings.SplitSeq(catalog.ShortName(qualified), ".") {
		if class := p.classInFiles(outermost, qualified); class != nil {
			return class
		}
	}
	return nil
}

func (p *Program) classInFiles(fileName, qualified string) *Class {
	_, simple := splitName(qualified)
	for _, file := range p.FilesNamed(fileName) {
		for _, declared := range p.SyntaxOf(file).ClassesNamed(simple) {
			if class := p.ClassOf(declared); class.Name == qualified {
				return class
			}
		}
	}
	return nil
}

// staticOwner is a class or a Kotlin package that may have a member which a file uses by its bare name.
type staticOwner struct {
	*Class
	name string // the member's own, which an import may have changed
}

// staticOwners returns where a bare name may come from, by an import or from Kotlin's top level.
func (f *fileScope) staticOwners(name string) []staticOwner {
	return f.owners.Get(name, func() []staticOwner {
		places := slices.Concat([]string{f.Package}, f.wildcards)
		if imported := f.imported(name); imported != "" {
			places = []string{""}
			places[0], name = splitName(imported)
		}
		var owners []staticOwner
		for _, place := range places {
			for _, class := range f.ownersAt(place, name) {
				owners = append(owners, staticOwner{class, name})
			}
		}
		if f.Kotlin {
			owners = append(owners, staticOwner{f.program.Library(catalog.KotlinPackage), name})
		}
		return owners
	})
}

func (f *fileScope) ownersAt(place, name string) []*Class {
	p := f.program
	_, last := splitName(place)
	isClass := startsUpper(last) // or else a package with a capital
	var owners []*Class
	if f.Kotlin {
		for _, class := range p.index().topLevels[name] {
			if class.file == f && !isClass { // Its own come first, since they may be private.
				owners = slices.Insert(owners, 0, class)
			} else if class.file.Package == place {
				owners = append(owners, class)
			}
		}
	}
	switch {
	case isClass:
		owners = append(owners, p.qualified(place))
	case f.Kotlin && (catalog.Find(place) != nil || catalog.SignaturesOf(place) != nil):
		owners = append(owners, p.Library(place))
	}
	return owners
}
