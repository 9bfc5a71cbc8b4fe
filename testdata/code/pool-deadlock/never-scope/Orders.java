package shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@Entity
class Sale {
    @Id Long id;
}

interface Sales extends JpaRepository<Sale, Long> {
    long countById(long id);
}

// Only the propagation tells the scan that this module can give a finding.
@RestController
class Orders {
    @Autowired Sales sales;
    @Autowired TransactionTemplate transactions;

    @PostMapping("/orders")
    @Transactional(propagation = Propagation.NEVER)
    public void place() {
        sales.countById(1);
        transactions.executeWithoutResult(status -> sales.countById(2)); // want error[pool-deadlock]
    }
}
