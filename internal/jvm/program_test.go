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

func always(Condition) bool { return true }

func TestEveryWordIsFoundAtEveryOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, row := range subjectWords {
		for _, word := range row.words {
			for before := range 20 {
				text := strings.Repeat(" ", before) + word + strings.Repeat(" ", random.IntN(20))
				if subjectsOf([]byte(text))&row.subject == 0 {
					t.Fatalf("%q is not found", text)
				}
			}
		}
	}
	if found := subjectsOf([]byte("DataSourc @Bea REQUIRES_OLD @")); found != 0 {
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
		class := p.syntaxOf(p.files[0]).Classes[0]
		if got := p.Evaluate(result(class.Methods[1]), class); got.String() != want {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func TestEvaluateWith(t *testing.T) {
	p := read(t, "-- A.java --\n"+`class A { String url(String prefix) { return env.getProperty(prefix + ".url"); } }`)
	method := p.syntaxOf(p.files[0]).Classes[0].Methods[0]
	got := p.EvaluateWith(result(method), method.Class, map[*jvmsource.Variable]model.Text{method.Params[0]: model.Literal("db")})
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
	class := p.syntaxOf(p.files[0]).Classes[0]
	for method, want := range map[int]string{1: "A", maxDefinitions - 1: ""} {
		if got := p.scope(class).typeOf(result(class.Methods[method])); got.Name != want {
			t.Errorf("m%d: got %q, want %q", method, got.Name, want)
		}
	}
}

func TestOnlyWhatLeadsToAFindingIsParsed(t *testing.T) {
	const plain = `-- Api.java --
@RestController class Api { Orders orders; @GetMapping void get() { orders.place(); } }
-- Other.java --
@RestController class Other { @GetMapping void list() {} }
-- Orders.java --
@Service class Orders { @Transactional%s public void place() {} }
`
	for arguments, want := range map[string]string{"": "", "(timeout = 5)": "Api.java Orders.java "} {
		p := read(t, fmt.Sprintf(plain, arguments))
		p.Analyze(Setup{Pools: 1, OpenInView: true}, always)
		parsed := ""
		for _, f := range p.files {
			if f.syntax != nil {
				parsed += f.path + " "
			}
		}
		if parsed != want {
			t.Errorf("@Transactional%s: parsed %q, want %q", arguments, parsed, want)
		}
	}
}

func TestTooManyPathsIsAGap(t *testing.T) {
	var code strings.Builder
	code.WriteString("-- A.java --\n@RestController class A { JdbcTemplate jdbc; @GetMapping void get() { m0(() -> jdbc.update()); }\n")
	for i := range 40 {
		fmt.Fprintf(&code, "void m%d(Runnable r) { m%d(r); m%[2]d(r); }\n", i, i+1)
	}
	code.WriteString("void m40(Runnable r) {} }")
	if gaps := read(t, code.String()).Analyze(Setup{Pools: 1, VirtualThreads: true}, always).Gaps; len(gaps) != 1 {
		t.Errorf("got %v", gaps)
	}
}

func FuzzAnalyze(f *testing.F) {
	f.Add(`@EnableAsync @RestController class A extends B { A a; Executor e = Executors.newFixedThreadPool(1 + N); TransactionTemplate t; Semaphore s; RestTemplate r;
		@GetMapping @Async @Transactional(propagation = REQUIRES_NEW) void m(Runnable x) { s.acquire(); e.execute(() -> t.execute(a::m)); x.run(); r.put(); publishEvent(a); }
		@Bean @EventListener DataSource n(A a) { return n(a); } } class B<T> extends A {}`, false)
	f.Add(`@RestController class A(val a: A, val t: RetryTemplate) { @GetMapping fun m(f: () -> Unit) = t.execute { synchronized(a) { a.m { f() } } } }`, true)
	f.Fuzz(func(t *testing.T, code string, kotlin bool) {
		p := read(t, map[bool]string{false: "-- A.java --\n", true: "-- A.kt --\n"}[kotlin]+strings.ReplaceAll(code, "-- ", ""))
		for _, setup := range []Setup{{Pools: 1, OpenInView: true}, {Pools: 2, VirtualThreads: true, LazyConnections: true}} {
			for _, nesting := range p.Analyze(setup, always).Nestings {
				if nesting.Connections < 2 || len(nesting.Entries) == 0 {
					t.Fatalf("%+v is no nesting", nesting)
				}
			}
		}
	})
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
		subjectsOf(code)
	}
}
