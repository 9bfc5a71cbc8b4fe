package shop;

import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.spring.SpringConnectionFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Berths {
    private final Jdbi plain;
    private final Jdbi proxied;
    private final Jdbi joined;
    private final Jdbi own;
    @Autowired Jdbi fromAStarter;

    Berths(DataSource source) {
        plain = Jdbi.create(source);
        proxied = Jdbi.create(new TransactionAwareDataSourceProxy(source));
        joined = Jdbi.create(new SpringConnectionFactory(source));
        own = Jdbi.create(() -> DataSourceUtils.getConnection(source));
    }

    @PostMapping("/plain")
    @Transactional
    public void onThePool() {
        plain.useHandle(handle -> handle.execute("delete from holds")); // want error[pool-deadlock]
    }

    @PostMapping("/shared")
    @Transactional
    public void onTheTransaction() {
        proxied.useHandle(handle -> handle.execute("delete from holds"));
        joined.useHandle(handle -> handle.execute("delete from holds"));
        own.useHandle(handle -> handle.execute("delete from holds"));
        fromAStarter.useHandle(handle -> handle.execute("delete from holds"));
    }

    @PostMapping("/opened")
    @Transactional
    public void opensOnTheTransaction() {
        try (Handle handle = joined.open()) {
            handle.execute("delete from holds");
        }
    }
}
