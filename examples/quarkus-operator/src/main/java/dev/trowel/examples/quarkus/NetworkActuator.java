package dev.trowel.examples.quarkus;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Gives each shoot a network. A file stands for it, in place of a cloud. */
@Singleton
class NetworkActuator implements Actuator<Infrastructure> {
  private final Path cloud;

  NetworkActuator(@ConfigProperty(name = "acme.cloud-dir") String cloud) {
    this.cloud = Path.of(cloud);
  }

  @Override
  public void reconcile(Infrastructure infrastructure, Context context) throws IOException {
    Files.writeString(networkOf(infrastructure), infrastructure.spec().region());
  }

  @Override
  public void delete(Infrastructure infrastructure, Context context) throws IOException {
    Files.deleteIfExists(networkOf(infrastructure));
  }

  boolean hasNetwork(Infrastructure infrastructure) {
    return Files.exists(networkOf(infrastructure));
  }

  private Path networkOf(Infrastructure infrastructure) {
    return cloud.resolve(infrastructure.namespace() + ".network");
  }
}
