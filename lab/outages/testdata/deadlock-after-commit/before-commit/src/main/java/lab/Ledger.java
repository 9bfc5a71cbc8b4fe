package lab;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.springframework.stereotype.Service;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;

@Service
class Ledger {
    @PersistenceContext EntityManager entities;

    @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
    public void record(Orders.Placed event) {
        entities.persist(new Sale());
    }
}
