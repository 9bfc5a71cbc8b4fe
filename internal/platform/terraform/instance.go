package terraform

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/aws"
)

// instance is one copy of a resource, data source or module call.
type instance struct {
	env
	block  block
	key    string // from count or for_each
	unsure string // why it may not exist
	value         // its arguments and nested blocks
}

// expansion is the copies of a block, and the value that a reference to it has.
type expansion struct {
	copies []*instance
	value  value
}

func (s *scope) copiesOf(header, name string, use model.Text) value {
	if b, found := s.declared(header).byName[name]; found {
		return s.expand(b).value
	}
	return unknownAt(use.Pos(), name+" is not defined in a Terraform file that could be read")
}

func (s *scope) expand(b block) *expansion {
	if x := s.instances[b.Block]; x != nil {
		return x
	}
	e := s.envOf(b)
	at := e.text(b.DefRange()).Pos()
	x := &expansion{value: unknownAt(at, "the count of "+b.name()+" depends on itself")}
	s.instances[b.Block] = x
	add := func(e env, key, unsure string) value {
		i := &instance{env: e, block: b, key: key, unsure: cmp.Or(unsure, s.unsure), value: e.body(b.Body)}
		x.copies = append(x.copies, i)
		return lazyObject(i.exported)
	}
	attribute, iterator := b.Body.Attributes["count"], "count"
	if attribute == nil {
		attribute, iterator = b.Body.Attributes["for_each"], "each"
	}
	if attribute == nil {
		x.value = add(e, "", "")
		return x
	}
	over := e.eval(attribute.Expr)
	within := len(over.items) <= MaxCopies
	if iterator == "count" {
		over, within = onNumbers("range", arguments{over})
	}
	if !within || !e.spend(stepsPerCopy*len(over.items)) {
		x.value = e.refuse(at)
		return x
	}
	over.isSet = over.kind == list
	var copies []entry
	for _, item := range over.entries() {
		copies = append(copies, entry{item.key, add(e.bind(iterator, iteration(item)), item.key.String(), "")})
	}
	if x.value = objectOf(copies...); iterator == "count" {
		x.value = listOf(mapped(copies, func(c entry) value { return c.value })...)
	}
	if !over.hasItems() || over.rest.Present() {
		doubt := over.doubt()
		further := add(e.bind(iterator, doubt), "", "whether "+b.name()+" is created is not known")
		if x.value.rest = doubt.text; len(copies) == 0 {
			x.value = listOf(further).with(doubt.text)
			x.value.anyKey = true
		}
	}
	return x
}

// iteration is "each", "count" or a dynamic block's iterator.
func iteration(item entry) value {
	return lazyObject(func(name string) value {
		if name == "key" {
			return stringOf(item.key)
		}
		return item.value
	})
}

// body is an object whose attributes are the arguments of a block, and lists of its nested blocks.
func (e env) body(body *hclsyntax.Body) value {
	var values memo
	return lazyObject(func(name string) value {
		if attribute := body.Attributes[name]; attribute != nil {
			return values.once(name, e.text(attribute.NameRange), func() value { return e.eval(attribute.Expr) })
		}
		var blocks []value
		for _, nested := range body.Blocks {
			if nested.Type == name {
				blocks = append(blocks, e.body(nested.Body))
			} else if nested.Type == "dynamic" && len(nested.Labels) == 1 && nested.Labels[0] == name {
				blocks = append(blocks, e.dynamic(nested))
			}
		}
		if blocks == nil {
			return value{}
		}
		return flatten(listOf(blocks...), 1)
	})
}

func (e env) dynamic(b *hclsyntax.Block) value {
	over := e.body(b.Body).get("for_each")
	if !over.hasItems() {
		return over.doubt()
	}
	if !e.spend(stepsPerCopy * len(over.items)) {
		return e.refuse(e.pos(b))
	}
	iterator := cmp.Or(block{b, e.source}.constant("iterator"), b.Labels[0])
	var blocks []value
	for _, item := range over.entries() {
		blocks = append(blocks, e.bind(iterator, iteration(item)).body(b.Body).get("content").items...)
	}
	return listOf(blocks...).with(over.rest)
}

// all follows names through nested blocks, into every repeated one. What is unknown on the way is in the result.
func (v value) all(names ...string) []value {
	switch {
	case v.kind == null:
		return nil
	case v.kind == list:
		var found []value
		for _, item := range v.items {
			found = append(found, item.all(names...)...)
		}
		if v.rest.Present() {
			found = append(found, v.doubt())
		}
		return found
	case len(names) == 0 || v.isOpaque():
		return []value{v}
	}
	next := v.get(names[0])
	if next.kind == failed && v.hasItems() { // an argument that is left out
		return nil
	}
	return next.all(names[1:]...)
}

func (v value) texts(names ...string) []model.Text { return mapped(v.all(names...), value.asText) }

// first is absent where nothing is written.
func (v value) first(names ...string) model.Text {
	if texts := v.texts(names...); len(texts) > 0 {
		return texts[0]
	}
	return model.Text{}
}

func (i *instance) setting(names ...string) aws.Setting {
	text := i.first(names...)
	if i.unsure != "" {
		text = aws.Assume(text, i.unsure)
	}
	return aws.Setting{Key: names[len(names)-1], Value: text}
}

func (i *instance) at() model.Pos {
	at := i.env.text(i.block.DefRange()).Pos()
	at.Width = 0
	return at
}

// id is its address as a host name. A built-in module's one copy of "this" needs no name of its own.
func (i *instance) id() string {
	kind := i.block.Labels[0]
	if i.block.Type == "module" {
		kind = "module"
	}
	if i.folder.builtIn && i.block.name() == "this" {
		return aws.Symbol(i.address, kind, i.key)
	}
	return aws.Symbol(i.address, kind, i.block.name(), i.key)
}

// title is what a person would call it: "this" and "main" say less than the module or key around them.
func (i *instance) title() string {
	if _, isIndex := literal(i.key).number(); i.key != "" && !isIndex && !strings.Contains(i.key, model.Hole) {
		return i.key
	}
	if name := i.block.name(); i.label == "" || name != "this" && name != "main" && name != "default" {
		return name
	}
	return i.label
}

func (i *instance) resource(nameArgument string) aws.Resource {
	return aws.Resource{ID: i.id(), Label: i.title(), Name: i.first(nameArgument), At: i.at()}
}
