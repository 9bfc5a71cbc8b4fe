package types

import (
	"slices"
	"sync"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// Program is the classes on one classpath. It is safe for concurrent use.
type Program struct {
	*jvm.Program

	own          jvm.Cache[*jvmsource.Class, *Class]
	library      jvm.Cache[string, *Class]
	knownClasses jvm.Cache[memberName, *Class]
	files        jvm.Cache[*jvmsource.File, *fileScope]
	bodies       jvm.Cache[Member, *Expr]
	initials     jvm.Cache[*jvmsource.Variable, *Expr]
	assigned     jvm.Cache[Member, map[*jvmsource.Variable][]*Expr]
	annotations  jvm.Cache[*jvmsource.Declaration, Annotations]
	families     jvm.Cache[*Class, []*Class]
	bySubjects   jvm.Cache[jvm.Subject, []*Class]
	notations    jvm.Cache[notationKey, *notation]
	index        func() *index
	subclasses   func() map[*Class][]*Class

	boundByBeans jvm.Cache[struct{}, map[*Class]string]

	unknown, text, number, integer, boolean, list *Class
}

// Of returns the classes of a program.
func Of(files *jvm.Program) *Program {
	return jvm.Memo(files, func() *Program {
		p := &Program{Program: files}
		p.index, p.subclasses = sync.OnceValue(p.buildIndex), sync.OnceValue(p.findSubclasses)
		p.unknown = p.Library(catalog.UnknownType)
		p.text, p.number = p.Library(catalog.StringType), p.Library(catalog.NumberType)
		p.boolean, p.list = p.Library(catalog.BooleanType), p.Library(catalog.ListType)
		p.integer = p.Library("int")
		return p
	})
}

// ClassOf returns the class of a declaration, which may be nil.
func (p *Program) ClassOf(declared *jvmsource.Class) *Class {
	if declared == nil {
		return nil
	}
	return p.own.Get(declared, func() *Class {
		class := &Class{Name: qualifiedName(declared), Source: declared, Outer: p.ClassOf(declared.Outer), program: p}
		class.file = p.files.Get(declared.File, func() *fileScope { return newFileScope(p, declared.File) })
		return class
	})
}

func qualifiedName(c *jvmsource.Class) string {
	switch {
	case c.Outer != nil:
		return qualifiedName(c.Outer) + "." + c.Name
	case c.File.Package == "":
		return c.Name
	}
	return c.File.Package + "." + c.Name
}

// Library returns the class with a qualified name that is not the program's own.
func (p *Program) Library(name string) *Class {
	return p.library.Get(name, func() *Class {
		return &Class{Name: name, Row: rowOf(name), signatures: catalog.SignaturesOf(name), program: p}
	})
}

// rowOf gives a nested type with no row, such as a builder, that of its outer type if that one's methods chain.
func rowOf(name string) *catalog.Type {
	if row := catalog.Find(name); row != nil {
		return row
	}
	if row := catalog.Match(name); row != nil {
		return row
	}
	outer, _ := splitName(name)
	if row := catalog.Find(outer); row != nil && row.Other != nil && row.Roles&catalog.Built != 0 {
		return row
	}
	return catalog.Find(catalog.UnknownType)
}

func (p *Program) rowClass(row *catalog.Type) *Class {
	if row == nil {
		return p.unknown
	}
	return p.Library(row.Name())
}

// Classes returns the classes, nested ones too, of the files that may be about any of the subjects.
// The module's own come first. Callers share the list and must not change it.
func (p *Program) Classes(subjects jvm.Subject) []*Class {
	if subjects == jvm.AboutAnything {
		return p.index().all
	}
	return p.bySubjects.Get(subjects, func() []*Class { return slices.Clip(p.classesOf(subjects)) })
}

func (p *Program) classesOf(subjects jvm.Subject) []*Class {
	var classes []*Class
	for _, file := range p.Syntax(subjects) {
		for _, declared := range file.Classes {
			classes = append(classes, p.ClassOf(declared))
		}
	}
	return classes
}

// index finds classes whatever their file is called. It parses every file, so it is built on first need.
type index struct {
	all       []*Class
	qualified map[string]*Class
	topLevels map[string][]*Class // by the names of the functions and properties of a Kotlin file
}

func (p *Program) buildIndex() *index {
	x := &index{all: p.classesOf(jvm.AboutAnything), topLevels: map[string][]*Class{}}
	x.qualified = make(map[string]*Class, len(x.all))
	for _, class := range x.all {
		if class.Kind(jvmsource.TopLevel) {
			x.addTopLevel(class)
		} else if x.qualified[class.Name] == nil {
			x.qualified[class.Name] = class
		}
	}
	return x
}

func (x *index) addTopLevel(class *Class) {
	add := func(name string) {
		if known := x.topLevels[name]; len(known) == 0 || known[len(known)-1] != class {
			x.topLevels[name] = append(known, class)
		}
	}
	for _, method := range class.Source.Methods {
		add(method.Name)
	}
	for _, field := range class.Source.Fields {
		add(field.Name)
	}
}

func (p *Program) findSubclasses() map[*Class][]*Class {
	all := p.index().all
	subclasses := map[*Class][]*Class{}
	for i, supers := range source.Map(all, (*Class).Supers) {
		for _, super := range supers {
			subclasses[super] = append(subclasses[super], all[i])
		}
	}
	return subclasses
}

// Family returns c and all its descendants in the program.
func (p *Program) Family(c *Class) []*Class {
	if c == nil || len(p.subclasses()[c]) == 0 {
		return []*Class{c}
	}
	return p.families.Get(c, func() []*Class {
		classes, seen := []*Class{c}, map[*Class]bool{c: true}
		for i := 0; i < len(classes); i++ {
			for _, class := range p.subclasses()[classes[i]] {
				if !seen[class] {
					seen[class] = true
					classes = append(classes, class)
				}
			}
		}
		return slices.Clip(classes)
	})
}
