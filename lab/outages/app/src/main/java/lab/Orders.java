package lab;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Orders {
    @PersistenceContext EntityManager entities;

    @PostMapping("/orders")
    @Transactional
    public void place() {
        entities.createNativeQuery("select work()").getSingleResult();
        entities.persist(new Sale());
    }
}
