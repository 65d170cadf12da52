package dev.trowel.spring;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.AvailabilityState;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Makes the controllers count for the application's liveness and readiness, and adds the health
 * indicator {@code trowel}, whose details give the reasons.
 */
@AutoConfiguration(before = ApplicationAvailabilityAutoConfiguration.class)
final class HealthAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean(ApplicationAvailability.class)
  ApplicationAvailabilityBean applicationAvailability(
      ObjectProvider<ExtensionLifecycle> extension) {
    return new Availability(extension);
  }

  /** The application's own state, unless the controllers' is worse. */
  private static final class Availability extends ApplicationAvailabilityBean {
    private final ObjectProvider<ExtensionLifecycle> extension;

    Availability(ObjectProvider<ExtensionLifecycle> extension) {
      this.extension = extension;
    }

    @Override
    public <S extends AvailabilityState> @Nullable AvailabilityChangeEvent<S> getLastChangeEvent(
        Class<S> type) {
      ExtensionLifecycle controllers = extension.getIfAvailable();
      if (controllers != null) {
        if (type == LivenessState.class && !controllers.whyUnhealthy().isEmpty()) {
          return new AvailabilityChangeEvent<>(controllers, type.cast(LivenessState.BROKEN));
        }
        if (type == ReadinessState.class && !controllers.whyNotReady().isEmpty()) {
          return new AvailabilityChangeEvent<>(
              controllers, type.cast(ReadinessState.REFUSING_TRAFFIC));
        }
      }
      return super.getLastChangeEvent(type);
    }
  }

  /** What the indicator says, in terms that Spring Boot 3 and 4 share. */
  private record Report(String status, Map<String, Object> details) {
    static Report of(@Nullable ExtensionLifecycle controllers) {
      if (controllers == null) {
        return new Report("UNKNOWN", Map.of());
      }
      List<String> reasons = controllers.whyNotReady();
      String failing = controllers.whyUnhealthy().isEmpty() ? "OUT_OF_SERVICE" : "DOWN";
      return new Report(
          reasons.isEmpty() ? "UP" : failing,
          Map.of("leader", controllers.isLeader(), "reasons", reasons));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  static final class OnBoot3 {
    @Bean
    HealthIndicator trowelHealthIndicator(ObjectProvider<ExtensionLifecycle> extension) {
      return () -> {
        Report report = Report.of(extension.getIfAvailable());
        return Health.status(report.status()).withDetails(report.details()).build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
  @ConditionalOnMissingClass("org.springframework.boot.actuate.health.HealthIndicator")
  static final class OnBoot4 {
    @Bean
    org.springframework.boot.health.contributor.HealthIndicator trowelHealthIndicator(
        ObjectProvider<ExtensionLifecycle> extension) {
      return () -> {
        Report report = Report.of(extension.getIfAvailable());
        return org.springframework.boot.health.contributor.Health.status(report.status())
            .withDetails(report.details())
            .build();
      };
    }
  }
}
