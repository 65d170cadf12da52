package dev.trowel.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.trowel.core.Context;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.OperatingSystemConfig.Content;
import dev.trowel.kinds.OperatingSystemConfig.InPlaceUpdates;
import dev.trowel.kinds.OperatingSystemConfig.Inline;
import dev.trowel.kinds.OperatingSystemConfig.OsUpdate;
import dev.trowel.kinds.OperatingSystemConfig.Unit;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@WithSeed
class OperatingSystemConfigTest {
  private static final OperatingSystemConfig.Status FULL =
      new OperatingSystemConfig.Status(
          null,
          List.of(new Unit("a.service", "start", true, "[Unit]", List.of(), List.of("/etc/a"))),
          List.of(
              new OperatingSystemConfig.File(
                  "/etc/a", 420, new Content(new Inline("", "text"), null, null, null), null)),
          new InPlaceUpdates(new OsUpdate("/bin/update", List.of("now"))));

  static void results(OperatingSystemConfig config, Context context) {
    context.set(OperatingSystemConfig.USER_DATA, ("token " + config.generation()).getBytes(UTF_8));
    context.set(OperatingSystemConfig.UNITS, FULL.extensionUnits());
    context.set(OperatingSystemConfig.FILES, FULL.extensionFiles());
    context.set(OperatingSystemConfig.IN_PLACE_UPDATES, FULL.inPlaceUpdates());
  }

  @Test
  void theUserDataGoesIntoAnOwnedSecretAndTheRestIntoTheStatus(TestSeed seed) {
    Recorder<OperatingSystemConfig> actuator = new Recorder<>();
    actuator.on("reconcile", OperatingSystemConfigTest::results);
    seed.start(
        OperatingSystemConfigController.builder("other", actuator).alsoServing("acme").build());

    OperatingSystemConfig config = Sample.SYSTEM.created(seed);

    ObjectKey key = new ObjectKey(seed.namespace(), "osc-result-" + config.name());
    assertThat(config.status())
        .isEqualTo(
            new OperatingSystemConfig.Status(
                new OperatingSystemConfig.CloudConfig(key),
                FULL.extensionUnits(),
                FULL.extensionFiles(),
                FULL.inPlaceUpdates()));
    assertThat(userData(seed, key.name())).isEqualTo("token 1");
    assertThat(seed.requests())
        .filteredOn(request -> request.path().endsWith("/status"))
        .noneMatch(request -> request.body().contains("userData"));

    seed.requestReconcile(config, "units: [{name: b}]");
    seed.awaitSucceeded(config, OperationType.RECONCILE);
    assertThat(userData(seed, key.name())).isEqualTo("token 2");
    assertThat(
            seed.client()
                .secrets()
                .inNamespace(key.namespace())
                .withName(key.name())
                .get()
                .getMetadata()
                .getOwnerReferences())
        .extracting("uid", "controller")
        .containsExactly(tuple(config.uid(), true));

    actuator.succeed("reconcile");
    seed.requestReconcile(config, "units: null");
    assertThat(seed.awaitSucceeded(config, OperationType.RECONCILE).status())
        .isEqualTo(
            new OperatingSystemConfig.Status(
                config.status().cloudConfig(), List.of(), List.of(), null));
  }

  @Test
  void theSecretThatTheStatusNamesIsTheOneThatIsWritten(TestSeed seed) {
    Sample.SYSTEM.start(seed).on("restore", OperatingSystemConfigTest::results);
    OperatingSystemConfig config =
        seed.create(OperatingSystemConfig.class, Sample.SYSTEM.spec(), "wait-for-state");
    seed.patchStatus(config, "cloudConfig: {secretRef: {name: older}}");

    seed.requestOperation(config, "restore");

    seed.awaitSucceeded(config, OperationType.RESTORE);
    assertThat(userData(seed, "older")).isEqualTo("token 1");
  }

  @ParameterizedTest
  @CsvSource({
    "reconcile,Create,cloud_config,Could not apply secret for generated cloud config",
    "reconcile,Create,extensionUnits,Could not update status",
    "restore,Restore,extensionUnits,Could not update units and secret ref."
  })
  void aWriteThatFailsIsReportedUnderTheRightType(
      String operation, String type, String write, String prefix, TestSeed seed) {
    Sample.SYSTEM.start(seed).on(operation, OperatingSystemConfigTest::results);
    seed.faults().inject(Fault.FORBIDDEN, request -> request.body().contains(write));

    OperatingSystemConfig config =
        seed.create(OperatingSystemConfig.class, Sample.SYSTEM.spec(), operation);

    assertThat(seed.awaitError(config).description()).startsWith(prefix + ": ");
    assertThat(seed.get(config).lastOperation().orElseThrow().type()).hasToString(type);
  }

  @Test
  void aMigrationDoesNothingWithoutTheFinalizer(TestSeed seed) {
    Recorder<OperatingSystemConfig> actuator = new Recorder<>();
    seed.start(Sample.SYSTEM.with(actuator).workers(1).build());
    OperatingSystemConfig config =
        seed.create(OperatingSystemConfig.class, Sample.SYSTEM.spec(), "migrate");

    Sample.SYSTEM.created(seed.anotherShoot());

    assertThat(seed.get(config).resourceVersion()).isEqualTo(config.resourceVersion());
    assertThat(actuator.calls).containsExactly("reconcile");
  }

  private static String userData(TestSeed seed, String name) {
    return SecretData.read(ApiClient.of(seed.client()), new ObjectKey(seed.namespace(), name))
        .orElseThrow()
        .text("cloud_config");
  }
}
