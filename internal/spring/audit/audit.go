// Package audit finds the pool, server and timeout settings that nothing reads.
package audit

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"poolcheck/internal/jvm/settings"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/internal/spring/environment"
	"poolcheck/internal/spring/keys"
	"poolcheck/parsers/shell"
)

// Usage says which keys reach a pool or a server under one launch.
type Usage struct {
	Bound           []Binding
	Unclear         bool      // code that we cannot follow may read any key of a pool
	VirtualRequests model.Pos // what puts requests on virtual threads, if anything does
	VirtualTasks    model.Pos // the same for Boot's executor and scheduler

	unbound map[*keys.Group]Reason
}

// Binding is a prefix whose keys reach a pool or a server.
type Binding struct {
	Prefix string
	Group  *keys.Group
}

// Reason says why the prefix that Boot has for a group reaches nothing.
type Reason struct {
	At      model.Pos
	Why     string      // completes "… has no effect: "
	Instead *keys.Group // whose keys do the job
	Help    string      // where none do
}

// Unbind records the first reason why a group's own prefix is dead, unless it is among Bound.
func (u *Usage) Unbind(group *keys.Group, reason Reason) {
	if u.unbound == nil {
		u.unbound = map[*keys.Group]Reason{}
	}
	u.unbound[group] = cmp.Or(u.unbound[group], reason)
}

// verdict says why a key is dead. Keys with the same cause make one fault.
type verdict struct {
	cause   string // empty: this key alone
	why     string
	use     string // the key that does the job
	help    string // where none does
	related model.Pos
}

// dead is a property with its verdict.
type dead struct {
	*environment.Property
	verdict
}

type auditor struct {
	Usage
	tree     *source.Tree
	module   *model.Module
	workload *model.Workload
	env      *environment.Environment
	boot     model.Version
}

// Ineffective returns one fault for each cause that leaves settings unread.
func Ineffective(tree *source.Tree, module *model.Module, workload *model.Workload, env *environment.Environment, usage Usage) []*model.Fault {
	a := &auditor{Usage: usage, tree: tree, module: module, workload: workload, env: env, boot: module.Boot.V}
	if !module.UsesBoot {
		return nil
	}
	a.Bound = slices.SortedStableFunc(slices.Values(a.Bound), func(x, y Binding) int { return len(y.Prefix) - len(x.Prefix) })
	var causes []string
	found := map[string][]dead{}
	for property := range env.Properties() {
		v := a.judge(property)
		if v.why == "" || a.isRead(property) || a.isRepeated(property, v) {
			continue
		}
		cause := cmp.Or(v.cause, property.Uniform())
		if found[cause] == nil {
			causes = append(causes, cause)
		}
		found[cause] = append(found[cause], dead{property, v})
	}
	faults := append(a.strayOptions(), a.unpassedOptions()...)
	for _, cause := range causes {
		faults = append(faults, a.fault(found[cause]))
	}
	return faults
}

func (a *auditor) judge(property *environment.Property) verdict {
	switch {
	case property.Source == environment.File && property.Value.Len() == 0: // a block whose keys are commented out
		return verdict{}
	case !isSizeOrTime(strings.ToLower(property.Uniform())):
		return verdict{}
	case property.Source == environment.Variable && !strings.Contains(property.Name, "."):
		return a.judgeVariable(property)
	}
	return a.judgeKey(property.Name)
}

// isSizeOrTime sets aside, cheaply, the great majority of keys. The stems allow for slips of the finger.
func isSizeOrTime(name string) bool {
	for _, stem := range [...]string{"time", "max", "min", "pool", "size", "thread", "idle", "leak", "accept", "conn", "virtual", "valid", "wait", "life", "inview"} {
		if strings.Contains(name, stem) {
			return true
		}
	}
	return false
}

// isRead reports whether a placeholder or the application's own code reads a property.
func (a *auditor) isRead(property *environment.Property) bool {
	if a.env.Reads(property.Name) {
		return true
	}
	understood := func(prefix string) bool {
		return slices.ContainsFunc(a.Bound, func(b Binding) bool { return keys.Squash(b.Prefix) == prefix }) ||
			slices.ContainsFunc(settings.Read(a.tree, a.module).DataSources, func(d *settings.DataSource) bool { return keys.Squash(d.Connection) == prefix })
	}
	return settings.ReadsOf(a.tree, a.module).Covers(property.Name, understood) ||
		property.Source == environment.Variable && a.isReadElsewhere(property.Name)
}

