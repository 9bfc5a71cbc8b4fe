package render

import (
	"fmt"

	"poolcheck/internal/model"
)

func (s *state) print(text model.Text) {
	if held := s.held; held != nil {
		s.held = nil
		s.print(held.spell().text)
	}
	s.allocate(text.Len() + tracedSize)
	s.output = append(s.output, text)
}

func (s *state) printValue(value any) {
	if e, ok := value.(*encoded); ok && s.held == nil && len(s.output) == 0 {
		s.held = e
		return
	}
	s.print(s.printed(value).Through(s.here().Pos()))
}

// printed is the text that an action writes for a value.
func (s *state) printed(value any) model.Text {
	if t, ok := spelt(value).(traced); ok {
		return t.text.As(t.String())
	}
	return s.here().As(fmt.Sprint(s.expand(value, 0)))
}

// text returns all that was printed.
func (s *state) text() model.Text {
	s.print(s.source.Slice(0, 0)) // gives even no output a place
	text := model.Concat(s.output...)
	s.allocate(text.Len())
	return text
}

// result is the text as another template gets it.
func (s *state) result() any {
	if s.held != nil {
		return s.held
	}
	return fromText(s.text())
}
