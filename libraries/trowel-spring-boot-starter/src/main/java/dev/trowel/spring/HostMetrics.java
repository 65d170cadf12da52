package dev.trowel.spring;

import dev.trowel.core.controller.Controllers;
import dev.trowel.core.internal.shared.host.RequestMetrics;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.ClassUtils;

/** The application's Micrometer registries. Each method does nothing if there is none. */
final class HostMetrics {
  private static final boolean MICROMETER = has("io.micrometer.core.instrument.MeterRegistry");
  private static final boolean PROMETHEUS =
      has("io.micrometer.prometheusmetrics.PrometheusMeterRegistry");

  private HostMetrics() {}

  static void measure(Controllers.Builder builder, BeanFactory beans) {
    if (MICROMETER) {
      beans.getBeanProvider(MeterRegistry.class).ifAvailable(builder::metrics);
    }
  }

  static void countRequests(HttpClient.Builder http, BeanFactory beans) {
    if (MICROMETER) {
      beans
          .getBeanProvider(MeterRegistry.class)
          .ifAvailable(registry -> RequestMetrics.addTo(http, registry));
    }
  }

  /** What returns all series in Prometheus's text format. */
  static Optional<Supplier<String>> scraper(BeanFactory beans) {
    if (!PROMETHEUS) {
      return Optional.empty();
    }
    PrometheusMeterRegistry registry =
        beans.getBeanProvider(PrometheusMeterRegistry.class).getIfAvailable();
    return registry == null ? Optional.empty() : Optional.of(registry::scrape);
  }

  private static boolean has(String className) {
    return ClassUtils.isPresent(className, HostMetrics.class.getClassLoader());
  }
}
