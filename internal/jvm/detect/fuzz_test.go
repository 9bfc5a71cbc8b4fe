package detect

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/jvm/walk"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// sample is the text of a source file.
type sample struct {
	code   string
	kotlin bool
}

// samples returns the source fixtures, which between them use most of what the analysis knows.
func samples(t testing.TB) []sample {
	t.Helper()
	files, err := filepath.Glob("../../../testdata/code/*/*/*")
	if err != nil || len(files) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	var all []sample
	for _, file := range files {
		if !source.IsCode(file) {
			continue
		}
		code, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, sample{string(code), filepath.Ext(file) == ".kt"})
	}
	return all
}

type noSettings struct{}

func (noSettings) Holds(jvm.Condition) bool { return true }
func (noSettings) Get(string) model.Text    { return model.Text{} }

// analyzeSample runs the whole analysis. Each bit of options switches on something that changes the walk.
func analyzeSample(t *testing.T, s sample, options uint8) *Facts {
	t.Helper()
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%v with options %d\n%s\n%s", cause, options, debug.Stack(), s.code)
		}
	}()
	name := "src/A.java"
	if s.kotlin {
		name = "src/A.kt"
	}
	tree, err := source.Open(fstest.MapFS{name: {Data: []byte(s.code)}}, func(string) bool { return false })
	if err != nil {
		t.Fatal(err)
	}
	has := func(bit int) bool { return options>>bit&1 == 1 }
	launch := walk.Launch{
		Pools: 1 + int(options&1), OpenInView: has(1), LazyPool: has(2), LazyHibernate: has(3),
		ReleasesAtCommit: has(4), VirtualThreads: has(5), EmulatedSequences: has(6),
	}
	module := &model.Module{Dir: ".", Sources: []string{"src"}, UsesBoot: true, Opaque: has(7)}
	program := jvm.Read(tree, module)
	// The walk reads only the bodies that it reaches.
	classes := types.Of(program)
	for _, class := range classes.Classes(jvm.AboutAnything) {
		for _, member := range class.Members() {
			classes.Body(member)
		}
	}
	return Analyze(program, Launch{Launch: launch, Probe: "/health"}, noSettings{}, nil, model.Extent{})
}

func FuzzAnalyze(f *testing.F) {
	for i, s := range samples(f) {
		f.Add(s.code, s.kotlin, uint8(i))
	}
	f.Fuzz(func(t *testing.T, code string, kotlin bool, options uint8) {
		analyzeSample(t, sample{code, kotlin}, options)
	})
}

var (
	// A group is what stands between two brackets with none of their kind inside.
	group = regexp.MustCompile(`\([^()]*\)|\{[^{}]*\}|<[^<>]*>`)
	word  = regexp.MustCompile(`\w+|"[^"\n]*"`)
	line  = regexp.MustCompile(`.*\n`)
	token = regexp.MustCompile(`\w+|\S`)
)

// mutate replaces one part of some code with nothing, or with a part of the same kind from other code.
// Most results still parse, and so get further into the analysis than changed bytes do.
func mutate(random *rand.Rand, code, donor string) string {
	kind := []*regexp.Regexp{group, group, word, word, line, token}[random.IntN(6)]
	start := max(0, strings.LastIndex(code, "\nimport "))
	places, parts := kind.FindAllStringIndex(code[start:], -1), kind.FindAllString(donor, -1)
	if len(places) == 0 || len(parts) == 0 {
		return code
	}
	place, part := places[random.IntN(len(places))], parts[random.IntN(len(parts))]
	switch isEmptied := random.IntN(3) == 0; {
	case isEmptied && kind == group:
		part = code[start+place[0]:][:1] + code[start+place[1]-1:][:1]
	case isEmptied:
		part = ""
	}
	return code[:start+place[0]] + part + code[start+place[1]:]
}

var mutants = flag.Int("mutants", 600, "how many changed fixtures to analyze")

func TestChangedCodeNeverPanics(t *testing.T) {
	all := samples(t)
	withNestings := 0
	for seed := range *mutants {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		s := all[random.IntN(len(all))]
		for range 1 + random.IntN(6) {
			donors := []string{s.code, all[random.IntN(len(all))].code}
			s.code = mutate(random, s.code, donors[random.IntN(2)])
		}
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			if len(analyzeSample(t, s, uint8(random.Uint32())).Nestings) > 0 {
				withNestings++
			}
		})
	}
	if withNestings == 0 {
		t.Error("no changed fixture got as far as a finding")
	}
}
