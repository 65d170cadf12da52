package dev.trowel.core.internal.ownership;

import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Optional;

/** A DNSRecord, as far as the owner check reads it. */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
@Kind("DNSRecord")
final class OwnerRecord extends ApiObject implements Namespaced {
  /** The domain that names a shoot's owner, and what it says if that is this seed. */
  record Claim(String domain, String id) {}

  OwnerRecord(RawJson json) {
    super(json);
  }

  Optional<Claim> claim() {
    String domain = field(String.class, "spec", "name").orElse("");
    String id = list(String.class, "spec", "values").stream().findFirst().orElse("");
    return domain.isEmpty() && id.isEmpty() ? Optional.empty() : Optional.of(new Claim(domain, id));
  }
}
