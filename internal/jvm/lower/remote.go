package lower

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// remoteMethod tells the calls that wait for another system.
type remoteMethod struct {
	what    string
	types   []string // by the ends of their names
	library string   // a word in their package, where the name alone is too common
	methods []string // by the starts of their names
	fluent  bool     // the method ends a chain of calls
	derived bool     // it is called on what a method of the type returns, as with a generated client
	beside  string   // a word in the file that writes their type, where that may also be local
	after   string   // a call that must come earlier in that chain
}

var storageVerbs = []string{"putObject", "getObject", "deleteObject", "copyObject", "listObjects", "headObject", "removeObject", "statObject", "upload", "doesObjectExist"}

var remoteMethods = []remoteMethod{
	{what: "RestTemplate call", types: []string{"RestTemplate", "RestOperations"}, methods: []string{"getFor", "postFor", "patchFor", "headFor", "exchange", "execute", "put", "delete"}},
	{what: "RestClient call", types: []string{"RestClient"}, methods: []string{"retrieve", "exchange"}, fluent: true},
	{what: "blocking WebClient call", types: []string{"WebClient"}, methods: []string{"block"}, fluent: true},
	{what: "blocking WebClient call", types: []string{"Mono", "Flux"}, beside: "WebClient", methods: []string{"block"}, fluent: true},
	{what: "blocking API call", types: []string{"Api"}, methods: []string{"block"}, fluent: true, derived: true},
	{what: "HTTP call", types: []string{"HttpClient"}, library: "java.net.http", methods: []string{"send"}, fluent: true},
	{what: "HTTP call", types: []string{"HttpClient", "HttpClients", "HttpClientBuilder"}, methods: []string{"execute"}, fluent: true},
	{what: "HTTP call", types: []string{"HttpURLConnection", "HttpsURLConnection"}, methods: []string{"getResponseCode", "getInputStream"}},
	{what: "mail delivery", types: []string{"MailSender", "JavaMailSenderImpl"}, methods: []string{"send"}},
	{what: "mail delivery", types: []string{"Transport"}, library: "mail", methods: []string{"send"}},
	{what: "mail delivery", types: []string{"SendGrid"}, methods: []string{"api"}},
	{what: "GOV.UK Notify call", types: []string{"NotificationClient", "NotificationClientApi"}, library: "service.notify", methods: []string{"send"}},
	{what: "Firebase push", types: []string{"FirebaseMessaging"}, methods: []string{"send"}, fluent: true},
	{what: "object storage call", types: []string{"S3Client", "AmazonS3", "MinioClient"}, methods: storageVerbs},
	{what: "object storage call", types: []string{"BlobClient", "BlobContainerClient", "BlobServiceClient"}, library: "azure", fluent: true,
		methods: []string{"upload", "download", "delete", "exists", "getBlobOutputStream", "openInputStream", "listBlobs", "copyFromUrl"}},
	{what: "object storage call", types: []string{"Storage"}, library: "google.cloud", methods: []string{"create", "delete", "readAllBytes", "copy", "downloadTo"}},
	{what: "object storage call", types: []string{"OSS", "OSSClient"}, library: "aliyun", methods: storageVerbs},
	{what: "HTTP call", types: []string{"Request"}, library: "nimbusds", methods: []string{"send"}, fluent: true},
	{what: "AWS call", types: []string{"Client", "AmazonSQS", "AmazonSNS", "AmazonSimpleEmailService"}, library: "amazon", methods: []string{"send", "publish", "invoke", "put", "delete", "receive", "admin", "query", "scan"}},
	{what: "language model call", types: []string{"ChatModel", "ChatLanguageModel"}, library: "langchain4j", methods: []string{"chat", "generate"}},
	{what: "language model call", types: []string{"ChatModel"}, library: "springframework.ai", methods: []string{"call"}},
	{what: "language model call", types: []string{"ChatClient"}, library: "springframework.ai", methods: []string{"call"}, fluent: true},
	{what: "Google API call", types: []string{"Sheets", "Drive", "Gmail", "Calendar", "YouTube"}, library: "google.api.services", methods: []string{"execute"}, fluent: true},
	{what: "payment call", types: []string{"IamportClient"}, methods: []string{"payment", "cancelPayment"}},
	{what: "blocking Kafka send", types: []string{"KafkaTemplate"}, methods: []string{"get", "join"}, fluent: true, after: "send"},
	{what: "RabbitMQ round trip", types: []string{"RabbitTemplate"}, methods: []string{"convertSendAndReceive", "sendAndReceive"}},
	{what: flow.Sleep, types: []string{"Thread", "TimeUnit"}, methods: []string{"sleep"}},
}

