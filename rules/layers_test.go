package rules_test

import (
	"slices"
	"strings"
	"testing"

	"poolcheck/internal/source/sourcetest"
)

const (
	resources = "src/main/resources/"
	shortWait = hikari + "connection-timeout=3000"
)

var pod = file("k8s/app.yaml", "apiVersion: apps/v1", "kind: Deployment", "metadata: {name: orders}",
	"spec: {template: {metadata: {labels: {app: orders}}, spec: {containers: [{name: orders, image: shop/orders}]}}}",
	"---",
	"{apiVersion: v1, kind: Service, metadata: {name: orders}, spec: {selector: {app: orders}, ports: [{port: 8080}]}}")

func withFeign(settings ...string) string {
	const starter = "dependencies {\nimplementation 'org.springframework.cloud:spring-cloud-starter-openfeign'"
	return strings.Replace(starters("web", "jdbc"), "dependencies {", starter, 1) + appIn(resources, settings...)
}

func TestWhatOneFileHandsToAnother(t *testing.T) {
	const requiresNew = "@Transactional(propagation = Propagation.REQUIRES_NEW) "
	audited := func(header, other string) string {
		return coded(`@RestController class Orders { @Autowired Audit audit; `+
			`@PostMapping @Transactional public void place() { audit.record(); } }`) +
			file("src/main/java/Audit.java",
				"@Service "+header+` { @Autowired JdbcTemplate jdbc; public void record() { jdbc.update("y"); } }`) +
			file("src/main/java/Apart.java", other)
	}
	check(t, map[string]repository{
		"composed": alarms(audited("@Apart class Audit", requiresNew+"@interface Apart {}"), "error[pool-deadlock]"),
		"of a superclass": alarms(audited("class Audit extends Apart", requiresNew+"abstract class Apart {}"),
			"error[pool-deadlock]"),
		"of an interface": alarms(audited("class Audit implements Apart",
			"interface Apart { "+requiresNew+"void record(); }"), "error[pool-deadlock]"),
		"a template from a bean": alarms(
			coded(`@RestController class Orders { @Autowired JdbcTemplate jdbc; @Autowired TransactionTemplate apart;
@PostMapping @Transactional public void place() { apart.execute(s -> jdbc.update("y")); } }`)+
				file("src/main/java/Beans.java", `@Configuration class Beans {
@Bean TransactionTemplate apart() { var t = new TransactionTemplate(); `+
					`t.setPropagationBehavior(PROPAGATION_REQUIRES_NEW); return t; } }`), "error[pool-deadlock]"),
		"an inherited client": alarms(coded(`@RestController class Orders extends Caller { `+
			`@PostMapping @Transactional public void place() { http.delete("u"); } }`)+
			file("src/main/java/Caller.java", "abstract class Caller { @Autowired RestTemplate http; }"),
			"warning[remote-call-in-transaction]"),
		"of a stranger": silent(audited("class Audit", requiresNew+"abstract class Apart {}")),
	})
}

func TestRetriesAcrossLayers(t *testing.T) {
	paying := func(timeout string) string {
		return withFeign(shortWait, "spring.cloud.openfeign.client.config.pay.read-timeout="+timeout) +
			file("src/main/java/Pay.java", `@FeignClient("pay") interface Pay { @PostMapping void pay(); }`) +
			file("src/main/java/Orders.java", `@EnableRetry @RestController class Orders { @Autowired Pay pay; `+
				`@PostMapping @Retryable public void place() { pay.pay(); } }`)
	}
	istio := func(rule string) string {
		return pod +
			file("k8s/mesh.yaml", "{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: v},",
				"spec: {gateways: [edge], http: [{route: [{destination: {host: orders}}], "+rule+"}]}}")
	}
	check(t, map[string]repository{
		"with no transaction anywhere": alarms(paying("10000")+nginx("20s"),
			"warning[retry-amplification] src/main/java/Orders.java:1 3 attempts can take 32 s"),
		"attempts that fit": silent(paying("5000") + nginx("20s")),
		"Istio repeats errors": alarms(paying("5000")+istio("timeout: 20s, retries: {attempts: 2, retryOn: 5xx}"),
			"warning[retry-amplification] k8s/mesh.yaml:2 retries at 2 layers"),
		"Istio with nothing but default": silent(paying("5000") + istio("name: all")),
	})
}

