package lab;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class Ledger {
    @PersistenceContext EntityManager entities;

    @Transactional
    public void record() {
        entities.persist(new Sale());
    }
}
