package shop;

import java.io.IOException;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.util.Timeout;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Rates {
    final RequestConfig limits = RequestConfig.custom().setConnectionRequestTimeout(Timeout.ofSeconds(20)).build();
    final CloseableHttpClient client = HttpClients.custom().setDefaultRequestConfig(limits).build(); // want warning[http-pool] "fails after 20 s"

    @GetMapping("/rates")
    public int rates() throws IOException {
        return client.execute(new HttpGet("https://rates.example.com"), response -> response.getCode());
    }
}
