package jvm

// Subject is a set of things that a source file may be about, as told by the words that it holds.
type Subject uint32

// The subjects. Comments count too, so a subject is only a reason to look.
const (
	AboutBeans           Subject = 1 << iota // @Bean methods
	AboutDataSources                         // anything named …DataSource…, HikariConfig
	AboutServer                              // customizers of the web server
	AboutDefaults                            // properties that the code sets
	AboutTaskProperties                      // executors that the code builds from Boot's task properties
	AboutDefaultTimeouts                     // setters of transaction and query timeouts

	AboutSwitches
	AboutHandlers
	AboutFilters
	AboutTransactions
	AboutPropagation
	AboutTimeouts
	AboutEvents
	AboutTableIDs
	AboutGeneratedIDs
	AboutConnections
	AboutJDBC
	AboutBatchSteps
	AboutRemoteCalls
	AboutStreams
	AboutExecutors
	AboutAsync
	AboutWorkers
	AboutCaps
	AboutRetries
	AboutAspects
	AboutCallbacks // of JPA entities
)

// StartingSubjects are those that a finding may start from.
const StartingSubjects = AboutPropagation | AboutExecutors | AboutAsync | AboutRetries | AboutRemoteCalls | AboutConnections

// subjectWords are the words that show each subject. One that is no annotation has at least
// gramSize+stride-1 letters.
var subjectWords = []struct {
	subject Subject
	words   []string
}{
	{AboutBeans, []string{"@Bean", "annotation.Bean"}},
	{AboutDataSources, []string{"DataSource", "HikariConfig"}},
	{AboutServer, []string{"ProtocolHandler", "WebServerFactory", "ConnectorCustomizer"}},
	{AboutDefaults, []string{"@PropertySource", "spring.config.name", "DefaultProperties", "defaultProperties", ".properties(", "System.setProperty"}},
	{AboutTaskProperties, []string{"TaskExecutorBuilder", "TaskSchedulerBuilder", "TaskExecutionProperties", "TaskSchedulingProperties"}},
	{AboutDefaultTimeouts, []string{"DefaultTimeout", "defaultTimeout", "QueryTimeout", "queryTimeout"}},

	{AboutSwitches, []string{"@Enable"}},
	{AboutHandlers, []string{"@RestController", "@Controller", "ApiDelegate", "@Path(", "HttpServlet ", "@GetMapping", "@PostMapping", "RouterFunction", "function.router", "@Endpoint", "@Route", "@WebService"}},
	{AboutFilters, []string{"doFilter", "preHandle", "postHandle", "afterCompletion"}},
	{AboutTransactions, []string{"@Transactional", "TransactionTemplate", "TransactionOperations", "TransactionManager"}},
	{AboutPropagation, []string{"REQUIRES_NEW", "NOT_SUPPORTED"}},
	{AboutTimeouts, []string{"timeout", "setTimeout"}},
	{AboutEvents, []string{"EventListener", "ApplicationListener", "ModuleListener"}},
	{AboutTableIDs, []string{"Type.TABLE", "@TableGenerator", "= TABLE"}},
	{AboutGeneratedIDs, []string{"@GeneratedValue"}},
	{AboutConnections, []string{"getConnection"}},
	{AboutJDBC, []string{"JdbcTemplate", "JdbcOperations", "JdbcClient"}},
	{AboutBatchSteps, []string{"StepBuilder"}},
	{AboutRemoteCalls, remoteWords},
	{AboutStreams, []string{"SseEmitter", "BodyEmitter", "StreamingResponseBody", "ServerSentEvent"}},
	{AboutExecutors, []string{"Executor", "TaskScheduler", "AsyncConfigurer"}},
	{AboutAsync, []string{"@Async", "ModuleListener"}},
	{AboutWorkers, []string{"@Scheduled", "@KafkaListener", "@RabbitListener", "@JmsListener", "@SqsListener", "@RocketMQMessageListener", "JobExecutionContext", "ListenerContainerFactory"}},
	{AboutCaps, []string{"Bulkhead", "Semaphore", "@ConcurrencyLimit"}},
	{AboutRetries, []string{"@Retry", "RetryTemplate", "Retryer"}},
	{AboutCallbacks, []string{"@PostPersist", "@PostRemove"}},
	{AboutAspects, []string{"@Aspect"}},
}

var remoteWords = []string{
	"RestTemplate", "RestOperations", "RestClient", "WebClient", "HttpClient", "FeignClient", "RequestLine", "service.annotation",
	"URLConnection", "MailSender", "Transport.send", "amazonaws", "awssdk.", "MinioClient", "KafkaTemplate", "RabbitTemplate",
	"SendGrid", "storage.blob", "cloud.storage", "aliyun.oss", "oauth2.sdk", "service.notify", "FirebaseMessaging", ".sleep(", ".block(",
	"langchain4j.model", "springframework.ai.", "google.api.services", "IamportClient",
}
