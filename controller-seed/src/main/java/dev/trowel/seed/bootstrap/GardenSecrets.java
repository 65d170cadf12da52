package dev.trowel.seed.bootstrap;

import dev.trowel.core.SecretData;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The Secrets that Gardener copies into a Seed's namespace in the garden.
 *
 * @param byRole by the label {@code gardener.cloud/role}; a default domain is under {@code
 *     default-domain-<domain>}
 * @param internalDomain the domain in the Seed's spec, or else the domain of the Secret with this
 *     role
 * @param defaultDomains the domains in the Seed's spec, or else the domains of the Secrets with
 *     this role
 */
public record GardenSecrets(
    Map<String, SecretData> byRole, Optional<Domain> internalDomain, List<Domain> defaultDomains) {
  /**
   * A DNS domain for shoots.
   *
   * @param type the DNS provider
   * @param domain the name
   * @param zone the provider's id of the zone, if it is given
   * @param credentialsRef the object in the garden that has the credentials
   */
  public record Domain(
      String type, String domain, @Nullable String zone, @Nullable CredentialsRef credentialsRef) {}

  /**
   * An object in the garden that has credentials.
   *
   * @param apiVersion its group and version
   * @param kind {@code Secret} or {@code WorkloadIdentity}
   * @param namespace its namespace
   * @param name its name
   */
  public record CredentialsRef(String apiVersion, String kind, String namespace, String name) {}

  /** Copies the map and the list. */
  public GardenSecrets {
    byRole = Map.copyOf(byRole);
    defaultDomains = List.copyOf(defaultDomains);
  }
}
