package jvm

import (
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// remoteMethod tells the calls that wait for another system.
type remoteMethod struct {
	what    string
	types   []string // by the ends of their names
	library string   // a word in their package, where the name alone is too common
	methods []string // by the starts of their names
	fluent  bool     // the method ends a chain of calls
	after   string   // a call that must come earlier in that chain
}

var storageVerbs = []string{"putObject", "getObject", "deleteObject", "copyObject", "listObjects", "headObject", "removeObject", "statObject", "upload", "doesObjectExist"}

var remoteMethods = []remoteMethod{
	{what: "RestTemplate call", types: []string{"RestTemplate", "RestOperations"}, methods: []string{"getFor", "postFor", "patchFor", "headFor", "exchange", "execute", "put", "delete"}},
	{what: "RestClient call", types: []string{"RestClient"}, methods: []string{"retrieve", "exchange"}, fluent: true},
	{what: "blocking WebClient call", types: []string{"WebClient"}, methods: []string{"block"}, fluent: true},
	{what: "HTTP call", types: []string{"HttpClient"}, library: "java.net.http", methods: []string{"send"}, fluent: true},
	{what: "HTTP call", types: []string{"HttpClient", "HttpClients", "HttpClientBuilder"}, methods: []string{"execute"}, fluent: true},
	{what: "HTTP call", types: []string{"HttpURLConnection", "HttpsURLConnection"}, methods: []string{"getResponseCode", "getInputStream"}},
	{what: "mail delivery", types: []string{"MailSender", "JavaMailSenderImpl"}, methods: []string{"send"}},
	{what: "mail delivery", types: []string{"Transport"}, library: "mail", methods: []string{"send"}},
	{what: "object storage call", types: []string{"S3Client", "AmazonS3", "MinioClient"}, methods: storageVerbs},
	{what: "AWS call", types: []string{"Client", "AmazonSQS", "AmazonSNS", "AmazonSimpleEmailService"}, library: "amazon", methods: []string{"send", "publish", "invoke", "put", "delete", "receive", "admin", "query", "scan"}},
	{what: "blocking Kafka send", types: []string{"KafkaTemplate"}, methods: []string{"get", "join"}, fluent: true, after: "send"},
	{what: "RabbitMQ round trip", types: []string{"RabbitTemplate"}, methods: []string{"convertSendAndReceive", "sendAndReceive"}},
	{what: sleep, types: []string{"Thread", "TimeUnit"}, methods: []string{"sleep"}},
}

const sleep = "sleep"

func (m remoteMethod) matches(receiver typed, n *jvmsource.Node) bool {
	return startingWith(m.methods...)(n.Name) && endingIn(m.types...)(receiver.root()) && (m.fluent || !receiver.derived) &&
		!strings.Contains(n.Name+receiver.Name, "Async") &&
		(m.library == "" || receiver.from(m.library)) && (m.after == "" || upstream(n, m.after) != "")
}

func (l *lowering) remoteCall(receiver typed, n *jvmsource.Node) bool {
	if n.On == nil || receiver.Name == "" {
		return false
	}
	i := slices.IndexFunc(remoteMethods, func(m remoteMethod) bool { return m.matches(receiver, n) })
	if i >= 0 {
		holder := l.in.variable(chainStart(n)).Variable
		client, known := l.clients[holder]
		if !known || holder == nil {
			client = l.clientOf(receiver, n)
			l.clients[holder] = client
		}
		client.What = remoteMethods[i].what
		l.emit(n.Text, remote{&client})
	}
	return i >= 0
}

// clientOf finds out where a client's timeout comes from. Any word of timeouts near its making leaves that open.
func (l *lowering) clientOf(receiver typed, n *jvmsource.Node) Client {
	kind := receiver.root()
	if strings.HasSuffix(kind, "MailSender") && len(l.beansOf(func(k string) bool { return strings.Contains(k, "MailSender") })) == 0 {
		return Client{Kind: BootMail}
	}
	if kind != "RestTemplate" && kind != "RestClient" && kind != "HttpClient" {
		return Client{}
	}
	r := l.recipeOf(l.in, chainStart(n), l.current.method, endingIn(kind))
	involved := []*jvmsource.Class{l.in.class}
	for _, step := range r.steps {
		involved = append(involved, step.scope.class)
	}
	if r.last("requestFactory", "setRequestFactory").found() || slices.ContainsFunc(slices.Compact(involved), mentionsTimeout) {
		return Client{}
	}
	if built := r.last("RestTemplate", "newHttpClient"); built.found() && len(built.Args) == 0 {
		return Client{Kind: BareClient, At: built.Text.Pos()}
	}
	if built := r.last("build"); built.found() && len(l.beansOf(endingIn("Builder", "RestTemplateCustomizer", "RestClientCustomizer"))) == 0 {
		if builder := built.scope.variable(chainStart(built.Node)); builder.Variable != nil && builder.Value == nil {
			return Client{Kind: BootClient}
		}
	}
	return Client{}
}

func mentionsTimeout(class *jvmsource.Class) bool {
	return strings.Contains(class.File.Text.String(), "imeout")
}

// isRemoteInterface tells Feign clients and Spring's HTTP interfaces.
func (a *analysis) isRemoteInterface(class *jvmsource.Class) bool {
	isExchange := func(n *jvmsource.Node) bool { return strings.HasSuffix(n.Name, "Exchange") || n.Name == "RequestLine" }
	return class.Kind == jvmsource.Interface && (class.Annotation("FeignClient", "HttpExchange") != nil ||
		slices.ContainsFunc(class.Methods, func(m *jvmsource.Method) bool { return slices.ContainsFunc(m.Annotations, isExchange) }))
}

func (l *lowering) interfaceCall() {
	u := l.current
	feign := scoped{u.self.Annotation("FeignClient"), l.scope(u.self)}
	if !feign.found() {
		l.emit(u.method.Text, remote{&Client{What: "HTTP interface call"}})
		return
	}
	client := &Client{What: "Feign call", Kind: Feign, Name: feign.text("value", "name")}
	if id := feign.text("contextId"); id.Present() {
		client.Name = id
	}
	if len(l.beansOf(endingIn("Options"))) > 0 {
		client.Kind = OtherClient
	}
	if retry := l.feignRetry(feign, client); retry != nil {
		l.emit(u.method.Text, repeat{retry}, l.capture(func() { l.emit(u.method.Text, remote{client}) })...)
	} else {
		l.emit(u.method.Text, remote{client})
	}
}