func TestClientTimeoutWithNoSettingsInView(t *testing.T) {
	code := starters("web", "jdbc") + file("src/main/java/Orders.java", `@SpringBootApplication @RestController
class Orders {
    final RestClient rates, stock;
    Orders(RestClient.Builder builder) { rates = builder.build(); stock = builder.build(); }
    @GetMapping("/rates") String rates() { return rates.get().uri("https://rates").retrieve().body(String.class); }
    @GetMapping("/stock") String stock() { return stock.get().uri("https://stock").retrieve().body(String.class); }
}`)
	check(t, map[string]repository{
		"in view":   alarms(code+appIn(resources), "warning[missing-timeout]"),
		"elsewhere": silent(code),
	})
	var listed []string
	for _, open := range run(t, sourcetest.Files(code)).Unchecked {
		if open.Rule == "missing-timeout" {
			listed = append(listed, open.Reason)
		}
	}
	want := []string{"the read timeout of a RestClient call is unknown: its settings are not in the repository"}
	if !slices.Equal(listed, want) {
		t.Errorf("listed %q, want %q", listed, want)
	}
}

func TestMistakenUnits(t *testing.T) {
	const feign = "spring.cloud.openfeign.client.config.default.read-timeout="
	ingress := func(timeout string) string {
		return app() + pod + file("k8s/ingress.yaml", "{apiVersion: networking.k8s.io/v1, kind: Ingress,",
			"metadata: {name: i, annotations: {nginx.ingress.kubernetes.io/proxy-read-timeout: '"+timeout+"'}},",
			"spec: {ingressClassName: nginx, defaultBackend: {service: {name: orders, port: {number: 8080}}}}}")
	}
	check(t, map[string]repository{
		"milliseconds for nginx": alarms(app()+nginx("60000"),
			"warning[invalid-setting] nginx.conf:2 nginx reads proxy_read_timeout 60000 as seconds"),
		"whole hours":                    silent(app() + nginx("36000")),
		"just a large number":            silent(app() + nginx("10000")),
		"milliseconds for ingress-nginx": alarms(ingress("300000"), "warning[invalid-setting] k8s/ingress.yaml:2"),
		"a day for ingress-nginx":        silent(ingress("86400")),
		"a unit for Feign":               alarms(withFeign(feign+"5s"), "error[invalid-setting]"),
		"seconds for Feign":              alarms(withFeign(feign+"5"), "warning[invalid-setting]"),
		"milliseconds for Feign":         silent(withFeign(feign + "5000")),
	})
}

func TestOptionsThatNoCommandPassesOn(t *testing.T) {
	started := func(entrypoint string) string {
		return starters("web", "jdbc") + appIn(resources) +
			file("Dockerfile", "FROM eclipse-temurin:21", "ENTRYPOINT "+entrypoint) +
			file("compose.yaml", "services:", "  orders: {build: ., environment: {JAVA_OPTS: -Xmx1g -D"+shortWait+"}}")
	}
	check(t, map[string]repository{
		"with no shell": alarms(started(`["java", "-jar", "app.jar"]`), "warning[ineffective-setting] compose.yaml:2"),
		"expanded":      silent(started(`java $JAVA_OPTS -jar app.jar`)),
		"by a stranger": silent(started(`["/opt/run-java.sh"]`)),
	})
}

func TestAProductionProfileUnderAnotherName(t *testing.T) {
	running := func(profile string) string {
		return app() + file("application-prod.properties", shortWait) +
			file("compose.yaml", "services:", "  orders: {image: shop/orders, environment: {SPRING_PROFILES_ACTIVE: "+
				profile+"}}")
	}
	check(t, map[string]repository{
		"production for prod": alarms(running("production"), "warning[ineffective-setting] compose.yaml:2"),
		"no production":       silent(running("docker")),
	})
}

