package dev.trowel.seed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.json.Json;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.seed.bootstrap.GardenSecrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretRolesTest {
  private static final Seed SEED =
      Json.read(
          Landscape.yaml(
                  "{metadata: {name: a}, spec: {dns: {internal: {type: t, domain: own.example,"
                      + " credentialsRef: {apiVersion: security.gardener.cloud/v1alpha1, kind:"
                      + " WorkloadIdentity, namespace: garden, name: dns}}}}}")
              .toString(),
          Seed.class);

  private final List<String> warnings = new ArrayList<>();

  private static AnyObject secret(String name, String role, String annotations) {
    return ResourceKind.untyped(Secret.class)
        .read(
            Landscape.yaml(
                "{kind: Secret, metadata: {namespace: seed-a, name: %s, labels: {gardener.cloud/role: %s}, annotations: {%s}}}"
                    .formatted(name, role, annotations)));
  }

  @Test
  void theSeedsOwnDomainWinsAndAnIncompleteOneIsSkipped() {
    String domain = "dns.gardener.cloud/provider: t, dns.gardener.cloud/domain: x.example";
    GardenSecrets secrets =
        SecretRoles.sort(
            SEED,
            List.of(
                secret("a", "internal-domain", domain),
                secret("b", "default-domain", domain),
                secret("c", "default-domain", ""),
                secret("d", "unknown", "")),
            warnings::add);

    assertThat(secrets.byRole()).containsOnlyKeys("internal-domain", "default-domain-x.example");
    assertThat(secrets.internalDomain().orElseThrow().credentialsRef().kind())
        .isEqualTo("WorkloadIdentity");
    assertThat(secrets.defaultDomains())
        .containsExactly(
            new GardenSecrets.Domain(
                "t",
                "x.example",
                null,
                new GardenSecrets.CredentialsRef("v1", "Secret", "seed-a", "b")));
    assertThat(warnings).singleElement().asString().contains("seed-a/c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "alerting | invalid or missing field 'auth_type' in secret a",
        "global-monitoring | can only accept at most one global monitoring secret, but found 2",
        "openvpn-diffie-hellman | does not contain key 'dh2048.pem'",
        "shoot-service-account-issuer | does not contain key 'hostname'"
      })
  void aSecretThatDoesNotFitItsRoleIsNamed(String role, String message) {
    assertThatThrownBy(
            () ->
                SecretRoles.sort(
                    SEED, List.of(secret("a", role, ""), secret("b", role, "")), warnings::add))
        .hasMessageContaining(message);
  }
}
