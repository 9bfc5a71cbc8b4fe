// Package directivetest holds the checks that the parsers of directives share.
package directivetest

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"poolcheck/internal/model"
	"poolcheck/parsers/directive"
)

// Parser is the Parse function of a format.
type Parser func(model.Text) (directive.Block, error)

// Expect checks that each text gives its tree, or a fault that starts as given, such as "f:2: ".
func Expect(t *testing.T, parse Parser, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		block, err := parse(model.FileText("f", text))
		if err != nil && (want == "" || !strings.HasPrefix(err.Error(), want)) || err == nil && block.String() != want {
			t.Errorf("%.60q gives %s, %v; want %s", text, block, err, want)
		}
	}
}

// Fuzz checks that any text gives a tree, or a fault with a line.
func Fuzz(f *testing.F, parse Parser, seed string) {
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text string) {
		_, err := parse(model.FileText("f", text))
		if fault := (*model.Fault)(nil); err != nil && (!errors.As(err, &fault) || !fault.At.Valid()) {
			t.Errorf("the error has no position: %v", err)
		}
	})
}

// Layout checks that blanks, comments and line ends change nothing, and that each word keeps its column.
// The lines hold no quotes, so that every space in them parts two words.
func Layout(t *testing.T, parse Parser, lines ...string) {
	t.Helper()
	want, err := parse(model.FileText("f", strings.Join(lines, "\n")))
	if err != nil || len(want) == 0 {
		t.Fatalf("the sample gives %s, %v", want, err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 200 {
		var text strings.Builder
		for _, line := range lines {
			text.WriteString(pick("", "\n", "# 주석 { \" ;\n") + pick("", "\t", "  "))
			text.WriteString(strings.ReplaceAll(line, " ", pick(" ", "\t", "   ")) + pick("\n", "\r\n", " \n"))
		}
		got, err := parse(model.FileText("f", text.String()))
		if err != nil || got.String() != want.String() {
			t.Fatalf("%q gives %s, %v; want %s", text.String(), got, err, want)
		}
		checkColumns(t, got, strings.Split(text.String(), "\n"))
	}
}

func checkColumns(t *testing.T, block directive.Block, lines []string) {
	t.Helper()
	for _, d := range block {
		for _, word := range append([]model.Text{d.Name}, d.Args...) {
			if at := word.Pos(); lines[at.Line-1][at.Column-1:][:at.Width] != word.String() {
				t.Fatalf("%s is not at %d:%d", word, at.Line, at.Column)
			}
		}
		checkColumns(t, d.Block, lines)
	}
}
