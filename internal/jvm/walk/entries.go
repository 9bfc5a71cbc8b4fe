package walk

import (
	"cmp"
	urlpath "path"
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// Entry is a method by which threads enter the code, in the deployments where its bean exists.
type Entry struct {
	types.Member
	Row *catalog.EntryPoint
}

// generatedAPI is the row of a handler whose mapping is in an interface that only the build has.
var generatedAPI = &catalog.EntryPoint{}

// entriesOf returns a program's entries, in the order of their files.
func entriesOf(index *beans.Index) []Entry {
	return jvm.Memo(index.Program.Program, func() []Entry {
		entries := slices.Concat(source.Map(index.Classes(jvm.AboutAnything), func(class *types.Class) []Entry {
			return entriesIn(index, class)
		})...)
		for _, b := range index.Beans() {
			for i := range catalog.EntryPoints {
				row := &catalog.EntryPoints[i]
				if row.BeanOf != "" && b.Type.Extends(index.Library(row.BeanOf)) && !b.Type.Own() &&
					(row.Artifact == "" || jvm.Uses(index.Module, row.Artifact)) {
					entries = append(entries, Entry{b.Member, row})
				}
			}
		}
		return entries
	})
}

func entriesIn(index *beans.Index, class *types.Class) []Entry {
	if class.Abstract() || len(class.Source.Supers) == 0 && len(class.Source.Annotations) == 0 &&
		!slices.ContainsFunc(class.Source.Methods, func(m *jvmsource.Method) bool { return len(m.Annotations) > 0 }) {
		return nil
	}
	onClass := class.InheritedAnnotations()
	var rows []*catalog.EntryPoint
	for i := range catalog.EntryPoints {
		row := &catalog.EntryPoints[i]
		if row.BeanOf == "" && (row.OnClass == nil || onClass.Has(row.OnClass)) &&
			(row.Extends == "" || len(class.Source.Supers) > 0 && class.Extends(index.Library(row.Extends))) &&
			mayEnter(row, class) {
			rows = append(rows, row)
		}
	}
	generated := implementsGeneratedAPI(class)
	if len(rows) == 0 && !generated {
		return nil
	}
	var entries []Entry
	for _, m := range class.Members() {
		annotations := m.Annotations()
		i := slices.IndexFunc(rows, func(row *catalog.EntryPoint) bool { return enters(index, row, m, annotations) })
		if i >= 0 {
			entries = append(entries, Entry{m, rows[i]})
		} else if generated && mayOverride(m) {
			entries = append(entries, Entry{m, generatedAPI})
		}
	}
	return entries
}

// mayEnter rules out most classes, without working out which methods they inherit.
func mayEnter(row *catalog.EntryPoint, class *types.Class) bool {
	marks := func(meaning *catalog.Annotation) bool {
		isMarked := func(c *types.Class) bool { return c.MethodAnnotations().Has(meaning) }
		return slices.ContainsFunc(class.Lineage(), isMarked)
	}
	switch {
	case row.Annotation != nil:
		return marks(row.Annotation)
	case row.Parameter != "":
		return marks(catalog.EventListener) || len(class.Methods(catalog.ListenerMethod)) > 0
	}
	return true
}

func enters(index *beans.Index, row *catalog.EntryPoint, m types.Member, annotations types.Annotations) bool {
	switch {
	case row.Annotation != nil:
		return annotations.Has(row.Annotation)
	case row.Parameter != "":
		listener := annotations.Find(catalog.EventListener)
		if !listener.Found() && m.Method.Name != catalog.ListenerMethod {
			return false
		}
		events := listener.Classes("value", "classes")
		for _, param := range m.Method.Params {
			events = append(events, m.TypeOf(param).Class)
		}
		return slices.ContainsFunc(
			events,
			func(event *types.Class) bool { return event.Extends(index.Library(row.Parameter)) },
		)
	case row.Methods != "":
		return slices.Contains(strings.Fields(row.Methods), m.Method.Name)
	}
	return mayOverride(m)
}

func implementsGeneratedAPI(class *types.Class) bool {
	return slices.ContainsFunc(class.Lineage(), func(ancestor *types.Class) bool {
		isAPI := model.HasAnySuffix(ancestor.Name, catalog.GeneratedAPIs...) &&
			class.Annotations().Has(catalog.Controller)
		return !ancestor.Own() && (isAPI || model.HasAnySuffix(ancestor.Name, catalog.GeneratedDelegates...))
	})
}

func saysOverride(in *types.Class, method *jvmsource.Method) bool {
	return method.Is(jvmsource.Override) || in.AnnotationsOn(&method.Declaration).Has(catalog.Override)
}

// OverridesLibrary reports whether each of the program's declarations of the method says that it overrides another, so
// that a library may call it.
func (e Entry) OverridesLibrary() bool {
	return !slices.ContainsFunc(e.Declarations(), func(method *jvmsource.Method) bool {
		return !saysOverride(types.Member{Method: method, Self: e.Self}.Owner(), method)
	})
}

// DeclaringFiles returns those of the method and of the program's methods that it overrides.
func (e Entry) DeclaringFiles() []string {
	var files []string
	for _, method := range e.Declarations() {
		files = append(files, types.Member{Method: method, Self: e.Self}.Owner().File())
	}
	return files
}

// mayOverride reports whether a method may be one that a library declares. A class need not say which of its are.
func mayOverride(m types.Member) bool {
	owner := m.Owner()
	says := func(method *jvmsource.Method) bool { return saysOverride(owner, method) }
	return !m.Method.Is(jvmsource.Private|jvmsource.Static) &&
		(says(m.Method) || !slices.ContainsFunc(owner.Source.Methods, says))
}

// isInstalled reports whether an entry's class is a bean in this deployment, or at least may be registered by hand.
func (w *walker) isInstalled(e Entry) bool {
	class := e.Self
	switch {
	case e.Row.Switch != nil && !w.Enabled(e.Row.Switch):
		return false
	case e.Row.Threads == catalog.Quartz && w.Launch.NoQuartz:
		return false
	case e.Row.BeanOf != "":
		return w.Exists(class, e.Method)
	case beans.IsComponent(class) || class.Annotations().Has(catalog.WebFilter):
		return w.Exists(class, nil)
	case !slices.Contains(w.Concrete(class), class):
		return false
	}
	return !e.Row.Around || len(w.Makers(class)) > 0 || w.NamedElsewhere(class.Simple(), class.File())
}

// Routes returns the method and the paths of a handler, as in "POST /orders/{id}". Any other entry has none.
func (e Entry) Routes() []string {
	annotations := e.Annotations()
	mapping := annotations.Find(catalog.Mapping)
	if !mapping.Found() {
		return nil
	}
	verb := cmp.Or(mapping.Constant("method"), strings.ToUpper(strings.TrimSuffix(strings.TrimSuffix(mapping.Simple(),
		"Mapping"), "Exchange")))
	if verb == "REQUEST" || verb == "HTTP" {
		verb = ""
	}
	if own := annotations.Find(catalog.Path); own.Found() {
		mapping = own
	}
	var routes []string
	for _, prefix := range pathsOf(e.Self.InheritedAnnotations().Find(catalog.Path)) {
		for _, rest := range pathsOf(mapping) {
			routes = append(routes, strings.TrimSpace(verb+" "+urlpath.Join("/", prefix, rest)))
		}
	}
	return routes
}

// pathsOf returns the paths of a mapping, or the empty one where it names none.
func pathsOf(mapping types.Annotation) []string {
	var paths []string
	for _, text := range mapping.Values("value", "path") {
		if text.Known() {
			paths = append(paths, text.String())
		} else {
			paths = append(paths, "…")
		}
	}
	if paths == nil {
		return []string{""}
	}
	return paths
}

// isRare tells a handler for administrators or for a migration, by the words of its route, its class and its roles,
// and of a check that it starts with.
func (w *walker) isRare(e Entry) bool {
	routes := e.Routes()
	isUsual := func(route string) bool { return !ir.HasRareWord(route) && !w.isForAdministrators(route) }
	hasUsualRoute := len(routes) == 0 || slices.ContainsFunc(routes, isUsual)
	if !hasUsualRoute || ir.HasRareWord(e.Self.Simple()) || w.startsWithAdminCheck(e) {
		return true
	}
	annotations := e.AllAnnotations()
	return ir.AdmitsOnlyAdministrators(annotations) || ir.IsGuardedForAdministrators(annotations)
}

// startsWithAdminCheck reports whether a handler's first statement is a call such as requireAdmin().
func (w *walker) startsWithAdminCheck(e Entry) bool {
	if !strings.Contains(strings.ToLower(e.Method.Source.String()), catalog.AdminWord) {
		return false
	}
	body := w.Body(e.Member)
	if body.Arg(0) == nil || body.Arg(0).Kind != jvmsource.Call {
		return false
	}
	words := ir.WordsOf(body.Arg(0).Name)
	return len(words) > 1 && slices.Contains(catalog.CheckPrefixes, words[0]) &&
		words[len(words)-1] == catalog.AdminWord && !slices.Contains(words, "or") && !slices.Contains(words, "not")
}
