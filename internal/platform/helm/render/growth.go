package render

import (
	"math"
	"reflect"
	"strings"
)

// growth bounds the size of a result that can be far larger than the arguments.
func growth(name string, args []any) float64 {
	text := func(i int) string {
		if i < len(args) {
			s, _ := plain(args[i]).(string)
			return s
		}
		return ""
	}
	switch name {
	case "repeat", "join", "wrapWith":
		return product(args)
	case "until", "untilStep", "seq":
		return largest(args) * elementSize
	case "indent", "nindent":
		return product(args) / float64(max(len(text(1)), 1)) * float64(strings.Count(text(1), "\n")+1)
	case "replace":
		return float64(strings.Count(text(2), text(0))) * float64(len(text(1)))
	case "regexReplaceAll", "regexReplaceAllLiteral":
		return float64(len(text(1))) * float64(len(text(2))+len(text(0)))
	case "regexMatch", "regexFind", "regexFindAll", "regexSplit":
		return float64(len(text(1))) * float64(len(text(0))) / 16
	case "split", "splitList", "splitn":
		return largest(args) * elementSize / 4
	case "uniq", "without":
		return largest(args) * largest(args)
	case "append", "push", "prepend":
		return shallowSize(args[:min(1, len(args))]) / 2
	case "concat", "pick", "omit":
		return shallowSize(args)
	case "printf":
		return printfGrowth(text(0), largest(args))
	}
	return 0
}

// magnitude is the length of a string or list, or the size of a number.
func magnitude(arg any) float64 {
	if v := reflect.ValueOf(plain(arg)); v.Kind() == reflect.String || v.Kind() == reflect.Slice {
		return float64(v.Len())
	}
	n, _ := number(arg)
	return math.Abs(n)
}

func product(args []any) float64 {
	size := 1.0
	for _, arg := range args {
		size *= max(magnitude(arg), 1)
	}
	return size
}

func largest(args []any) (size float64) {
	for _, arg := range args {
		size = max(size, magnitude(arg))
	}
	return size
}

func shallowSize(args []any) (size float64) {
	for _, arg := range args {
		if v := reflect.ValueOf(plain(arg)); v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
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
