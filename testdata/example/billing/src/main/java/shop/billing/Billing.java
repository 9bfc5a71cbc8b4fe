package shop.billing;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Billing {
    private final JdbcTemplate jdbc;

    Billing(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @GetMapping("/billing/due")
    public Long due() {
        return jdbc.queryForObject("select sum(amount) from invoices", Long.class);
    }

    public static void main(String[] args) {
        SpringApplication.run(Billing.class, args);
    }
}
