package dev.trowel.seed.bootstrap;

import dev.trowel.components.image.ImageVector;
import dev.trowel.core.flow.FlowContext;
import dev.trowel.core.model.Seed;
import io.fabric8.kubernetes.client.KubernetesClient;

/**
 * Gives a {@link Bootstrapper} the Seed, the clients and the images that it works with. The context
 * can run a {@link dev.trowel.core.flow.Flow}, whose progress goes into the Seed's status. Trowel
 * implements this interface.
 */
public interface BootstrapContext extends FlowContext {
  /** The Seed. */
  Seed seed();

  /** The garden's client. Do not close it. */
  KubernetesClient gardenClient();

  /** The seed cluster's client. Do not close it. */
  KubernetesClient seedClient();

  /** The seed cluster's version, such as {@code v1.34.3}. */
  String kubernetesVersion();

  /** The seed cluster's identity; in a teardown it is empty if there never was one. */
  String clusterIdentity();

  /** The image vector, with its overrides. */
  ImageVector imageVector();

  /** Whether the work should stop. The thread is interrupted too. */
  boolean isCancelled();

  /**
   * Throws while extensions are still installed on the Seed. A teardown can call this method before
   * it removes what the extensions need.
   */
  void requireNoControllerInstallations();
}
