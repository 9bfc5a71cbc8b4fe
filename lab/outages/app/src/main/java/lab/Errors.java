package lab;

import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Tells the load why a request failed. */
@RestControllerAdvice
class Errors {
    @ExceptionHandler
    ResponseEntity<String> explain(RuntimeException e) {
        return ResponseEntity.internalServerError().body(NestedExceptionUtils.getMostSpecificCause(e).getMessage());
    }
}
