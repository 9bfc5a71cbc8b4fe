package shop.orders;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Orders {
    private final JdbcTemplate jdbc;
    private final Audit audit;

    Orders(JdbcTemplate jdbc, Audit audit) {
        this.jdbc = jdbc;
        this.audit = audit;
    }

    @PostMapping("/orders/")
    @Transactional
    public void place(@RequestParam String item) {
        jdbc.update("insert into orders (item) values (?)", item);
        audit.log("ordered " + item);
    }

    public static void main(String[] args) {
        SpringApplication.run(Orders.class, args);
    }
}
