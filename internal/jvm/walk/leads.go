package walk

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/lower"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// lead is a name by which the methods of some files may reach a unit.
type lead struct {
	name  string
	files []*jvm.File
}

func publicNames(units []*flow.Unit) []string {
	var names []string
	for _, u := range units {
		if !u.Method.Is(jvmsource.Private) {
			names = append(names, u.Method.Name)
		}
	}
	return names
}

// rareName is the most files that may hold a method's name for all of them to be read.
// With more, a file must also name the method's class.
const rareName = 8

// mayCall returns the files that may call a unit by its name.
func (r *relevance) mayCall(u *flow.Unit) []*jvm.File {
	if u.Method.Is(jvmsource.Private) {
		return []*jvm.File{r.FileOf(u.Method.Class)}
	}
	files := r.Mentioning(u.Method.Name)
	if len(files) > rareName && u.Self.Name != "" {
		return r.MentioningAmong(r.Acquainted(u.Self), u.Method.Name)
	}
	return files
}

func (r *relevance) leadsTo(u *flow.Unit) []lead {
	leads := []lead{{u.Method.Name, r.mayCall(u)}}
	for _, found := range r.Aspects {
		if found.Unit == u {
			leads = append(leads, lead{found.Annotation, r.Mentioning(found.Annotation)})
		}
	}
	for _, found := range r.Listeners() {
		if found.Unit == u {
			for _, event := range r.Family(found.Event) {
				leads = append(leads, lead{event.Name, r.Mentioning(event.Name)}, lead{"publishEvent", r.Mentioning(event.Name)})
			}
		}
	}
	return append(leads, r.leadsToCallback(u)...)
}

// leadsToCallback returns the calls that may store or delete an entity that a unit is a callback of.
func (r *relevance) leadsToCallback(u *flow.Unit) []lead {
	var leads []lead
	for annotation, causes := range lower.CallbackCauses {
		if u.Method.Annotation(annotation) == nil {
			continue
		}
		for _, class := range r.ClassesOf(r.Mentioning(u.Self.Name)) {
			if class != u.Self && class.Annotation("EntityListeners") == nil {
				continue
			}
			for _, entity := range r.Family(class) {
				for _, cause := range causes {
					leads = append(leads, lead{cause, r.Mentioning(entity.Name)})
				}
			}
		}
	}
	return leads
}

// maxSearches is how many names a file is searched for before all of it is read instead.
const maxSearches = 24

// follow lowers the methods that hold the names, which then are among the callers of what they call.
func (r *relevance) follow(leads []lead) {
	var files []*jvm.File
	fresh := map[*jvm.File][]string{}
	for _, l := range leads {
		for _, f := range l.files {
			if names := r.searched[f]; len(names) <= maxSearches && !slices.Contains(names, l.name) {
				if fresh[f] == nil {
					files = append(files, f)
				}
				r.searched[f], fresh[f] = append(names, l.name), append(fresh[f], l.name)
			}
		}
	}
	r.LowerAll(slices.Concat(source.Map(files, func(f *jvm.File) []*flow.Unit {
		if len(r.searched[f]) > maxSearches {
			return r.UnitsOf(r.SyntaxOf(f).Classes, lower.AnyMethod)
		}
		var units []*flow.Unit
		for _, name := range fresh[f] {
			units = append(units, r.Units(r.Naming(f, name))...)
		}
		return units
	})...))
}
