package audit

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/names"
	"poolcheck/internal/source"
	"poolcheck/internal/spring/environment"
	"poolcheck/internal/spring/keys"
)

// judgeVariable says why an environment variable is dead.
func (a *auditor) judgeVariable(variable *environment.Property) verdict {
	name := strings.ToUpper(variable.Name)
	if strings.HasPrefix(name, "SPRING_") || strings.HasPrefix(name, "SERVER_") {
		return a.judgeBootVariable(name)
	}
	if !namesPoolSetting(name) || len(a.module.Sources) == 0 || a.hasConfigServer() || a.setsProperty(name) {
		return verdict{}
	}
	return verdict{
		cause: "variables", why: "no placeholder and no code reads it", use: a.meantBy(name),
		help: "read it with a placeholder such as ${" + variable.Name + "}, or remove it",
	}
}

// meantBy returns what sets the primary pool's key that a variable such as DB_POOL_MAX_SIZE is
// named after: the key's placeholder if it has one, else the key.
func (a *auditor) meantBy(variable string) string {
	i := slices.IndexFunc(a.Bound, func(b Binding) bool { return b.Group.Pool != "" && b.Prefix == b.Group.Prefix })
	if i < 0 {
		return ""
	}
	pool := a.Bound[i]
	for rest, more := variable, true; more; _, rest, more = strings.Cut(rest, "_") {
		key := pool.Group.For(keys.PoolRole(rest), a.boot)
		if key == nil {
			continue
		}
		name := keys.Join(pool.Prefix, key.Name)
		for _, definition := range a.env.Definitions(name) {
			if placeholder, found := strings.CutPrefix(definition.Value.String(), "${"); found {
				return placeholder[:max(0, strings.IndexAny(placeholder, ":}"))]
			}
		}
		return name
	}
	return ""
}

func (a *auditor) hasConfigServer() bool {
	return slices.ContainsFunc(a.env.Hidden, func(hidden environment.Hidden) bool { return hidden.Server })
}

// judgeBootVariable judges a variable as the key that it stands for, or tries to.
func (a *auditor) judgeBootVariable(name string) verdict {
	bindings := slices.Clone(a.Bound)
	for _, group := range keys.Bound() {
		bindings = append(bindings, Binding{group.Prefix, group})
	}
	normal := names.Normal(name)
	for _, binding := range bindings {
		for _, key := range binding.Group.Keys {
			switch full := keys.Join(binding.Prefix, key.Name); {
			case names.Normal(full) != normal:
			case stands(name, full):
				return a.judgeKey(full)
			default:
				return verdict{why: "Boot does not bind a variable that is split in this way", use: full}
			}
		}
	}
	for _, mistake := range keys.Mistakes {
		if stands(name, mistake.Written) {
			return a.judgeKey(mistake.Written)
		}
	}
	for _, binding := range append(bindings, Binding{Prefix: "spring.datasource"}, Binding{Prefix: "spring.hikari"}) {
		_, prefix := environment.VariableNames(binding.Prefix + ".")
		if rest, below := strings.CutPrefix(name, prefix); below {
			return a.judgeKey(binding.Prefix + "." + strings.ToLower(strings.ReplaceAll(rest, "_", "-")))
		}
	}
	return verdict{}
}

func stands(variable, key string) bool {
	joined, split := environment.VariableNames(key)
	return variable == joined || variable == split
}

// namesPoolSetting reports whether an upper-case name clearly is a size or a time of a database pool or of Tomcat.
func namesPoolSetting(name string) bool {
	words := strings.Split(name, "_")
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(wanted, func(word string) bool { return slices.Contains(words, word) })
	}
	return has("HIKARI") || has("POOL") && has("DB", "DATABASE", "DATASOURCE", "JDBC") ||
		has("TOMCAT") && has("THREADS", "CONNECTIONS", "TIMEOUT")
}

// setsProperty reports whether a variable overrides a key of the application's files, which something presumably reads.
func (a *auditor) setsProperty(variable string) bool {
	normal := names.Normal(variable)
	for property := range a.env.Properties() {
		if property.Source == environment.File && names.Normal(property.Name) == normal {
			return true
		}
	}
	return false
}

// isReadElsewhere reports whether a script, another service or the command line may read a variable,
// as when several workloads share one set of variables.
func (a *auditor) isReadElsewhere(variable string) bool {
	w := a.workload
	if w != nil && slices.ContainsFunc(slices.Concat(w.Entrypoint, w.Command), func(word model.Text) bool {
		return strings.Contains(word.String(), variable)
	}) {
		return true
	}
	return namesPoolSetting(strings.ToUpper(variable)) && variablesRead(a.tree)[variable]
}

// variableNames is a set of names of variables.
type variableNames map[string]bool

// variablesRead returns the pool variables that a program, a script or a Spring file of the tree names.
func variablesRead(tree *source.Tree) variableNames {
	names, _ := source.Memo(tree, "", func() (variableNames, error) {
		names := variableNames{}
		for _, found := range source.Map(slices.DeleteFunc(slices.Clone(tree.Files()), cannotRead),
			func(file string) (found []string) {
				// an unreadable file reads nothing
				_ = tree.Scan(file, func(contents []byte) { found = poolVariablesIn(file, contents) })
				return found
			}) {
			for _, name := range found {
				names[name] = true
			}
		}
		return names, nil
	})
	return names
}

var readerExtensions = []string{
	".java", ".kt", ".groovy", ".scala", ".py", ".js", ".ts", ".go", ".rb", ".rs", ".cs", ".php", ".exs",
	".sh", ".xml", ".properties", ".conf", ".yml", ".yaml",
}

func cannotRead(file string) bool {
	return !slices.Contains(readerExtensions, path.Ext(file)) && !strings.Contains(path.Base(file), "Dockerfile")
}

// poolVariablesIn lists the names that a file uses. In a Dockerfile or in Spring's YAML, only $NAME is a use.
func poolVariablesIn(file string, contents []byte) []string {
	holds := func(word string) bool { return bytes.Contains(contents, []byte(word)) }
	isYAML := strings.HasSuffix(file, "ml") && !strings.HasSuffix(file, ".xml")
	if !holds("POOL") && !holds("HIKARI") && !holds("TOMCAT") ||
		isYAML && !holds("spring:") && !strings.Contains(file, "/resources/") {
		return nil
	}
	onlyExpanded := isYAML || strings.Contains(path.Base(file), "Dockerfile")
	var names []string
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(string(contents), "${", " $"), func(c rune) bool {
		return (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '_' && c != '$'
	}) {
		name, expanded := strings.CutPrefix(word, "$")
		if len(name) > len("HIKARI") && (expanded || !onlyExpanded) && namesPoolSetting(name) {
			names = append(names, strings.Clone(name))
		}
	}
	return names
}
