package dev.trowel.spring;

import io.fabric8.kubernetes.client.KubernetesClient;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;

/**
 * Runs the application's {@code Controller} and {@code Webhook} beans as a Gardener extension, and
 * supplies a {@link KubernetesClient} if nothing else does. It comes last, so that another
 * starter's client is the one in use.
 */
@AutoConfiguration
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@EnableConfigurationProperties(TrowelProperties.class)
public final class TrowelAutoConfiguration {
  static final String CLIENT = "trowelKubernetesClient";

  TrowelAutoConfiguration() {}

  @Bean(CLIENT)
  @Lazy
  @ConditionalOnMissingBean
  KubernetesClient trowelKubernetesClient(TrowelProperties properties, ApplicationContext context) {
    return ExtensionLifecycle.connect(properties, context);
  }

  @Bean
  ExtensionLifecycle trowelLifecycle(TrowelProperties properties, ApplicationContext context) {
    return new ExtensionLifecycle(properties, context);
  }
}
