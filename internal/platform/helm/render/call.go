package render

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/Masterminds/sprig/v3"

	"poolcheck/internal/model"
)

// access says how much of its arguments a function looks at.
type access uint8

const (
	reads    access = iota // all of them, and a traced value inside a list or map prints as itself
	compares               // all of them, and needs every value plain
	peeks                  // only their top level
	moves                  // none: it puts them in a list or map, still traced
)

func accessOf(name string, argument int) access {
	switch name {
	case "merge", "mergeOverwrite":
		if argument == 0 { // only the keys of the others are visited in it
			return peeks
		}
	case "dict":
		if argument%2 == 1 { // a key is printed
			return moves
		}
	case "has", "uniq", "without", "compact", "deepEqual", "urlJoin":
		return compares
	case "default", "empty", "coalesce", "ternary", "all", "any", "hasKey", "get", "unset", "pick", "omit", "pluck", "dig",
		"first", "last", "kindIs", "kindOf", "typeIs", "typeOf", "typeIsLike":
		return peeks
	case "list", "tuple", "set", "append", "push", "prepend", "concat":
		return moves
	}
	return reads
}

// call runs one of Go's, Helm's or sprig's functions.
func (s *state) call(name string, args []any) any {
	if rest, found := strings.CutPrefix(name, "must"); found && rest != "" { // they differ only in how they fail
		name = string(unicode.ToLower(rune(rest[0]))) + rest[1:]
	}
	if result, found := s.builtin(name, args); found {
		return result
	}
	if result, found := s.helm(name, args); found {
		return result
	}
	function, found := library()[name]
	if !found {
		s.stop("the function %s is not known", name)
	}
	s.allocate(int(min(growth(name, args), math.MaxInt32)))
	return s.invoke(name, reflect.ValueOf(function), args)
}

// library is sprig, less what looks outside the repository, plus the plain functions of Go and Helm.
var library = sync.OnceValue(func() map[string]any {
	functions := sprig.GenericFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	addPlainFunctions(functions)
	return functions
})

// growth bounds the size of a result that can be far larger than the arguments.
func growth(name string, args []any) float64 {
	var product, largest float64 = 1, 0
	for _, arg := range args {
		size, _ := number(arg)
		if v := reflect.ValueOf(plain(arg)); v.Kind() == reflect.String || v.Kind() == reflect.Slice {
			size = float64(v.Len())
		}
		product, largest = product*max(math.Abs(size), 1), max(largest, math.Abs(size))
	}
	text := func(i int) string {
		if i < len(args) {
			s, _ := plain(args[i]).(string)
			return s
		}
		return ""
	}
	switch name {
	case "repeat", "join", "wrapWith":
		return product
	case "until", "untilStep", "seq":
		return largest * elementSize
	case "indent", "nindent":
		return product / float64(max(len(text(1)), 1)) * float64(strings.Count(text(1), "\n")+1)
	case "replace":
		return float64(strings.Count(text(2), text(0))) * float64(len(text(1)))
	case "regexReplaceAll", "regexReplaceAllLiteral":
		return float64(len(text(1))) * float64(len(text(2))+len(text(0)))
	case "regexMatch", "regexFind", "regexFindAll", "regexSplit":
		return float64(len(text(1))) * float64(len(text(0))) / 16
	case "split", "splitList", "splitn":
		return largest * elementSize / 4
	case "uniq", "without":
		return largest * largest
	case "append", "push", "prepend", "concat", "pick", "omit":
		return shallowSize(args)
	case "printf":
		return printfGrowth(text(0), largest)
	}
	return 0
}

func shallowSize(args []any) (size float64) {
	for _, arg := range args {
		if v := reflect.ValueOf(arg); v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
			size += float64(v.Len() * elementSize)
		}
	}
	return size
}

// printfGrowth allows for verbs with a width, and for those that name an argument again.
func printfGrowth(format string, largest float64) (size float64) {
	const widest = 1e6 // fmt's own limit
	for _, verb := range strings.Split(format, "%")[1:] {
		flags := verb[:len(verb)-len(strings.TrimLeft(verb, "+-# .*[]0123456789"))]
		if strings.Contains(flags, "[") {
			size += largest
		}
		if len(flags) > 4 || strings.Contains(flags, "*") {
			size += widest
		}
	}
	return size
}

func (s *state) invoke(name string, function reflect.Value, args []any) any {
	signature := function.Type()
	last := signature.NumIn() - 1
	if signature.NumOut() == 0 || len(args) < last || !signature.IsVariadic() && len(args) != last+1 {
		s.stop("%s is given the wrong number of arguments", name)
	}
	args, in := slices.Clone(args), make([]reflect.Value, len(args))
	for i := range args {
		want := signature.In(min(i, last))
		if signature.IsVariadic() && i >= last {
			want = want.Elem()
		}
		if args[i] == nil && want.Kind() == reflect.String {
			args[i] = s.missing("a value for " + name)
		}
		if in[i] = convert(s.prepare(name, i, args[i]), want); !in[i].IsValid() {
			s.stop("%s is given a value of the wrong type", name)
		}
	}
	result, ok := safeCall(function, in)
	if !ok {
		s.stop("%s fails", name)
	}
	return s.trace(name, result, args)
}

func (s *state) prepare(name string, i int, arg any) any {
	switch accessOf(name, i) {
	case moves:
		return arg
	case compares:
		s.weigh(arg, 0)
		return copied(arg, plain)
	case reads:
		s.weigh(arg, 0)
	case peeks:
	}
	return plain(arg)
}

// convert returns the zero Value where arg does not suit the parameter.
func convert(arg any, want reflect.Type) reflect.Value {
	if want.Kind() != reflect.Interface {
		arg = plain(arg)
	}
	v := reflect.ValueOf(arg)
	_, isNumber := number(arg)
	switch {
	case arg == nil:
		return reflect.Zero(want)
	case v.Type().AssignableTo(want):
		return v
	case isNumber && want.Kind() != reflect.String && v.CanConvert(want):
		return v.Convert(want)
	}
	return reflect.Value{}
}

// safeCall turns a panic, which is how much of sprig refuses its input, into a failure.
func safeCall(function reflect.Value, in []reflect.Value) (result any, ok bool) {
	defer func() { _ = recover() }()
	out := function.Call(in)
	if len(out) == 2 && !out[1].IsNil() {
		return nil, false
	}
	return out[0].Interface(), true
}

func (s *state) arity(name string, args []any, n int) {
	if len(args) < n {
		s.stop("%s is given the wrong number of arguments", name)
	}
}

// textOf returns an argument that must be a string.
func (s *state) textOf(arg any) model.Text {
	if arg == nil {
		return s.missing("a value").text
	}
	if file, ok := arg.(chartFile); ok {
		return file.text()
	}
	return s.printed(arg)
}
