package jvmsource

import (
	"fmt"
	"strings"
	"sync"

	"poolcheck/internal/arena"
	"poolcheck/internal/model"
)

// The limits of nesting.
const (
	MaxBraces = 100  // blocks inside blocks
	MaxDepth  = 2000 // expressions inside expressions, and the links of one chain of calls
)

// maxLookahead is how many tokens may be tried as a type or as a lambda's parameters.
const maxLookahead = 120

// Parse reads a file's declarations. The error is a *model.Fault.
func Parse(text model.Text, kotlin bool) (*File, error) {
	file := &File{Text: text, Kotlin: kotlin}
	r := startReading(&Class{Kind: TopLevel, File: file}, false)
	defer r.finish()
	r.open(text).members()
	if r.err != nil {
		return nil, r.err
	}
	if len(r.class.Methods)+len(r.class.Fields) > 0 {
		file.Classes = append(file.Classes, r.class)
	}
	return file, nil
}

// reading is what the parsers of nested blocks share.
type reading struct {
	file  *File
	class *Class
	local bool // inside a body, so that the file is no longer ours to change
	depth int
	err   error

	locals map[string]*Variable
	hidden []hiddenLocal // what each declaration in scope replaced

	store   []token // of all the blocks opened so far
	parsers arena.Arena[parser]

	Scratch       // the zero one makes nodes that last
	declaresClass bool
}

// readings keeps the memory of finished readings, which would otherwise be a third of all that parsing takes.
var readings = sync.Pool{New: func() any {
	return &reading{locals: map[string]*Variable{}, store: make([]token, 0, 1024)}
}}

func startReading(class *Class, local bool) *reading {
	r, _ := readings.Get().(*reading)
	clear(r.locals)
	*r = reading{
		file: class.File, class: class, local: local,
		locals: r.locals, hidden: r.hidden[:0], store: r.store[:0], parsers: r.parsers,
	}
	r.parsers.Reset()
	return r
}

func (r *reading) finish() { readings.Put(r) }

func (r *reading) fail(at model.Text, message string) {
	if r.err == nil {
		r.err = model.Faultf(at.Slice(0, 0).Pos(), "%s", message)
	}
}

func (r *reading) tooDeep(at model.Text, limit int) {
	r.fail(at, fmt.Sprintf("the code nests deeper than the limit of %d", limit))
}

// parser reads the tokens of one block, up to the index limit.
type parser struct {
	*reading
	text     model.Text
	tokens   []token
	i, limit int
	header   bool // a brace here opens a class's body, not a trailing lambda
	inLabel  bool // an arrow here ends the label of a case, not a lambda's parameters
}

func (r *reading) open(text model.Text) *parser {
	tokens := (&lexer{reading: r, text: text, s: text.String()}).tokens(r.store[len(r.store):])
	if used := len(r.store) + len(tokens); used <= cap(r.store) {
		r.store = r.store[:used]
	} else { // They have moved out of it.
		r.store = make([]token, 0, 2*used)
	}
	p := r.parsers.New()
	p.reading, p.text, p.tokens, p.limit = r, text, tokens, len(tokens)-1
	return p
}

func (p *parser) more() bool { return p.i < p.limit && p.err == nil }

func (p *parser) token(ahead int) token {
	if p.i+ahead >= p.limit || p.err != nil {
		return token{newline: true}
	}
	return p.tokens[p.i+ahead]
}

// peek spells a token ahead; a whole block is "{".
func (p *parser) peek(ahead int) string {
	t := p.token(ahead)
	if t.kind == bracesToken {
		return "{"
	}
	return p.text.String()[t.start:t.end]
}

func (p *parser) at(s string) bool      { return p.peek(0) == s }
func (p *parser) isWord(ahead int) bool { return p.token(ahead).kind == wordToken }

// continues reports whether the next token may belong to the same statement.
func (p *parser) continues() bool { return !p.file.Kotlin || !p.token(0).newline }

func (p *parser) accept(s string) bool {
	found := p.at(s)
	if found {
		p.i++
	}
	return found
}

func (p *parser) take() model.Text {
	t := p.token(0)
	p.i++
	return p.text.Slice(int(t.start), int(t.end))
}

// name takes a word, without Kotlin's backquotes.
func (p *parser) name() model.Text {
	text := p.take()
	if text.Len() > 1 && strings.HasPrefix(text.String(), "`") {
		return text.Slice(1, text.Len()-1)
	}
	return text
}

// skip passes one token, or a whole bracket.
func (p *parser) skip() { p.i = max(p.i, int(p.token(0).closer)) + 1 }

// inside takes a block in braces and returns what it holds.
func (p *parser) inside() model.Text {
	text := p.take()
	return text.Slice(1, text.Len()-1)
}

// each calls read until nothing is left, passing over what it does not take.
func (p *parser) each(read func()) {
	for p.more() {
		before := p.i
		read()
		if p.i == before {
			p.i++
		}
	}
}

// within calls read for the contents of the bracket that comes next, if one does.
func (p *parser) within(read func()) {
	closer := int(p.token(0).closer)
	if closer == 0 {
		return
	}
	limit, header := p.limit, p.header
	p.i, p.limit, p.header = p.i+1, closer, false
	p.each(read)
	p.i, p.limit, p.header = closer+1, limit, header
}

// descend counts a level of nesting and returns the depth to go back to.
func (p *parser) descend() int {
	p.depth++
	if p.depth > MaxDepth {
		p.tooDeep(p.text.From(int(p.token(0).start)), MaxDepth)
	}
	return p.depth - 1
}

func (p *parser) ascend(depth int) { p.depth = depth }

func (p *parser) node(kind Kind) *Node {
	text := p.name()
	n := p.nodes.New()
	n.Kind, n.Name, n.Text = kind, text.String(), text
	return n
}

func (r *reading) keep(n Node) *Node {
	kept := r.nodes.New()
	*kept = n
	return kept
}

func (r *reading) variable(v Variable) *Variable {
	kept := r.variables.New()
	*kept = v
	return kept
}

// add appends the children that exist, and returns their parent.
func (r *reading) add(n *Node, children ...*Node) *Node {
	for _, child := range children {
		if child != nil {
			n.Args = r.lists.Append(n.Args, child)
		}
	}
	return n
}
