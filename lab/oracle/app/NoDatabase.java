import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Properties;

/** A driver whose connections go nowhere. Some misplaced keys make Boot's binder start the pool. */
public class NoDatabase extends org.postgresql.Driver {
    @Override
    public Connection connect(String url, Properties properties) {
        return (Connection) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
            Class<?> type = method.getReturnType();
            if (type == boolean.class) {
                return true;
            }
            return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
        });
    }
}
