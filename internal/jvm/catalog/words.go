package catalog

import (
	"slices"
	"strings"
)

// ShortestWord is the length below which a word is too common to tell anything.
const ShortestWord = 7

// StartingWords returns the words without which a module's code can give no finding.
func StartingWords() []string {
	words := []string{
		RequiresNew,
		NotSupported,
		Supports,
		"Propagation." + Forbidden,
		"TxType." + Forbidden,
		"= " + Forbidden,
		PropagationPrefix + Forbidden,
		"timeout =",
		"timeout=",
		"timeoutString",
		"Thread(",
		"sleep(",
		"new URL(",
		".toURL(",
		"parallelStream",
		"TransactionInterceptor",
		"Type.TABLE",
		"= TABLE",
		"getConnection",
		"_advisory",
		"GET_LOCK",
		"get_lock",
		"<select",
	}
	words = slices.Concat(words, RemoteSuffixes[:2], PoolMakingWords)
	for _, library := range Libraries() {
		for i := range library.Types {
			if row := &library.Types[i]; row.starts() {
				words = append(words, row.words()...)
			}
		}
	}
	for _, a := range []*Annotation{Async, ModuleListener, SpringRetryable, ResilienceRetry, TableGenerator,
		MyBatisMapper, RemoteReference, RemoteInterface, AIService} {
		words = append(words, marked(a)...)
	}
	return append(words, WorkerWords()...)
}

// WorkerWords returns the words that show an entry point for threads other than the server's.
func WorkerWords() []string {
	return entryWords(func(e EntryPoint) bool { return e.Threads != nil && e.Threads != StartUp && e.Artifact == "" })
}

// HandlerWords returns the words that show a handler of requests.
func HandlerWords() []string {
	words := entryWords(func(e EntryPoint) bool { return e.Threads == nil && !e.Around || e.Threads == grpcThreads })
	return slices.Concat(
		words,
		marked(Controller),
		GeneratedDelegates,
		[]string{"function.router", "@Endpoint", "@WebService", "extends HttpServlet"},
	)
}

func entryWords(wanted func(EntryPoint) bool) []string {
	var words []string
	for _, entry := range EntryPoints {
		switch {
		case !wanted(entry):
		case entry.OnClass != nil:
			words = append(words, marked(entry.OnClass)...)
		case entry.Annotation != nil:
			words = append(words, marked(entry.Annotation)...)
		default:
			words = append(words, Find(entry.Extends+entry.BeanOf).words()...)
		}
	}
	return words
}

// marked returns the ways in which an annotation shows: after an @, and after its package.
func marked(a *Annotation) []string {
	var words []string
	for _, name := range a.names {
		words = append(words, "@"+ShortName(name), name)
	}
	return words
}

// starts reports whether a finding may start from a use of the type.
func (t *Type) starts() bool {
	if t.Roles&(Client|Mapper|ViewFilter|ViewInterceptor|StreamedResponse|LongPoll|BareJDBC|Distributed|Throttle) != 0 {
		return true
	}
	return t.Names != KotlinPackage && slices.ContainsFunc(t.Methods, func(m Method) bool {
		waits := m.Does >= Remote && m.Does <= Retry && m.Does != Await
		return waits || m.Opens != NoResource || m.Does == Connect || slices.Contains(m.Sets, RunsOn)
	})
}

// everywhere are names that are also a part of what every Spring application writes, such as @RequestMapping.
var everywhere = []string{"Application", "Request", "Generation"}

// words returns the names of a type as a file writes them. For one that tells too little, its package stands in.
func (t *Type) words() []string {
	if t.Word != "" {
		return strings.Fields(t.Word)
	}
	var words []string
	for name := range strings.FieldsSeq(t.Names) {
		if strings.Contains(name, "*") {
			words = append(
				words,
				slices.MaxFunc(strings.Split(name, "*"), func(a, b string) int { return len(a) - len(b) }),
			)
			continue
		}
		word, _, _ := strings.Cut(ShortName(name), ".")
		if len(word) < ShortestWord || slices.Contains(everywhere, word) {
			word = strings.TrimSuffix(name, ShortName(name))
		}
		words = append(words, word)
	}
	return words
}

// The words that show each kind of setting that code can make.
var (
	BeanWords       = marked(BeanMethod)
	DataSourceWords = []string{"DataSource", "HikariConfig"}
	PoolMakingWords = []string{"DataSource(", "DataSourceBuilder"}
	ServerWords     = []string{"ProtocolHandler", "WebServerFactory", "ConnectorCustomizer"}
	LaunchWords     = []string{
		"@PropertySource",
		"spring.config.name",
		"DefaultProperties",
		"defaultProperties",
		".properties(",
		"System.setProperty",
		`"--spring.`,
		`"--server.`,
	}
	TaskPropertyWords = []string{
		"TaskExecutorBuilder",
		"TaskSchedulerBuilder",
		"TaskExecutionProperties",
		"TaskSchedulingProperties",
	}
	DefaultTimeoutWords = []string{"DefaultTimeout", "defaultTimeout", "QueryTimeout", "queryTimeout"}
	GeneratedIDWords    = marked(GeneratedValue)
	TransactionWords    = append(
		marked(Transactional),
		"TransactionTemplate",
		"TransactionOperations",
		"TransactionManager",
	)
)

// The artifacts, or parts of their names, that change what code means.
var (
	// AspectJArtifacts bring AspectJ, without which Resilience4j's annotations are ignored.
	AspectJArtifacts = []string{
		"spring-boot-starter-aop", "spring-boot-starter-aspectj", "aspectjweaver", "spring-aspects",
		"spring-boot-starter-data-jpa", "spring-boot-starter-integration", "spring-cloud-starter-sleuth",
	}
	MyBatisArtifacts    = []string{"mybatis"}
	DataJPAArtifacts    = []string{"data-jpa"}
	DataJDBCArtifacts   = []string{"data-jdbc"}
	SpringDataArtifacts = []string{"-data-"}
	DynamicArtifacts    = []string{"dynamic-datasource"}
	// ModulithArtifacts switch @Async on.
	ModulithArtifacts = []string{"modulith-events", "modulith-starter-j"}
	// ServingArtifacts answer requests with no handler in the code.
	ServingArtifacts = []string{"data-rest", "graphql"}
)

// FunctionSuffixes end the names of the functional interfaces of libraries that have no row.
var FunctionSuffixes = []string{"Function", "Consumer", "Supplier", "Runnable", "Callable", "Predicate"}
