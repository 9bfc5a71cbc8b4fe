package shop;

import com.example.tenants.TenantScope;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OrdersController {
    @Autowired TenantScope scope;
    @Autowired Orders orders;

    @PostMapping("/orders")
    public void place() {
        scope.asSystem(() -> orders.place());
    }
}

@Service
class Orders {
    @Autowired Audit audit;

    @Transactional
    public void place() {
        audit.record(); // want warning[pool-deadlock] "in a lambda that a library runs"
    }
}

@Service
class Audit {
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void record() {}
}
