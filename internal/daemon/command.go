package daemon

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/shell"
)

// The limits on the shell scripts that are followed. A larger script is taken for an unknown program.
const (
	MaxScriptSize = 128 << 10
	MaxScripts    = 16 // for one workload
)

var (
	shells = []string{"sh", "bash", "ash", "dash"}
	// wrappers run the rest of their words, after as many arguments of their own.
	wrappers = map[string]int{"exec": 0, "env": 0, "nohup": 0, "tini": 0, "dumb-init": 0, "--": 0, "gosu": 1, "su-exec": 1}
)

// Command is one simple command.
type Command struct {
	Words         []model.Text
	Input, Output string     // the files that it is redirected from and to
	Here          model.Text // its here-document
	Script        model.Text // the text of the script that it runs, where the repository has it
}

// Program is the base name of what it runs.
func (c Command) Program() string { return path.Base(c.Words[0].String()) }

// IsOptions reports whether it starts with an option, and so goes to the image's own program.
func (c Command) IsOptions() bool { return strings.HasPrefix(c.Words[0].String(), "-") }

// Values returns the word after each use of an option.
func (c Command) Values(option string) []model.Text {
	var values []model.Text
	for i, word := range c.Words[:len(c.Words)-1] {
		if word.String() == option {
			values = append(values, c.Words[i+1])
		}
	}
	return values
}

// Commands returns every command that a workload may run at its start, whatever the conditions around
// it, through "sh -c" and its own scripts. It is empty where the image's own command stays.
func Commands(files source.Container, w *model.Workload) []Command {
	l := &launch{files: files, w: w}
	l.run(Command{Words: slices.Concat(w.Entrypoint, w.Command)})
	return l.commands
}

type launch struct {
	files    source.Container
	w        *model.Workload
	scripts  int
	commands []Command
}

func (l *launch) run(c Command) {
	for len(c.Words) > 0 {
		own, wraps := wrappers[c.Program()]
		if !wraps {
			break
		}
		c.Words = c.Words[min(1+own, len(c.Words)):]
	}
	if len(c.Words) > 1 && slices.Contains(shells, c.Program()) {
		c.Words = c.Words[1:]
		for inline := false; len(c.Words) > 1 && c.IsOptions(); {
			option := c.Words[0].String()
			inline, c.Words = inline || !strings.HasPrefix(option, "--") && strings.Contains(option, "c"), c.Words[1:]
			if inline && !c.IsOptions() {
				l.script(c.Words[0], c.Words[min(2, len(c.Words)):])
				return
			}
		}
	}
	if len(c.Words) > 0 {
		c.Script = l.find(c.Words[0].String())
		l.commands = append(l.commands, c)
		l.script(c.Script, c.Words[1:])
	}
}

func (l *launch) find(program string) model.Text {
	for _, dir := range []string{"/" + l.w.WorkDir, "/usr/local/bin"} {
		text, _ := l.files.Read(Resolve(dir, program)) // a program that cannot be read is no script
		if text.Present() && (strings.HasPrefix(text.String(), "#!") || path.Ext(program) == ".sh") {
			return text
		}
	}
	return model.Text{}
}

func (l *launch) script(text model.Text, args []model.Text) {
	if text.Present() && l.scripts < MaxScripts {
		l.scripts++
		for _, c := range Script(text, l.w.Env, args) {
			l.run(c)
		}
	}
}

// Script returns the simple commands of a shell script. One that does not parse has none.
func Script(text model.Text, env model.Variables, args []model.Text) []Command {
	if text.Len() > MaxScriptSize {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text.String()), "")
	if err != nil {
		return nil
	}
	s := &script{text: text, env: slices.Clip(env), args: args}
	var commands []Command
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			s.assign(node)
		case *syntax.Stmt:
			if call, simple := node.Cmd.(*syntax.CallExpr); simple {
				commands = append(commands, s.command(call, node.Redirs))
			}
		}
		return s.size <= shell.MaxExpansion
	})
	return slices.DeleteFunc(commands, func(c Command) bool { return len(c.Words) == 0 })
}

type script struct {
	text model.Text
	env  model.Variables
	args []model.Text
	size int // of all that variables have added
}

func (s *script) lookup(name string) model.Text {
	value := s.env.Get(name)
	s.size += value.Len()
	return value
}

func (s *script) written(node syntax.Node) model.Text {
	end := min(int(node.End().Offset()), s.text.Len())
	return s.text.Slice(min(int(node.Pos().Offset()), end), end)
}

func (s *script) assign(node *syntax.Assign) {
	if node.Name != nil && node.Value != nil {
		s.env = append(s.env, model.Variable{Name: s.written(node.Name), Value: shell.Word(s.written(node.Value), s.lookup)})
	}
}

func (s *script) command(call *syntax.CallExpr, redirects []*syntax.Redirect) Command {
	var c Command
	for _, word := range call.Args {
		if written := s.written(word); strings.Trim(written.String(), `"${}`) == "@" && s.size <= shell.MaxExpansion {
			c.Words, s.size = append(c.Words, s.args...), s.size+leastFileCost*len(s.args)
		} else if s.size <= shell.MaxExpansion {
			c.Words = append(c.Words, shell.Words(written, s.lookup)...)
		}
	}
	for _, redirect := range redirects {
		word := shell.Word(s.written(redirect.Word), s.lookup)
		switch {
		case redirect.Hdoc != nil && word.Len() < s.written(redirect.Word).Len(): // a quoted delimiter turns expansion off
			c.Here = s.written(redirect.Hdoc)
		case redirect.Hdoc != nil:
			c.Here = shell.Expand(s.written(redirect.Hdoc), s.lookup)
		case redirect.Op == syntax.WordHdoc:
			c.Here = word
		case redirect.Op == syntax.RdrIn:
			c.Input = word.String()
		case redirect.N == nil && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut):
			c.Output = word.String()
		}
	}
	return c
}
