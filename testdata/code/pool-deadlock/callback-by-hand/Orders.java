package shop;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

record Placed() {}

record Paid() {}

@RestController
class Orders {
    @Autowired PlatformTransactionManager manager;
    @Autowired ApplicationEventPublisher events;

    @PostMapping("/committed")
    public void commits() {
        TransactionStatus status = manager.getTransaction(new DefaultTransactionDefinition());
        events.publishEvent(new Placed()); // want error[pool-deadlock]
        manager.commit(status);
    }

    @PostMapping("/abandoned")
    public void neverCommits() {
        manager.getTransaction(new DefaultTransactionDefinition());
        events.publishEvent(new Placed()); // want warning[pool-deadlock]
    }

    @PostMapping("/paid")
    @Transactional
    public void pays() {
        events.publishEvent(new Paid()); // want warning[pool-deadlock]
    }

    @TransactionalEventListener
    public void rejoinsAndNeverCommits(Paid event) {
        manager.getTransaction(new DefaultTransactionDefinition());
        events.publishEvent(new Placed());
    }
}

@Component
class Audit {
    @Autowired JdbcTemplate jdbc;

    @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void record(Placed event) {
        jdbc.update("insert into audit default values");
    }
}