func (m remoteMethod) matches(receiver jvm.Typed, n *jvmsource.Node) bool {
	return model.HasAnyPrefix(n.Name, m.methods...) && (m.fluent || !receiver.Derived) && (!m.derived || receiver.Derived) &&
		!strings.Contains(n.Name+receiver.Name, "Async") && !strings.Contains(receiver.Name, "Streaming") &&
		(m.library == "" || receiver.From(m.library)) && (m.beside == "" || receiver.In != nil && strings.Contains(receiver.In.File.Text.String(), m.beside)) &&
		(m.after == "" || follows(n, m.after))
}

// remoteMethodsOf returns those of a type. Most types have none.
func (g *Graph) remoteMethodsOf(kind string) []remoteMethod {
	return g.store.remote.Get(kind, func() (found []remoteMethod) {
		for _, m := range remoteMethods {
			if model.HasAnySuffix(kind, m.types...) {
				found = append(found, m)
			}
		}
		return found
	})
}

func (l *lowering) remoteCall(receiver jvm.Typed, n *jvmsource.Node) bool {
	if n.On == nil || receiver.Name == "" {
		return false
	}
	methods := l.remoteMethodsOf(receiver.Root())
	i := slices.IndexFunc(methods, func(m remoteMethod) bool { return m.matches(receiver, n) })
	if i >= 0 {
		holder := l.in.Variable(chainStart(n)).Variable
		client, known := l.clients[holder]
		if !known || holder == nil {
			client = l.clientOf(receiver, n)
			l.clients[holder] = client
		}
		client.What = methods[i].what
		l.emit(n.Text, flow.Remote{Client: &client})
	}
	return i >= 0
}

// clientOf finds out where a client's timeout comes from. Any word of timeouts near its making leaves that open.
func (l *lowering) clientOf(receiver jvm.Typed, n *jvmsource.Node) flow.Client {
	kind := receiver.Root()
	if strings.HasSuffix(kind, "MailSender") && len(l.BeansOf(func(k string) bool { return strings.Contains(k, "MailSender") })) == 0 {
		return flow.Client{Kind: flow.BootMail}
	}
	if kind != "RestTemplate" && kind != "RestClient" && kind != "HttpClient" {
		return flow.Client{}
	}
	r := l.RecipeOf(l.in, chainStart(n), l.current.Method, jvm.EndingIn(kind))
	involved := []*jvmsource.Class{l.in.Class}
	for _, step := range r.Steps {
		involved = append(involved, step.Scope.Class)
	}
	if r.Last("requestFactory", "setRequestFactory").Found() || slices.ContainsFunc(slices.Compact(involved), l.mentionsTimeout) {
		return flow.Client{}
	}
	if built := r.Last("RestTemplate", "newHttpClient"); built.Found() && len(built.Args) == 0 {
		return flow.Client{Kind: flow.BareClient, At: built.Text.Pos()}
	}
	if built := r.Last("builder", "create"); built.Found() && built.On != nil && built.On.Name == "RestClient" && l.Libraries.OnlyJDKHTTP && !r.Last("apply").Found() &&
		(len(built.Args) == 0 || built.Scope.TypeOf(built.Args[0]).Name == "String") {
		return flow.Client{Kind: flow.BareClient, At: built.Text.Pos()}
	}
	if built := r.Last("build"); built.Found() && len(l.BeansOf(jvm.EndingIn("Builder", "RestTemplateCustomizer", "RestClientCustomizer"))) == 0 {
		if builder := built.Scope.Variable(chainStart(built.Node)); builder.Variable != nil && builder.Value == nil {
			return flow.Client{Kind: flow.BootClient}
		}
	}
	return flow.Client{}
}

func (g *Graph) mentionsTimeout(class *jvmsource.Class) bool {
	return g.timeouts.Get(class.File, func() bool { return strings.Contains(class.File.Text.String(), "imeout") })
}

func (l *lowering) interfaceCall() {
	u := l.current
	feign := jvm.Scoped{Node: u.Self.Annotation("FeignClient"), Scope: l.Scope(u.Self)}
	if !feign.Found() {
		l.emit(u.Method.Text, flow.Remote{Client: &flow.Client{What: "HTTP interface call"}})
		return
	}
	client := &flow.Client{What: "Feign call", Kind: flow.Feign, Name: feign.Value("value", "name")}
	if id := feign.Value("contextId"); id.Present() {
		client.Name = id
	}
	if len(l.BeansOf(jvm.EndingIn("Options"))) > 0 {
		client.Kind = flow.OtherClient
	}
	if retry := l.feignRetry(feign, client); retry != nil {
		l.emit(u.Method.Text, flow.Repeat{Retry: retry}, l.capture(func() { l.emit(u.Method.Text, flow.Remote{Client: client}) })...)
	} else {
		l.emit(u.Method.Text, flow.Remote{Client: client})
	}
}
