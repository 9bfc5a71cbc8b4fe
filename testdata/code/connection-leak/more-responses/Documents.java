package shop;

import feign.Response;
import io.minio.GetObjectArgs;
import io.minio.MinioClient;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import java.io.InputStream;
import org.glassfish.jersey.apache.connector.ApacheConnectorProvider;
import org.glassfish.jersey.client.ClientConfig;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@FeignClient("archive")
interface Archive {
    @GetMapping("/document")
    Response document();
}

@RestController
class Documents {
    private final Client pooled =
        ClientBuilder.newClient(new ClientConfig().connectorProvider(new ApacheConnectorProvider()));
    private final Client plain = ClientBuilder.newClient();
    private Archive archive;
    private MinioClient minio;

    @GetMapping("/feign/open")
    int feignOpen() {
        return archive.document().status(); // want warning[connection-leak] "Feign call"
    }

    @GetMapping("/feign/closed")
    int feignClosed() {
        try (Response response = archive.document()) {
            return response.status();
        }
    }

    @GetMapping("/feign/streamed")
    InputStream feignStreamed() throws Exception {
        return archive.document().body().asInputStream();
    }

    @GetMapping("/rs/open")
    int rsOpen() {
        return pooled.target("https://archive").request().get().getStatus(); // want warning[connection-leak] "has a body, one of the client's 2 conn"
    }

    @GetMapping("/rs/unpooled")
    int rsUnpooled() {
        return plain.target("https://archive").request().get().getStatus(); // want note[connection-leak]
    }

    @GetMapping("/rs/read")
    String rsRead() {
        return pooled.target("https://archive").request().get().readEntity(String.class);
    }

    @GetMapping("/minio/open")
    boolean exists(GetObjectArgs name) throws Exception {
        minio.getObject(name); // want warning[connection-leak] "object storage call"
        return true;
    }

    @GetMapping("/minio/read")
    byte[] read(GetObjectArgs name) throws Exception {
        return minio.getObject(name).readAllBytes();
    }
}
