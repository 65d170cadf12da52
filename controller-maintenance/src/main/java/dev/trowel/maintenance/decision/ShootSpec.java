package dev.trowel.maintenance.decision;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Shoot;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a Shoot's spec that version choice reads, with the defaults that the API server
 * would fill in.
 */
record ShootSpec(
    SemanticVersion version, boolean updatesKubernetes, boolean updatesImages, List<Pool> pools) {

  record Pool(
      String name,
      Machine machine,
      Kubernetes kubernetes,
      Cri cri,
      @Nullable String updateStrategy) {
    Pool {
      name = requireNonNullElse(name, "");
      machine = requireNonNullElse(machine, new Machine("", new Image("", null), null));
      kubernetes = requireNonNullElse(kubernetes, new Kubernetes(null));
      cri = requireNonNullElse(cri, Cri.DEFAULT);
    }

    boolean updatesInPlace() {
      return "AutoInPlaceUpdate".equals(updateStrategy)
          || "ManualInPlaceUpdate".equals(updateStrategy);
    }
  }

  record Machine(String type, Image image, @Nullable String architecture) {
    Machine {
      type = requireNonNullElse(type, "");
      image = requireNonNullElse(image, new Image("", null));
    }
  }

  record Image(String name, @Nullable SemanticVersion version) {
    Image {
      name = requireNonNullElse(name, "");
    }
  }

  record Kubernetes(@Nullable SemanticVersion version) {}

  record AutoUpdate(boolean kubernetesVersion, @Nullable Boolean machineImageVersion) {}

  record Provider(List<Pool> workers) {}

  static ShootSpec of(Shoot shoot) {
    AutoUpdate auto =
        shoot
            .field(AutoUpdate.class, "spec", "maintenance", "autoUpdate")
            .orElse(new AutoUpdate(true, true));
    return new ShootSpec(
        versionOf(shoot)
            .orElseThrow(
                () -> new ExtensionException(shoot + ": spec.kubernetes.version: Required value")),
        auto.kubernetesVersion,
        requireNonNullElse(auto.machineImageVersion, true),
        poolsOf(shoot));
  }

  static Optional<SemanticVersion> versionOf(Shoot shoot) {
    return shoot.field(Kubernetes.class, "spec", "kubernetes").map(Kubernetes::version);
  }

  static List<Pool> poolsOf(Shoot shoot) {
    return shoot.field(Provider.class, "spec", "provider").map(Provider::workers).orElse(List.of());
  }

  /** A pool's Kubernetes version: its own, or else the control plane's. */
  SemanticVersion kubeletOf(Pool pool) {
    return requireNonNullElse(pool.kubernetes().version(), version);
  }
}