func TestTheConnectorThatTheProxyUsesCounts(t *testing.T) {
	through := func(target string) string {
		return file("conf/server.xml", `<Server><Service><Connector port="8080" maxThreads="5"/><Connector `+
			`port="8009" protocol="AJP/1.3" maxThreads="400"/></Service></Server>`) +
			file("conf/context.xml",
				`<Context><Resource name="jdbc/shop" type="javax.sql.DataSource" maxWaitMillis="3000"/></Context>`) +
			file("httpd.conf", "ProxyPass / "+target) +
			file("poolcheck.toml", "services.application.connections-per-thread = 2")
	}
	check(t, map[string]repository{
		"AJP":  alarms(through("ajp://localhost:8009/"), "error[pool-deadlock] conf/context.xml:1 8 requests"),
		"HTTP": silent(through("http://localhost:8080/")),
	})
}

func TestSavedALBAttributesGoWithADeployedService(t *testing.T) {
	attributes := file("alb.json", `{"Attributes": [{"Key": "idle_timeout.timeout_seconds", "Value": "20"}]}`)
	check(t, map[string]repository{"in Compose": alarms(app()+attributes+
		file("compose.yaml", "services: {orders: {image: shop/orders}}"), "error[timeout-order]")})
}

func TestRemediesLoadTogetherAndSettleTheirChecks(t *testing.T) {
	for name, files := range map[string]string{
		"copies that differ": app() + file("compose.yaml", "services:", "  a: {image: orders}",
			"  b: {image: orders, environment: {SERVER_TOMCAT_THREADS_MAX: 50}}"),
		"somebody else's image": file("compose.yaml", "services:",
			"  hub: {image: other/hub, environment: {SPRING_DATASOURCE_URL: 'jdbc:postgresql://db/hub'}}"),
		"a named and a hidden server": appIn("orders/") +
			file("billing/application.properties", "spring.datasource.url=${URL}"),
		"a server behind a pooler": app("spring.datasource.url=jdbc:postgresql://pgbouncer:6432/shop") +
			file("pgbouncer.ini", "[databases]", "shop = host=far", "[pgbouncer]"),
	} {
		t.Run(name, func(t *testing.T) {
			var remedies []string
			for _, u := range run(t, sourcetest.Files(files)).Unchecked {
				if u.Remedy != "" && !slices.Contains(remedies, u.Remedy) {
					remedies = append(remedies, u.Remedy)
				}
			}
			if len(remedies) < 3 {
				t.Fatalf("only %q", remedies)
			}
			for _, u := range run(t, sourcetest.Files(files+file("poolcheck.toml", remedies...))).Unchecked {
				if slices.Contains(remedies, u.Remedy) {
					t.Errorf("%s leaves %q", u.Remedy, u.Reason)
				}
			}
		})
	}
}

func TestWhatIsNotReadIsSettledByDeclaringIt(t *testing.T) {
	unread := app() + file("a.vcl", "backend orders {}") + file("main.tf", `resource "google_alloydb_instance" "db" {}`)
	const limit, instances, deadline = "databases.db.max-connections = 100\n", "services.orders.instances = 2\n",
		`services.orders.proxy-timeout = "60s"`
	for toml, want := range map[string]int{"": 2, limit: 2, limit + instances: 1, deadline: 1,
		limit + instances + deadline: 0} {
		got := 0
		for _, u := range run(t, sourcetest.Files(unread+file("poolcheck.toml", toml))).Unchecked {
			if strings.HasSuffix(u.Reason, "not read") {
				got++
			}
		}
		if got != want {
			t.Errorf("%q leaves %d, want %d", toml, got, want)
		}
	}
}

func TestMissingTimeoutCitesEveryCallOfItsClient(t *testing.T) {
	code := starters("web", "jdbc") + appIn(resources) + file("src/main/java/Orders.java", `@RestController
class Orders {
    final RestTemplate rest = new RestTemplate();
    @GetMapping("/rates") String rates() { return rest.getForObject("https://rates", String.class); }
    @GetMapping("/stock") String stock() { return rest.getForObject("https://stock", String.class); }
}`)
	var cited []int
	for _, f := range run(t, sourcetest.Files(code)).Findings {
		for _, at := range f.Related {
			if f.Rule == "missing-timeout" && at.File == "src/main/java/Orders.java" {
				cited = append(cited, at.Line)
			}
		}
	}
	if !slices.Contains(cited, 4) || !slices.Contains(cited, 5) {
		t.Errorf("cited the lines %v, want 4 and 5 among them", cited)
	}
}
