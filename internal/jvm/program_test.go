package jvm

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"poolcheck/internal/model"
	"poolcheck/internal/source/sourcetest"
	"poolcheck/parsers/jvmsource"
)

func read(t testing.TB, archive string) *Program {
	t.Helper()
	return Read(sourcetest.Tree(t, archive), &model.Module{Dir: ".", Sources: []string{"."}})
}

func TestEveryWordIsFoundAtEveryOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, row := range subjectWords {
		for _, word := range row.words {
			for before := range 20 {
				text := strings.Repeat(" ", before) + word + strings.Repeat(" ", random.IntN(20))
				if SubjectsOf([]byte(text))&row.subject == 0 {
					t.Fatalf("%q is not found", text)
				}
			}
		}
	}
	if found := SubjectsOf([]byte("DataSourc @Bea REQUIRES_OLD @RestControllerAdvice @ControllerAdvice @")); found != 0 {
		t.Errorf("near misses give %b", found)
	}
}

func TestEvaluate(t *testing.T) {
	for expression, want := range map[string]string{
		`10_000L`:                               "10000",
		`2 * (3 + Limits.SIZE)`:                 "46",
		`"a." + Limits.NAME`:                    "a.b",
		`String.format("%s.url", Limits.NAME)`:  "b.url",
		`"%5d".formatted(1)`:                    model.Hole,
		`Duration.ofSeconds(5)`:                 "5s",
		`Duration.ofMinutes(2).toMillis()`:      "120000",
		`TimeUnit.SECONDS.toMillis(injected)`:   "(${wait:3} * 1000)",
		`fromConstructor`:                       "${size}",
		`env.getProperty("k", Long.class, 7L)`:  "${k:7}",
		`Integer.parseInt(System.getenv("N"))`:  "${N}",
		`settings.getPool().getMaxSize()`:       "${app.pool.max-size:4}",
		`Runtime.getRuntime().processors() * 2`: model.Hole,
		`changed`:                               model.Hole,
		`Limits.LOOP`:                           model.Hole,
	} {
		p := read(t, `-- A.java --
class A {
	@Value("${wait:3}") int injected; int fromConstructor; int changed = 1; Settings settings;
	A(@Value("${size}") int size) { this.fromConstructor = size; changed = 2; }
	Object value() { return `+expression+`; }
}
@ConfigurationProperties("app") class Settings { Pool pool; static class Pool { int maxSize = 4; } }
-- Limits.java --
interface Limits { int SIZE = 20; String NAME = "b"; int LOOP = LOOP + LOOP; }`)
		class := p.SyntaxOf(p.Files[0]).Classes[0]
		if got := p.Scope(class).Evaluate(Result(class.Methods[1])); got.String() != want {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func TestEvaluateWith(t *testing.T) {
	p := read(t, "-- A.java --\n"+`class A { String url(String prefix) { return env.getProperty(prefix + ".url"); } }`)
	method := p.SyntaxOf(p.Files[0]).Classes[0].Methods[0]
	got := p.Scope(method.Class).With(map[*jvmsource.Variable]model.Text{method.Params[0]: model.Literal("db")}).Evaluate(Result(method))
	if got.String() != "${db.url}" {
		t.Errorf("got %q", got)
	}
}

func TestInferringATypeIsBounded(t *testing.T) {
	code := "-- A.kt --\nclass A { fun m0() = this\n"
	for i := range maxDefinitions - 1 {
		code += fmt.Sprintf("fun m%d() = this%s\n", i+1, strings.Repeat(fmt.Sprintf(".m%d()", i), 20))
	}
	p := read(t, code+"}")
	class := p.SyntaxOf(p.Files[0]).Classes[0]
	for method, want := range map[int]string{1: "A", maxDefinitions - 1: ""} {
		if got := p.Scope(class).TypeOf(Result(class.Methods[method])); got.Name != want {
			t.Errorf("m%d: got %q, want %q", method, got.Name, want)
		}
	}
}

func BenchmarkScan(b *testing.B) {
	code := []byte(strings.Repeat(`
    @Transactional(readOnly = true)
    public List<Purchase> findByName(String value) {
        return entities.createQuery("select p from Purchase p where p.name = :value", Purchase.class).setParameter("value", value).getResultList();
    }
`, 16))
	b.SetBytes(int64(len(code)))
	for b.Loop() {
		SubjectsOf(code)
	}
}

func TestAModuleThatOnlyPackagesAnotherSharesItsProgram(t *testing.T) {
	tree := sourcetest.Tree(t, "-- core/A.java --\n-- app/B.java --\n-- extra/C.java --\n")
	module := func(dir string, uses ...*model.Module) *model.Module {
		return &model.Module{Dir: dir, Sources: []string{dir}, Uses: uses}
	}
	core := module("core")
	app := module("app", core)
	if Read(tree, module("war", core, app)) != Read(tree, app) {
		t.Error("the war has a program of its own")
	}
	if files := Read(tree, module("bundle", core, app, module("extra"))).Files; len(files) != 3 {
		t.Errorf("the bundle has %d files", len(files))
	}
}
