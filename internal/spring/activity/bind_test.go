package activity

import (
	"fmt"
	"strings"
	"testing"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/internal/source/sourcetest"
	"poolcheck/internal/spring/environment"
)

// example is an application whose one handler calls Orders.place, and what must be found in it.
type example struct {
	name       string
	code       string // Java, unless it starts with "//kotlin"
	properties string
	with       func(*model.Service)
	want       string
}

const shared = `
@RestController class Api { @Autowired Orders orders; @PostMapping("/") void post() { orders.place(); } }
@Service class Audit { @Transactional(propagation = Propagation.REQUIRES_NEW) public void record() {} }
interface Rows extends JpaRepository<Row, Long> {}
enum K { A, B, C }
`

func virtualThreads(s *model.Service) { s.Server.VirtualThreads.V = true }
func openInView(s *model.Service)     { s.OpenInView.V = true }

func withLibrary(artifact string) func(*model.Service) {
	return func(s *model.Service) {
		s.Module.Dependencies = append(s.Module.Dependencies, model.Dependency{Artifact: artifact})
	}
}

func (e example) bind(t *testing.T) *model.Service {
	t.Helper()
	file := "Code.java"
	if strings.HasPrefix(e.code, "//kotlin") {
		file = "Code.kt"
	}
	archive := "-- config/application.properties --\n" + e.properties + "\n"
	if e.code != "" {
		archive += "-- src/Shared.java --" + shared + "-- src/" + file + " --\n" + e.code
	}
	tree := sourcetest.Tree(t, archive)
	module := &model.Module{Dir: ".", Build: model.FileStart("pom.xml"), UsesBoot: true, Sources: []string{"src"},
		Resources: []string{"config"}}
	service := &model.Service{Module: module, Pools: []*model.Pool{{Name: "dataSource"}}}
	if e.with != nil {
		e.with(service)
	}
	Bind(jvm.Read(tree, module), environment.Load(tree, module, environment.Launch{}), service, nil, model.Extent{})
	return service
}

func check(t *testing.T, describe func(*model.Service) []string, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			if got := strings.Join(describe(e.bind(t)), "; "); got != e.want {
				t.Errorf("got  %q\nwant %q", got, e.want)
			}
		})
	}
}

// orders wraps members in the service that the handler calls.
func orders(members string) string {
	return "@Service class Orders { @Autowired Audit audit; @Autowired JdbcTemplate jdbc; @Autowired Rows rows; " +
		"@Autowired ApplicationEventPublisher events; @Autowired Environment env; " + members + " }\n"
}

func size(c model.Count) string {
	switch {
	case !c.Known():
		return "?"
	case !model.Bounded(c):
		return "∞"
	}
	return fmt.Sprint(c.V)
}

func span(d model.Duration) string {
	if !d.Known() {
		return "?"
	}
	return model.FormatDuration(d.V)
}

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

