import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.io.InputStreamReader;
import java.net.URL;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.coyote.http11.Http11NioProtocol;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Prints "key type default" for the settings in the jars on the classpath that bear on pools and servers. */
public class Listing {
    private static final Pattern WANTED = Pattern.compile("(server\\.(port|.*connection-timeout|.*request-timeout|(tomcat|jetty|undertow|netty)\\.(?!accesslog|remoteip|resource).*)"
            + "|spring\\.(threads|transaction|task\\.\\w+\\.(pool|simple)|jdbc\\.template|r2dbc\\.pool|jpa\\.open-in-view|mvc\\..*timeout|http\\..*timeout).*)");

    private static final Map<String, String> POOLS = Map.of(
            "spring.datasource.hikari", "com.zaxxer.hikari.HikariDataSource",
            "spring.datasource.tomcat", "org.apache.tomcat.jdbc.pool.DataSource",
            "spring.datasource.dbcp2", "org.apache.commons.dbcp2.BasicDataSource",
            "spring.datasource.druid", "com.alibaba.druid.pool.DruidDataSource");

    private static final Map<String, String> lines = new TreeMap<>();

    public static void main(String[] args) throws Exception {
        for (URL url : Collections.list(ClassLoader.getSystemResources("META-INF/spring-configuration-metadata.json"))) {
            try (var reader = new InputStreamReader(url.openStream())) {
                for (JsonElement property : JsonParser.parseReader(reader).getAsJsonObject().getAsJsonArray("properties")) {
                    addMetadata(property.getAsJsonObject());
                }
            }
        }
        for (var pool : POOLS.entrySet()) {
            addSetters(pool.getKey(), Class.forName(pool.getValue()).getConstructor().newInstance());
        }
        addServerDefaults();
        lines.forEach((key, rest) -> System.out.println(key + " " + rest));
    }

    private static void addMetadata(JsonObject property) {
        String key = property.get("name").getAsString();
        if (!WANTED.matcher(key).matches()) {
            return;
        }
        // The metadata may go on naming a key that no class binds any more.
        if (!property.has("sourceType") && property.has("deprecation")) {
            lines.putIfAbsent(key, "removed -");
            return;
        }
        String type = ClassUtils.getShortName(property.get("type").getAsString().replaceAll("<.*", ""));
        if (type.equals("Duration")) {
            type += "/" + bareUnit(property.get("sourceType").getAsString(), key.substring(key.lastIndexOf('.') + 1));
        }
        JsonElement value = property.get("defaultValue");
        lines.put(key, type + " " + (value != null && value.isJsonPrimitive() ? value.getAsString() : "-"));
    }

    private static String bareUnit(String owner, String name) {
        String camel = Pattern.compile("-(.)").matcher(name).replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
        var field = ReflectionUtils.findField(ClassUtils.resolveClassName(owner, null), camel);
        DurationUnit unit = field == null ? null : field.getAnnotation(DurationUnit.class);
        return (unit == null ? Duration.ofMillis(1) : unit.value().getDuration()).toMillis() + "ms";
    }

    private static void addSetters(String prefix, Object pool) throws Exception {
        if (pool instanceof com.zaxxer.hikari.HikariDataSource hikari) {
            hikari.setDataSource(new org.postgresql.ds.PGSimpleDataSource());
            hikari.validate(); // older releases fill in their defaults here
        }
        for (PropertyDescriptor property : Introspector.getBeanInfo(pool.getClass()).getPropertyDescriptors()) {
            String setter = "set" + property.getName();
            for (var method : pool.getClass().getMethods()) {
                if (method.getName().equalsIgnoreCase(setter) && method.getParameterCount() == 1) {
                    addSetter(prefix, pool, property, method.getParameterTypes()[0]);
                }
            }
        }
    }

    /** Of several setters with one name, Boot takes the one that matches the getter. */
    private static void addSetter(String prefix, Object pool, PropertyDescriptor property, Class<?> type) {
        String key = prefix + "." + property.getName().replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
        var getter = property.getReadMethod();
        boolean matches = getter != null && getter.getReturnType() == type;
        // Asking for the login timeout would start some pools.
        boolean readable = matches && type.isPrimitive() && !property.getName().equals("loginTimeout");
        String unit = type == Duration.class ? "/1ms" : ""; // no pool names another with @DurationUnit
        String line = type.getSimpleName() + unit + " " + (readable ? ReflectionUtils.invokeMethod(getter, pool) : "-");
        lines.merge(key, line, (earlier, later) -> matches ? later : earlier);
    }

    /** Where Boot sets nothing, the server's own default holds. */
    private static void addServerDefaults() {
        Http11NioProtocol tomcat = new Http11NioProtocol();
        lines.put("connector.max-threads", "int " + tomcat.getMaxThreads());
        lines.put("connector.max-connections", "int " + tomcat.getMaxConnections());
        lines.put("connector.accept-count", "int " + tomcat.getAcceptCount());
        lines.put("connector.connection-timeout", "int " + tomcat.getConnectionTimeout());
        lines.computeIfPresent("server.tomcat.connection-timeout", (key, line) -> line.replaceAll("-$", tomcat.getConnectionTimeout() + "ms"));
        long jettyIdle = new ServerConnector(new Server()).getIdleTimeout();
        lines.computeIfPresent("server.jetty.connection-idle-timeout", (key, line) -> line.replaceAll("-$", jettyIdle + "ms"));
    }
}
