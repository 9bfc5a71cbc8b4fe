// Package directive holds the tree that the configuration of nginx, HAProxy and Apache httpd is parsed into.
package directive

import (
	"strings"

	"poolcheck/internal/model"
)

// MaxDepth is how deeply blocks may nest in one file.
const MaxDepth = 100

// Directive is a name with its arguments, which have lost their quotes, and perhaps a block.
type Directive struct {
	Name  model.Text
	Args  []model.Text
	Block Block // nil where it opens none
}

// Block is a run of directives.
type Block []*Directive

// Is reports whether d has the given name, in any letter case.
func (d *Directive) Is(name string) bool { return strings.EqualFold(d.Name.String(), name) }

// Arg returns an argument, or an absent Text.
func (d *Directive) Arg(i int) model.Text {
	if i < 0 || i >= len(d.Args) {
		return model.Text{}
	}
	return d.Args[i]
}

// Option returns the value of an argument written as name=value, or an absent Text.
func (d *Directive) Option(name string) model.Text {
	for _, arg := range d.Args {
		if key, value, found := arg.Cut("="); found && strings.EqualFold(key.String(), name) {
			return value
		}
	}
	return model.Text{}
}

// Index returns the place of the first argument that equals word, or -1.
func (d *Directive) Index(word string) int {
	for i, arg := range d.Args {
		if arg.String() == word {
			return i
		}
	}
	return -1
}

// All returns the directives with the given name.
func (b Block) All(name string) Block {
	var found Block
	for _, d := range b {
		if d.Is(name) {
			found = append(found, d)
		}
	}
	return found
}

// Has reports whether a directive has the given name.
func (b Block) Has(name string) bool { return len(b.All(name)) > 0 }

// String writes the block on one line, as in "a[b|c]{d[]}".
func (b Block) String() string {
	var out strings.Builder
	for _, d := range b {
		args := make([]string, len(d.Args))
		for i, arg := range d.Args {
			args[i] = arg.String()
		}
		out.WriteString(d.Name.String() + "[" + strings.Join(args, "|") + "]")
		if d.Block != nil {
			out.WriteString("{" + d.Block.String() + "}")
		}
	}
	return out.String()
}

// TooDeep is the fault of a block that lies below MaxDepth others.
func TooDeep(at model.Pos) *model.Fault {
	return model.Faultf(at, "blocks in %s nest deeper than the limit of %d", at.File, MaxDepth)
}

// ClosingQuote returns the index of the quote that closes the one at s[open], or -1.
// A backslash hides the character after it.
func ClosingQuote(s string, open int) int {
	for i := open + 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[open]:
			return i
		}
	}
	return -1
}
