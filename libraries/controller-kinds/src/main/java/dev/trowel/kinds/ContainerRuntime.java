package dev.trowel.kinds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import org.jspecify.annotations.Nullable;

/** The request to install a further container runtime on one worker pool. */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class ContainerRuntime extends ExtensionResource<ContainerRuntime.Spec, NoFields>
    implements Namespaced {
  /**
   * A worker pool.
   *
   * @param name as in the Shoot
   * @param selector the labels of its nodes
   */
  public record Pool(String name, @Nullable LabelSelector selector) {
    /** Fills in what is absent. */
    public Pool {
      name = requireNonNullElse(name, "");
    }
  }

  /**
   * The spec fields that only this kind has.
   *
   * @param binaryPath the directory on the nodes for its programs
   * @param workerPool the nodes
   */
  public record Spec(String binaryPath, @Nullable Pool workerPool) {
    /** Fills in what is absent. */
    public Spec {
      binaryPath = requireNonNullElse(binaryPath, "");
    }
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  ContainerRuntime(RawJson json) {
    super(json, Spec.class, NoFields.class);
  }
}
