package dev.trowel.seed;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trowel.core.SecretData;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.seed.bootstrap.GardenSecrets;
import dev.trowel.seed.bootstrap.GardenSecrets.Domain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Sorts and checks the Secrets of a Seed's namespace in the garden. Pure. */
final class SecretRoles {
  static final String LABEL = "gardener.cloud/role";

  /** The roles of which there may be one, with what Gardener's message calls them. */
  private static final Map<String, String> SINGLE =
      ImmutableMap.of(
          "alerting",
          "alerting",
          "global-monitoring",
          "global monitoring",
          "openvpn-diffie-hellman",
          "OpenVPN Diffie Hellman",
          "shoot-service-account-issuer",
          "shoot service account issuer");

  private SecretRoles() {}

  /** Raises an {@link IllegalStateException} with Gardener's words. */
  static GardenSecrets sort(Seed seed, List<AnyObject> secrets, Consumer<String> warn) {
    Map<String, SecretData> byRole = new HashMap<>();
    Map<String, List<Domain>> domains =
        Map.of("internal-domain", new ArrayList<>(), "default-domain", new ArrayList<>());
    for (AnyObject secret :
        secrets.stream().sorted(Comparator.comparing(AnyObject::name)).toList()) {
      String role = secret.labels().getOrDefault(LABEL, "");
      List<Domain> ofRole = domains.get(role);
      if (ofRole != null) {
        Domain domain = domainOf(secret).orElse(null);
        if (domain == null) {
          warn.accept(
              secret
                  + " is skipped, because it lacks the annotation"
                  + " dns.gardener.cloud/provider or dns.gardener.cloud/domain");
          continue;
        }
        ofRole.add(domain);
        String key = role.equals("default-domain") ? role + "-" + domain.domain() : role;
        byRole.put(key, SecretData.of(secret));
      } else if (SINGLE.containsKey(role) || role.equals("global-shoot-remote-write-monitoring")) {
        byRole.put(role, checked(role, secret.name(), SecretData.of(secret)));
      }
    }
    SINGLE.forEach(
        (role, what) -> {
          long count =
              secrets.stream().filter(secret -> role.equals(secret.labels().get(LABEL))).count();
          checkState(
              count <= 1, "can only accept at most one %s secret, but found %s", what, count);
        });
    List<Domain> internal = requireNonNull(domains.get("internal-domain"));
    Optional<Domain> own = seed.field(Domain.class, "spec", "dns", "internal");
    if (own.isEmpty()
        && seed.field(Boolean.class, "spec", "settings", "shootDNS", "enabled").orElse(true)) {
      checkState(!internal.isEmpty(), "need an internal domain secret but found none");
      checkState(internal.size() == 1, "found more than one internal domain secret");
    }
    List<Domain> defaults =
        seed.field(Domain[].class, "spec", "dns", "defaults")
            .map(List::of)
            .filter(given -> !given.isEmpty())
            .orElse(requireNonNull(domains.get("default-domain")));
    return new GardenSecrets(
        byRole, own.or(() -> Lists.reverse(internal).stream().findFirst()), defaults);
  }

  private static Optional<Domain> domainOf(AnyObject secret) {
    String provider = secret.annotations().getOrDefault("dns.gardener.cloud/provider", "");
    String domain = secret.annotations().getOrDefault("dns.gardener.cloud/domain", "");
    return provider.isEmpty() || domain.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Domain(
                provider,
                domain,
                secret.annotations().get("dns.gardener.cloud/zone"),
                new GardenSecrets.CredentialsRef(
                    "v1", "Secret", secret.namespace(), secret.name())));
  }

  private static SecretData checked(String role, String name, SecretData data) {
    switch (role) {
      case "alerting" ->
          checkState(
              data.keys().contains("auth_type")
                  && Set.of("smtp", "none", "basic", "certificate")
                      .contains(data.text("auth_type")),
              "invalid or missing field 'auth_type' in secret %s",
              name);
      case "openvpn-diffie-hellman" ->
          checkState(
              data.keys().contains("dh2048.pem"),
              "cannot use OpenVPN Diffie Hellman secret '%s' as it does not contain key"
                  + " 'dh2048.pem' (whose value should be the actual Diffie Hellman key)",
              name);
      case "shoot-service-account-issuer" -> {
        checkState(
            data.keys().contains("hostname"),
            "cannot use Shoot Service Account Issuer secret \"%s\" as it does not contain key"
                + " 'hostname'",
            name);
        checkState(
            !data.text("hostname").isEmpty(),
            "cannot use Shoot Service Account Issuer secret \"%s\" as it does contain an empty"
                + " 'hostname' key",
            name);
      }
      default -> {}
    }
    return data;
  }
}
