import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.OpenListener;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.utils.DBConnectionManager;
import org.quartz.utils.HikariCpPoolingConnectionProvider;

/** Answers the questions that no metadata does. The first argument names the question. */
public class Probe {
    public static void main(String[] args) throws Exception {
        System.out.println(switch (args[0]) {
            case "property" -> System.getProperty("size");
            case "patience" -> patience(args[1]);
            case "quartz" -> quartzPoolSize();
            case "undertow" -> undertowIdleLimit();
            default -> throw new IllegalArgumentException(args[0]);
        });
        System.exit(0);
    }

    /** Returns the milliseconds that a driver waits for a server of ours that says nothing. */
    private static long patience(String url) throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread.ofPlatform().daemon().start(() -> {
                try {
                    DriverManager.getConnection(url.formatted("127.0.0.1:" + server.getLocalPort()), "user", "password");
                } catch (SQLException expected) {
                    // The driver gave up, which is what is being timed.
                }
            });
            server.setSoTimeout(60_000);
            try (var client = server.accept()) {
                client.setSoTimeout(60_000);
                long start = System.nanoTime();
                client.getInputStream().readAllBytes();
                return (System.nanoTime() - start) / 1_000_000;
            }
        }
    }

    private static int undertowIdleLimit() throws Exception {
        Undertow server = Undertow.builder().addHttpListener(0, "127.0.0.1").setHandler(exchange -> {}).build();
        server.start();
        var listener = Undertow.ListenerInfo.class.getDeclaredField("openListener");
        listener.setAccessible(true);
        return ((OpenListener) listener.get(server.getListenerInfo().getFirst())).getUndertowOptions().get(UndertowOptions.NO_REQUEST_TIMEOUT);
    }

    private static int quartzPoolSize() throws Exception {
        Properties properties = new Properties();
        properties.setProperty("org.quartz.threadPool.threadCount", "1");
        properties.setProperty("org.quartz.dataSource.own.provider", "hikaricp");
        properties.setProperty("org.quartz.dataSource.own.driver", "org.postgresql.Driver");
        properties.setProperty("org.quartz.dataSource.own.URL", "jdbc:never-opened:");
        properties.setProperty("org.quartz.dataSource.own.maxConnections", "7");
        new StdSchedulerFactory(properties).getScheduler();
        var getProvider = DBConnectionManager.class.getDeclaredMethod("getConnectionProvider", String.class);
        getProvider.setAccessible(true);
        var provider = (HikariCpPoolingConnectionProvider) getProvider.invoke(DBConnectionManager.getInstance(), "own");
        return provider.getDataSource().getMaximumPoolSize();
    }
}