func TestChainShowsWhereEachConnectionIsTaken(t *testing.T) {
	s := example{code: orders("\n@Transactional\npublic void place() {\naudit.record(); }")}.bind(t)
	var got []string
	for _, step := range s.Activity.Nestings[0].Entries[0].Chain {
		got = append(got, strings.TrimSpace(fmt.Sprint(step.At, " ", step.Label, " ", step.Note)))
	}
	want := `src/Shared.java:1 Api.post
src/Code.java:4 Orders.place takes connection 1 (transaction)
src/Shared.java:2 Audit.record takes connection 2 (REQUIRES_NEW)`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestUnreadableSourceIsAGap(t *testing.T) {
	s := example{code: "class Orders { // REQUIRES_NEW\n void place() {"}.bind(t)
	if len(s.Gaps) != 1 || s.Gaps[0].Topic != model.AboutCode || s.Gaps[0].At.File != "src/Code.java" {
		t.Errorf("got %v", s.Gaps)
	}
}

func TestTransactionTimeouts(t *testing.T) {
	check(t, func(s *model.Service) (got []string) {
		for _, tx := range s.Activity.Transactions {
			got = append(got, span(tx.Timeout)+when(tx.ByRequest != nil, " by request"))
		}
		return got
	}, []example{
		{
			name: "constant",
			code: orders(`static final int T = 2 * 45; @Transactional(timeout = T) public void place() {}`),
			want: "90 s by request",
		},
		{
			name: "placeholder", code: orders(`@Transactional(timeoutString = "${t:5}") public void place() {}`),
			properties: "t=7", want: "7 s by request",
		},
		{name: "default", code: orders(`@Transactional(timeout = -1) public void place() {}`)},
		{
			name: "joined", code: orders(`@Autowired Inner i; @Transactional public void place() { i.f(); }`) +
				`@Service class Inner { @Transactional(timeout = 9) public void f() {} }`,
		},
		{
			name: "job", code: "@EnableScheduling " +
				orders(`@Scheduled(cron = "x") @Transactional(timeout = 9) public void job() {}`), want: "9 s",
		},
	})
}

func TestUnusedPools(t *testing.T) {
	const selects = `DynamicDataSourceContextHolder.push("batch"); rows.count();`
	const pools = `@Configuration class Pools {
		@Bean @Primary DataSource dataSource() { return new HikariDataSource(); } @Bean DataSource batch() { ` +
		`return new HikariDataSource(); }
		@Bean JdbcTemplate batchJdbc(@Qualifier("batch") DataSource source) { return new JdbcTemplate(source); } ` +
		`@Bean @Primary JdbcTemplate jdbc(DataSource source) { return new JdbcTemplate(source); } }`
	check(t, func(s *model.Service) (got []string) {
		for _, pool := range s.Activity.UnusedPools {
			got = append(got, pool.Name)
		}
		return got
	}, []example{
		{
			name: "not reached", code: orders(`void place() { jdbc.update(""); }`) + pools, with: batchPool,
			want: "batch",
		},
		{
			name: "reached",
			code: orders(`@Qualifier("batchJdbc") JdbcTemplate other; void place() { other.update(""); }`) + pools,
			with: batchPool,
		},
		{name: "no source", with: batchPool},
		{
			name: "never selected",
			code: orders(`void place() { rows.count(); } @KafkaListener void on() { ` + selects + ` }`), with: dynamic,
			want: "batch",
		},
		{name: "selected", code: orders(`void place() { ` + selects + ` }`), with: dynamic},
		{name: "selected by @DS", code: orders(`@DS("batch") public void place() {}`), with: dynamic},
		{
			name: "selected by an expression", code: orders(`@DS("#header.tenant") public void place() {}`),
			with: dynamic,
		},
	})
}

func batchPool(s *model.Service) { s.Pools = append(s.Pools, &model.Pool{Name: "batch"}) }

func dynamic(s *model.Service) {
	batchPool(s)
	withLibrary("dynamic-datasource-spring-boot-starter")(s)
}

func TestAListenerUsesThePoolThatItSelects(t *testing.T) {
	listens := func(first string) string { return orders(`@KafkaListener void on() { ` + first + ` rows.count(); }`) }
	const push = `DynamicDataSourceContextHolder.push("batch");`
	check(t, func(s *model.Service) []string { return []string{s.Activity.Workers[0].Pools[0].Name} }, []example{
		{name: "pushed", code: listens(push), with: dynamic, want: "batch"},
		{
			name: "cleared again", code: listens(push + `DynamicDataSourceContextHolder.clear();`), with: dynamic,
			want: "dataSource",
		},
	})
}

func TestChainTellsOfAnAsyncThatIsSkipped(t *testing.T) {
	calls := func(annotation string) string {
		return "@EnableAsync " + orders(`Mail m; @Transactional public void place() { m.alert(); }`) +
			`@Service class Mail { public void alert() { send(); } ` + annotation +
			` public void send() { Thread.sleep(1); } }`
	}
	check(t, func(s *model.Service) []string { return []string{s.Activity.RemoteCalls[0].Chain[2].Note} }, []example{
		{name: "@Async", code: calls("@Async"), want: "skips the @Async of send by calling it directly"},
		{name: "none", code: calls("")},
	})
}
