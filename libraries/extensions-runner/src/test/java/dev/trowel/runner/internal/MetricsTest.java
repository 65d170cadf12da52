package dev.trowel.runner.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MetricsTest {
  @Test
  void aControllersCountersAndHistogramsKeepTheirNamesAndTypes() {
    Metrics metrics = new Metrics();

    metrics.count("calls_total", Map.of("code", "200"), 2);
    metrics.count("calls_total", Map.of("code", "200"), 1);
    metrics.count("calls_total", Map.of("code", "500"), 0);
    metrics.observe("latency_seconds", Map.of("path", "/a"), Duration.ofMillis(7));

    assertThat(metrics.scrape(gauges -> {}))
        .contains(
            "# TYPE calls_total counter",
            "calls_total{code=\"200\"} 3",
            "calls_total{code=\"500\"} 0",
            "# TYPE latency_seconds histogram",
            "latency_seconds_bucket{path=\"/a\",le=\"0.005\"} 0",
            "latency_seconds_bucket{path=\"/a\",le=\"0.01\"} 1");
  }
}
