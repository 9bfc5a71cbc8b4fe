import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.http11.Http11NioProtocol;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.springframework.boot.ApplicationContextFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.json.JsonParserFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.context.support.GenericWebApplicationContext;

/**
 * Starts Spring Boot once for each line of a file of configurations, and prints a line of the values
 * that its pool, server and transaction manager end up with. It opens no port and no connection.
 * Its folder holds "classpath", which is on the classpath, and "app", the working directory.
 */
public class Oracle {
    /** The auto-configurations that build what is read, in the order in which Boot applies them. */
    private static final List<String> AUTO_CONFIGURATIONS = List.of(
            "ServletWebServerFactoryAutoConfiguration", "EmbeddedWebServerFactoryCustomizerAutoConfiguration",
            "TomcatServletWebServerAutoConfiguration", "DataSourceAutoConfiguration", "JdbcTemplateAutoConfiguration",
            "TransactionManagerCustomizationAutoConfiguration", "DataSourceTransactionManagerAutoConfiguration");

    record Configuration(Map<String, String> files, Map<String, String> variables, Map<String, String> system, List<String> arguments) {
        @SuppressWarnings("unchecked")
        static Configuration parse(String line) {
            Map<String, Object> json = JsonParserFactory.getJsonParser().parseMap(line);
            return new Configuration((Map<String, String>) json.get("Files"), (Map<String, String>) json.get("Variables"),
                    (Map<String, String>) json.get("System"), (List<String>) json.get("Arguments"));
        }
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        Class<?>[] sources = autoConfigurations();
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            Configuration configuration = Configuration.parse(line);
            write(configuration.files());
            setVariables(configuration.variables());
            configuration.system().forEach(System::setProperty);
            System.out.println(start(sources, configuration.arguments()));
            configuration.system().keySet().forEach(System::clearProperty);
        }
    }

    private static Class<?>[] autoConfigurations() {
        List<String> candidates = ImportCandidates.load(AutoConfiguration.class, null).getCandidates();
        return AUTO_CONFIGURATIONS.stream()
                .flatMap(wanted -> candidates.stream().filter(name -> name.endsWith("." + wanted)))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .toArray(Class<?>[]::new);
    }

    private static void write(Map<String, String> files) throws IOException {
        for (String folder : List.of("../classpath", "../app")) {
            try (var children = Files.list(Path.of(folder))) {
                for (Path child : children.toList()) {
                    FileSystemUtils.deleteRecursively(child);
                }
            }
        }
        for (var file : files.entrySet()) {
            Path path = Path.of("..", file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
    }

    /** Java cannot set a variable, so this replaces the map behind System.getenv. */
    private static void setVariables(Map<String, String> variables) throws ReflectiveOperationException {
        Class<?> view = System.getenv().getClass();
        for (String name : List.of("m", "keySet", "entrySet", "values")) {
            var field = view.getDeclaredField(name);
            field.setAccessible(true);
            field.set(System.getenv(), name.equals("m") ? new HashMap<>(variables) : null);
        }
    }

    private static String start(Class<?>[] sources, List<String> arguments) {
        SpringApplication application = new SpringApplication(sources);
        application.setBannerMode(Banner.Mode.OFF);
        application.setLogStartupInfo(false);
        application.setDefaultProperties(Map.of("spring.datasource.driver-class-name", NoDatabase.class.getName()));
        application.setRegisterShutdownHook(false);
        application.setApplicationContextFactory(ApplicationContextFactory.of(GenericWebApplicationContext::new));
        try (var context = application.run(arguments.toArray(String[]::new))) {
            return String.join(" ", read(context));
        } catch (Exception e) {
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
            return "fails " + cause.getClass().getSimpleName() + ": " + String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        }
    }

    private static List<String> read(ApplicationContext context) throws Exception {
        HikariDataSource pool = context.getBean(HikariDataSource.class);
        if (!pool.isRunning()) { // a key below "connection" makes the binder start it
            pool.validate(); // what the pool does first when it starts
        }
        Properties driver = Driver.parseURL(pool.getJdbcUrl(), strings(pool.getDataSourceProperties()));
        Http11NioProtocol server = server(context);
        return List.of(
                "profiles=" + String.join(",", context.getEnvironment().getActiveProfiles()),
                "size=" + pool.getMaximumPoolSize(),
                "idle=" + pool.getMinimumIdle(),
                "wait=" + pool.getConnectionTimeout(),
                "life=" + pool.getMaxLifetime(),
                "retire=" + pool.getIdleTimeout(),
                "ping=" + pool.getKeepaliveTime(),
                "socket=" + PGProperty.SOCKET_TIMEOUT.getInt(driver),
                "threads=" + (server.getExecutor() == null ? server.getMaxThreads() : "virtual"),
                "sockets=" + server.getMaxConnections(),
                "backlog=" + server.getAcceptCount(),
                "silence=" + server.getConnectionTimeout(),
                "keep=" + server.getKeepAliveTimeout(),
                "tx=" + context.getBean(AbstractPlatformTransactionManager.class).getDefaultTimeout(),
                "query=" + context.getBean(JdbcTemplate.class).getQueryTimeout());
    }

    /** HikariCP passes every driver property on as a string. */
    private static Properties strings(Properties properties) {
        Properties strings = new Properties();
        properties.forEach((name, value) -> strings.setProperty(name.toString(), value.toString()));
        return strings;
    }

    /** Has Boot's Tomcat factory set up a connector. Its class has another name in each release line. */
    private static Http11NioProtocol server(ApplicationContext context) {
        Object factory = context.getBean("tomcatServletWebServerFactory");
        Connector connector = new Connector();
        var customize = ReflectionUtils.findMethod(factory.getClass(), "customizeConnector", Connector.class);
        ReflectionUtils.makeAccessible(customize);
        ReflectionUtils.invokeMethod(customize, factory, connector);
        return (Http11NioProtocol) connector.getProtocolHandler();
    }
}
