package dev.trowel.core.model;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.Shoot.NamedResource;
import dev.trowel.core.resource.ApiObject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An object of one of Gardener's extension kinds. The fields that all kinds have are here; a kind's
 * own are in {@link #spec()} and {@link #status()}.
 *
 * @param <S> the kind's own spec fields
 * @param <T> the kind's own status fields
 */
public abstract class ExtensionResource<S, T> extends ApiObject {
  /** The API group of the extension kinds and of {@link Cluster}. */
  public static final String GROUP = "extensions.gardener.cloud";

  /** The API version of the extension kinds. */
  public static final String VERSION = "v1alpha1";

  /** The objects that a control plane migration copies to the new seed, together with the state. */
  public static final ResultField<List<NamedResource>> RESOURCES =
      ResultField.of(ExtensionResource.class, "resources");

  private static final RawJson EMPTY = RawJson.of("{}");

  private final Class<S> specType;
  private final Class<T> statusType;

  /** Each decision reads it several times. */
  private volatile @Nullable LastOperation lastOperation;

  /** For Trowel's own kinds. */
  protected ExtensionResource(RawJson json, Class<S> specType, Class<T> statusType) {
    super(json);
    this.specType = specType;
    this.statusType = statusType;
  }

  /** The kind's own spec fields. */
  public final S spec() {
    return field(specType, "spec").orElseGet(() -> EMPTY.as(specType));
  }

  /** The kind's own status fields. */
  public final T status() {
    return field(statusType, "status").orElseGet(() -> EMPTY.as(statusType));
  }

  /** The provider that serves this object: {@code spec.type}. */
  public final String type() {
    return field(String.class, "spec", "type").orElse("");
  }

  /** The kind of cluster that this object is for: {@code spec.class}, by default {@code shoot}. */
  public final ExtensionClass extensionClass() {
    return field(String.class, "spec", "class")
        .filter(value -> !value.isEmpty())
        .map(ExtensionClass::new)
        .orElse(ExtensionClass.SHOOT);
  }

  /**
   * Decodes {@code spec.providerConfig}; an absent one counts as empty.
   *
   * <p>A field that the class lacks is refused, except {@code apiVersion} and {@code kind}. In a
   * record, each component is required unless it is primitive, a collection, a map, or marked
   * {@code Nullable}.
   *
   * @throws ExtensionException a configuration problem that names the field
   */
  public final <C> C providerConfig(Class<C> type) {
    try {
      return decode(
              spec ->
                  ProviderJson.decodeStrictly(
                      spec.at("providerConfig").orElse(EMPTY.named("spec.providerConfig")), type),
              "spec")
          .orElseThrow();
    } catch (ExtensionException e) {
      throw new ExtensionException(e, ErrorCode.CONFIGURATION_PROBLEM);
    }
  }

  /** Decodes {@code status.providerStatus}, ignoring fields that the class lacks. */
  public final <P> Optional<P> providerStatus(Class<P> type) {
    return decode(json -> ProviderJson.decode(json, type), "status", "providerStatus");
  }

  /** Decodes {@code status.state}, ignoring fields that the class lacks. */
  public final <P> Optional<P> state(Class<P> type) {
    return decode(json -> ProviderJson.decode(json, type), "status", "state");
  }

  /** The operation that ran last, or is running. */
  public final Optional<LastOperation> lastOperation() {
    if (lastOperation == null) {
      lastOperation = field(LastOperation.class, "status", "lastOperation").orElse(null);
    }
    return Optional.ofNullable(lastOperation);
  }

  /** The failure of the last attempt. */
  public final Optional<LastError> lastError() {
    return field(LastError.class, "status", "lastError");
  }

  /** The generation that the last outcome was for; 0 if there has been none. */
  public final long observedGeneration() {
    return field(Long.class, "status", "observedGeneration").orElse(0L);
  }

  /** The conditions, whoever wrote them. */
  public final List<Condition> conditions() {
    return list(Condition.class, "status", "conditions");
  }

  /** The objects that a control plane migration copies to the new seed, together with the state. */
  public final List<NamedResource> resources() {
    return list(NamedResource.class, "status", "resources");
  }

  /**
   * Whether a forced deletion should still try to remove what the object stands for. This is true
   * if the cloud resource lives in the operator's account, where the shoot's owner could not clean
   * up.
   */
  public boolean isDeletedEvenByForce() {
    return false;
  }
}
