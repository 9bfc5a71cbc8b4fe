package render

import (
	"slices"
	"strings"

	"poolcheck/internal/model"
)

// trace finds where a function's result was stated, by looking for its arguments in it.
// The last argument is tried first, since that is the one that a pipeline passes along.
func (s *state) trace(result any, args []any) any {
	var sources []model.Text
	for _, arg := range args {
		if t, ok := arg.(traced); ok {
			sources = append(sources, t.text.As(t.String()))
		}
	}
	switch result := result.(type) {
	case model.Text:
		return fromText(result)
	case string:
		s.allocate(len(result))
		return fromText(align(result, sources, s.here()))
	case int, int64, float64:
		return traceNumber(result, args)
	case bool:
		for _, arg := range slices.Backward(args) {
			if t, ok := arg.(traced); ok && t.plain == any(result) {
				return t
			}
		}
	}
	return result
}

func traceNumber(result any, args []any) any {
	n, _ := number(result)
	for _, arg := range slices.Backward(args) {
		t, ok := arg.(traced)
		if ok && !t.text.Known() {
			return t // arithmetic on what is unknown
		}
		if m, isNumber := number(resolve(t.String())); ok && isNumber && m == n {
			return traced{plain: result, text: t.text}
		}
	}
	return result
}

// align returns result as a Text whose parts come from the sources, line by line and in order.
// The rest, such as quotes and indentation, comes from fallback.
func align(result string, sources []model.Text, fallback model.Text) model.Text {
	for _, source := range slices.Backward(sources) {
		if source.String() == result {
			return source
		}
	}
	if len(sources) > 0 && result != "" {
		last := sources[len(sources)-1]
		if i := strings.Index(last.String(), result); i >= 0 {
			return last.Slice(i, i+len(result))
		}
	}
	filler := fallback.As(result)
	pieces, at := []model.Text{filler.Slice(0, 0)}, 0
	for _, source := range sources {
		for more := true; more; {
			var line model.Text
			line, source, more = source.Cut("\n")
			line = line.TrimSpace()
			i := strings.Index(result[at:], line.String())
			if i < 0 {
				break
			}
			pieces = append(pieces, filler.Slice(at, at+i), line)
			at += i + line.Len()
		}
	}
	return model.Concat(append(pieces, filler.From(at))...)
}
