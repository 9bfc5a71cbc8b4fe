package lab;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Orders {
    record Placed() {}

    @PersistenceContext EntityManager entities;
    @Autowired ApplicationEventPublisher events;

    @PostMapping("/orders")
    @Transactional
    public void place() {
        entities.createNativeQuery("select work()").getSingleResult();
        events.publishEvent(new Placed());
    }
}
