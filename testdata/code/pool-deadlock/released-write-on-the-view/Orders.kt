package shop

import jakarta.persistence.Entity
import jakarta.persistence.Id
import javax.sql.DataSource
import org.springframework.context.ApplicationEventPublisher
import org.springframework.data.jpa.repository.JpaRepository
import org.springframework.stereotype.Component
import org.springframework.transaction.annotation.Transactional
import org.springframework.transaction.event.TransactionalEventListener
import org.springframework.web.bind.annotation.PostMapping
import org.springframework.web.bind.annotation.RestController

@Entity
class Sale(@Id var id: Long? = null)

interface Sales : JpaRepository<Sale, Long>

class Placed

@RestController
class Orders(private val events: ApplicationEventPublisher) {
    @PostMapping("/orders")
    @Transactional
    fun place() = events.publishEvent(Placed())
}

@Component
class Ledger(private val sales: Sales, private val dataSource: DataSource) {
    // The view gave its connection back at the commit, and nothing flushes the save.
    @TransactionalEventListener
    fun post(event: Placed) {
        dataSource.connection.use {
            sales.save(Sale()) // want warning[pool-deadlock] "2 connections at once"
        }
    }
}
