package dev.trowel.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.ExtensionController;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a service extension finds in a seed besides its own object. */
@WithSeed
class ShootSurroundingsTest {
  private static final String RESOURCES =
      """
      resources:
        - {name: login, resourceRef: {apiVersion: v1, kind: Secret, name: my-login}}
        - {name: rules, resourceRef: {apiVersion: v1, kind: ConfigMap, name: my-rules}}
      """;

  @Test
  void referencedResourcesAreReadFromTheirCopiesAndSecretsAreRedacted(TestSeed seed) {
    seed.updateShoot("spec:\n" + RESOURCES.indent(2));
    seed.api.createOrPatch(
        Kinds.SECRETS,
        new ObjectKey(seed.namespace(), "ref-my-login"),
        json -> json.putObject("stringData").put("password", "correct-horse"));
    seed.api.createOrPatch(
        Kinds.CONFIG_MAPS,
        new ObjectKey(seed.namespace(), "ref-my-rules"),
        json -> json.putObject("data").put("rule", "keep everything"));
    Actuator<Extension> actuator =
        new Actuator<>() {
          @Override
          public void reconcile(Extension extension, Context context) {
            String password = context.referencedSecret("login").text("password");
            throw new ExtensionException(
                "%s, with %s of length %d"
                    .formatted(
                        context.referencedConfigMap("rules").getData().get("rule"),
                        password,
                        password.length()));
          }

          @Override
          public void delete(Extension extension, Context context) {}
        };
    seed.start(ExtensionController.builder("reader", actuator).build());

    assertThat(seed.awaitError(seed.create(Extension.class, "type: reader")).description())
        .contains("keep everything", "of length 13")
        .doesNotContain("correct-horse");
  }

  @Test
  void aNameThatIsNotListedForThatKindIsAConfigurationProblem() {
    Context context =
        FakeContext.of(Extension.class, "type: reader")
            .withCluster("spec:\n  shoot:\n    spec:\n" + RESOURCES.indent(6));

    for (String name : List.of("rules", "my-login")) {
      assertThatExceptionOfType(ExtensionException.class)
          .isThrownBy(() -> context.referencedSecret(name))
          .withMessageContaining("spec.resources has no Secret named \"" + name)
          .satisfies(e -> assertThat(e.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM));
    }
    assertThatExceptionOfType(ExtensionException.class)
        .isThrownBy(() -> context.referencedSecret("login"))
        .withMessageContaining("ref-my-login")
        .satisfies(e -> assertThat(e.codes()).isEmpty());
  }

  @Test
  void theMonitoringKindsAreServed(TestSeed seed) {
    assertThat(List.of("ServiceMonitor", "PodMonitor", "PrometheusRule"))
        .allMatch(kind -> seed.api.discover("monitoring.coreos.com/v1", kind).isPresent());
    assertThat(seed.api.discover("monitoring.coreos.com/v1alpha1", "ScrapeConfig")).isPresent();
  }
}
