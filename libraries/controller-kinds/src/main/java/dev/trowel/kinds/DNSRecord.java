package dev.trowel.kinds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.Context;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The request for a DNS record. */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class DNSRecord extends ExtensionResource<DNSRecord.Spec, DNSRecord.Status>
    implements Namespaced {
  /** The hosted zone that the record is in. */
  public static final ResultField<String> ZONE = ResultField.of(DNSRecord.class, "zone");

  /**
   * The spec fields that only this kind has.
   *
   * @param name the fully qualified domain name
   * @param recordType {@code A}, {@code AAAA}, {@code CNAME} or {@code TXT}
   * @param values addresses, one name, or texts
   * @param ttl in seconds; see {@link #ttl()}
   * @param zone the hosted zone, if the gardenlet knows it
   * @param region the cloud region
   * @param secretRef the Secret with the credentials; {@link Context#secret()} reads it
   */
  public record Spec(
      String name,
      String recordType,
      List<String> values,
      @Nullable Long ttl,
      @Nullable String zone,
      @Nullable String region,
      @Nullable ObjectKey secretRef) {
    /** Fills in what is absent and copies the collections. */
    public Spec {
      name = requireNonNullElse(name, "");
      recordType = requireNonNullElse(recordType, "");
      values = List.copyOf(values);
    }
  }

  /** The status fields that only this kind has; see {@link #ZONE}. */
  public record Status(@Nullable String zone) {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  DNSRecord(RawJson json) {
    super(json, Spec.class, Status.class);
  }

  /** Returns the time to live. Gardener's default is two minutes. */
  public Duration ttl() {
    return Duration.ofSeconds(requireNonNullElse(spec().ttl(), 120L));
  }

  /**
   * Returns true: a shoot's records are usually in the operator's zone, so even a forced deletion
   * tries to delete them.
   */
  @Override
  public boolean isDeletedEvenByForce() {
    return true;
  }
}