// isRepeated reports whether the right key has the same value, which makes the dead one harmless.
func (a *auditor) isRepeated(property *environment.Property, v verdict) bool {
	right := a.env.Get(v.use)
	if _, key := keys.Find(v.use); !right.Present() && key != nil && key.Type == keys.Flag {
		right = model.Literal(key.DefaultIn(a.boot))
	}
	return v.use != "" && !keys.Same(v.use, property.Name) && right.Known() && right.String() == a.env.Resolve(property.Value).String()
}

func (a *auditor) fault(group []dead) *model.Fault {
	first := group[0]
	fault := &model.Fault{Kind: model.Ineffective, At: first.At(), Key: first.Name, Help: first.help}
	var names, uses []string
	seen := map[string]bool{}
	for _, d := range group {
		if at := d.At(); at != fault.At {
			fault.Related = append(fault.Related, at)
		}
		if !seen[d.Uniform()] {
			seen[d.Uniform()], names = true, append(names, d.Name)
			if d.use != "" {
				uses = append(uses, spell(d))
			}
		}
	}
	if first.related.Valid() {
		fault.Related = append(fault.Related, first.related)
	}
	fault.Message = first.Name + " has no effect: " + first.why
	if len(names) > 1 {
		fault.Message = fmt.Sprintf("%s and %s have no effect: %s", first.Name, model.Plural(len(names)-1, "more setting"), plural(first.why))
	}
	if len(uses) > 0 {
		fault.Help = "write " + strings.Join(uses[:min(len(uses), 3)], ", ")
	}
	if len(uses) > 3 {
		fault.Help += " and so on"
	}
	if len(group) == 1 && first.use != "" && !a.env.Has(first.use) {
		fault.Replacement = replacement(first)
	}
	return fault
}

// plural makes a reason that ends in "it" speak of several keys.
func plural(why string) string {
	if stem, found := strings.CutSuffix(why, " it"); found {
		return stem + " them"
	}
	return why
}

// spell writes the right key as the dead one's source takes it.
func spell(d dead) string {
	if d.Source == environment.Variable {
		joined, _ := environment.VariableNames(d.use) // the split form of connection-timeout starts the pool early
		return joined
	}
	return d.use
}

// replacement returns what to write in place of the name, where the right key lies in the same YAML block.
func replacement(d dead) string {
	width := d.At().Width
	if width == 0 || width > len(d.Name) || d.Source == environment.Variable && width != len(d.Name) {
		return ""
	}
	if rest, below := keys.Below(spell(d), strings.TrimSuffix(d.Name[:len(d.Name)-width], ".")); below {
		return rest
	}
	return ""
}

// strayOptions finds our keys in -D options that stand after the jar.
func (a *auditor) strayOptions() []*model.Fault {
	var faults []*model.Fault
	for _, option := range a.env.Stray {
		if matters(option.Name.String()) {
			faults = append(faults, &model.Fault{
				Kind: model.Ineffective, At: option.Name.Pos(), Key: option.Name.String(),
				Message: "-D" + option.Name.String() + " has no effect: it stands after the jar, where it is no option of the JVM",
				Help:    "move it before -jar, or write --" + option.Name.String(),
			})
		}
	}
	return faults
}

func matters(option string) bool {
	_, key := keys.Find(option)
	return key != nil && key.Role != keys.Port || option == "spring.profiles.active"
}

// unpassedOptions finds our keys in a JAVA_OPTS that the line which starts the JVM does not expand.
func (a *auditor) unpassedOptions() []*model.Fault {
	const variable = "JAVA_OPTS"
	if a.workload == nil || !a.workload.Env.Get(variable).Known() {
		return nil
	}
	command := slices.Concat(a.workload.Entrypoint, a.workload.Command)
	if len(command) == 0 || path.Base(command[0].String()) != "java" {
		return nil
	}
	start := command[0].Pos()
	if text, err := a.tree.Read(start.File); err != nil || slices.ContainsFunc([]string{"$", "${", "$("}, func(sign string) bool {
		return strings.Contains(text.String(), sign+variable)
	}) {
		return nil
	}
	for _, word := range shell.Words(a.workload.Env.Get(variable), nil) {
		option, value, _ := word.Cut("=")
		if name, isProperty := strings.CutPrefix(option.String(), "-D"); isProperty && matters(name) && a.env.Get(name).String() != value.String() {
			return []*model.Fault{{
				Kind: model.Ineffective, At: option.Pos(), Key: name, Related: []model.Pos{start},
				Message: option.String() + " has no effect: the command that starts the JVM does not pass " + variable + " on",
				Help:    "name the variable JAVA_TOOL_OPTIONS, which the JVM reads by itself",
			}}
		}
	}
	return nil
}
