package shop;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

class Watcher {
    private Executor executor = Executors.newFixedThreadPool(2);

    Watcher() {}

    Watcher(Executor shared) {
        this.executor = shared;
    }

    void watch() {
        executor.execute(() -> System.out.println("watching"));
    }
}

class Poller {
    private Executor executor = Executors.newFixedThreadPool(2); // want warning[unbounded-executor] "never shuts it down"
    private int rounds;

    Poller() {}

    Poller(int rounds) {
        this.rounds = rounds;
    }

    void poll() {
        executor.execute(() -> System.out.println(rounds));
    }
}

@RestController
class Imports {
    @Autowired Executor shared;

    @PostMapping("/imports")
    public void start() {
        new Watcher(shared).watch();
        new Poller(3).poll();
    }
}
