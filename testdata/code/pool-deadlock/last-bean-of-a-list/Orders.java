package shop;

import jakarta.persistence.EntityManager;
import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

interface Stock {
    void reserve();
}

@Service
class LocalStock implements Stock {
    @Autowired JdbcTemplate jdbc;

    public void reserve() {
        jdbc.execute("select 1");
    }
}

@Service
class OtherStock implements Stock {
    @Transactional
    public void reserve() {}
}

@RestController
class Orders {
    @Autowired List<Stock> stocks;
    @Autowired EntityManager entities;

    // The scope still has its JDBC connection after the loop only if LocalStock comes last.
    @PostMapping("/orders")
    @Transactional(propagation = Propagation.SUPPORTS)
    public void place() {
        for (Stock stock : stocks) {
            stock.reserve();
        }
        entities.createQuery("select s from Sale s").getResultList(); // want warning[pool-deadlock] "only in some"
    }
}
