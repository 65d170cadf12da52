package dev.trowel.kinds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The request for the provider's parts of a shoot's control plane. */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class ControlPlane extends ExtensionResource<ControlPlane.Spec, NoFields>
    implements Namespaced {
  /**
   * Asks for another reconcile. If true, a reconcile or restore is reported as a success and runs
   * again after two seconds, even if the process restarts meanwhile.
   */
  public static final ResultField<Boolean> REQUEUE =
      ResultField.handled(ControlPlane.class, "requeue");

  /**
   * The spec fields that only this kind has.
   *
   * @param region the cloud region
   * @param secretRef the Secret with the credentials; {@link Context#secret()} reads it
   */
  public record Spec(String region, @Nullable ObjectKey secretRef) {
    /** Fills in what is absent. */
    public Spec {
      region = requireNonNullElse(region, "");
    }
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  ControlPlane(RawJson json) {
    super(json, Spec.class, NoFields.class);
  }

  /**
   * Decodes {@code spec.infrastructureProviderStatus}, the provider status of the shoot's
   * Infrastructure. Fields that the class lacks are ignored.
   */
  public <P> Optional<P> infrastructureProviderStatus(Class<P> type) {
    return decode(json -> ProviderJson.decode(json, type), "spec", "infrastructureProviderStatus");
  }

  /**
   * Works like {@link #infrastructureProviderStatus}, for a provider that cannot do without it.
   *
   * @throws ExtensionException that names the field, if it is absent
   */
  public <P> P infrastructure(Class<P> type) {
    return infrastructureProviderStatus(type)
        .orElseThrow(
            () ->
                new ExtensionException(
                    this + ": spec.infrastructureProviderStatus: Required value"));
  }
}
