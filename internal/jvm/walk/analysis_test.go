package walk

import (
	"fmt"
	"strings"
	"testing"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/internal/source/sourcetest"
)

func read(t testing.TB, archive string) *jvm.Program {
	t.Helper()
	return jvm.Read(sourcetest.Tree(t, archive), &model.Module{Dir: ".", Sources: []string{"."}})
}

var onePool = wiring.Setup{Pools: 1}

func always(jvm.Condition) bool { return true }

// A file that is parsed shows as a gap, since each has a brace too many.
func TestOnlyWhatLeadsToAFindingIsParsed(t *testing.T) {
	const code = `-- Api.java --
@RestController class Api { Orders orders; @GetMapping void get() { orders.place(); } } }
-- Other.java --
@RestController class Other { @GetMapping void list() {} } }
-- Orders.java --
@Service class Orders { @Transactional%s public void place() {} }
`
	for arguments, want := range map[string]string{"": "", "(timeout = 5)": "Api.java"} {
		p := read(t, fmt.Sprintf(code, arguments))
		Analyze(p, Launch{Setup: onePool, OpenInView: true}, always)
		parsed := ""
		for _, gap := range p.Gaps() {
			parsed += gap.At.File
		}
		if parsed != want {
			t.Errorf("@Transactional%s: parsed %q, want %q", arguments, parsed, want)
		}
	}
}

func TestDeploymentsThatShareUnitsKeepTheirOwnBeans(t *testing.T) {
	p := read(t, `-- A.java --
@RestController class Api { Log log; @GetMapping @Transactional public void get() { log.put(); } }
interface Log { void put(); }
@Profile("audit") @Service class Stored implements Log { @Transactional(propagation = REQUIRES_NEW) public void put() {} }`)
	for i, audit := range []bool{false, true, false, true} {
		facts := Analyze(p, Launch{Setup: onePool, OpenInView: i > 1}, func(jvm.Condition) bool { return audit })
		if nests := len(facts.Nestings) > 0; nests != audit {
			t.Errorf("deployment %d: nests is %v", i, nests)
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
	if gaps := Analyze(read(t, code.String()), Launch{Setup: onePool, VirtualThreads: true}, always).Gaps; len(gaps) != 1 {
		t.Errorf("got %v", gaps)
	}
}

func TestHelpersThatRunALambdaInManyBranchesDoNotMultiply(t *testing.T) {
	const depth = maxReentries
	p := read(t, `-- A.java --
@RestController class A { JdbcTemplate jdbc;
	@GetMapping void get() { `+strings.Repeat("as(() -> ", depth)+"jdbc.update()"+strings.Repeat(")", depth)+`; }
	void as(Runnable r) { `+strings.Repeat("if (a) r.run(); ", 200)+` } }`)
	if gaps := Analyze(p, Launch{Setup: onePool, VirtualThreads: true}, always).Gaps; len(gaps) > 0 {
		t.Errorf("got %v", gaps)
	}
}

func TestANestingThatNoKnownThreadReachesIsAGap(t *testing.T) {
	const code = `-- Events.java --
@Service class Events { Log log; @Transactional public void handle() { log.put(); } }
@Service class Log { @Transactional(propagation = REQUIRES_NEW) public void put() {} }
-- Caller.java --
@RestController class Caller { Events events; %s }`
	for caller, want := range map[string]int{
		`void subscribe() { nats.on(m -> events.handle()); }`: 1,
		`@GetMapping void get() { events.handle(); }`:         0,
		`@PostConstruct void load() { events.handle(); }`:     0,
		``: 0,
	} {
		if gaps := Analyze(read(t, fmt.Sprintf(code, caller)), Launch{Setup: onePool}, always).Gaps; len(gaps) != want {
			t.Errorf("%s: got %v", caller, gaps)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	f.Add(`@EnableAsync @RestController class A extends B { A a; Executor e = Executors.newFixedThreadPool(1 + N); TransactionTemplate t; Semaphore s; RestTemplate r;
		@GetMapping @Async @Transactional(propagation = REQUIRES_NEW) void m(Runnable x) { s.acquire(); e.execute(() -> t.execute(a::m)); x.run(); r.put(); publishEvent(a); }
		@Bean @EventListener DataSource n(A a) { return n(a); } } class B<T> extends A {}`, false)
	f.Add(`@RestController class A(val a: A, val t: RetryTemplate) { @GetMapping fun m(f: () -> Unit) = t.execute { synchronized(a) { a.m { f() } } } }`, true)
	f.Fuzz(func(t *testing.T, code string, kotlin bool) {
		p := read(t, map[bool]string{false: "-- A.java --\n", true: "-- A.kt --\n"}[kotlin]+strings.ReplaceAll(code, "-- ", ""))
		for _, launch := range []Launch{{Setup: onePool, OpenInView: true}, {Setup: wiring.Setup{Pools: 2}, VirtualThreads: true, LazyConnections: true}} {
			for _, nesting := range Analyze(p, launch, always).Nestings {
				if nesting.Connections < 2 || len(nesting.Entries) == 0 {
					t.Fatalf("%+v is no nesting", nesting)
				}
			}
		}
	})
}
