package dev.trowel.examples.spring;

import dev.trowel.core.controller.Controller;
import dev.trowel.infrastructure.InfrastructureController;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class AcmeApplication {
  public static void main(String[] args) {
    SpringApplication.run(AcmeApplication.class, args);
  }

  @Bean
  Controller infrastructure(NetworkActuator networks) {
    return InfrastructureController.builder("acme", networks).build();
  }
}
