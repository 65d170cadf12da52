package dev.trowel.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Takes each kind through each operation that it has, first failing and then succeeding. */
@WithSeed
class AllKindsTest {
  private static final Set<String> SETTLED =
      Set.of("BackupBucket", "Bastion", "SelfHostedShootExposure");
  private static final Map<String, String> IRREGULAR_FINALIZERS =
      Map.of("OperatingSystemConfig", "operatingsystemconfigs", "Extension", "acme");
  private static final Map<String, String> REGULAR =
      Map.of(
          "reconcile", "Reconciling the @|Successfully reconciled @|Error reconciling @",
          "delete", "Deleting the @|Successfully deleted @|Error deleting @",
          "migrate", "Migrating the @|Successfully migrated @|Error migrating @",
          "restore", "Restoring the @|Successfully restored @|Error restoring @");
  private static final String IRREGULAR =
      """
      Infrastructure reconcile|Reconciling the infrastructure|Successfully reconciled infrastructure|Error reconciling infrastructure
      Infrastructure migrate|Starting migration of the @|Successfully migrated @|Error migrating @
      BackupBucket reconcile|Reconciling the backupbucket|Successfully reconciled backupbucket|Error reconciling backupbucket
      Bastion delete|Deleting the @|Successfully reconciled @|Error deleting @
      SelfHostedShootExposure delete|Deleting the @|Successfully reconciled @|Error deleting @
      Worker migrate|Starting migration of the @|Successfully migrated @|Error migrating @
      Worker restore|Restoring the @|Successfully reconciled @|Error restoring @
      Extension delete|Deleting the @|Successfully deleted the @|Error deleting the @
      Extension migrate|Migrate @ resource.|Successfully migrated @ resource|Error migrating @ resource
      Extension restore|Restoring @ resource|Successfully restored @ resource|Unable to restore @ resource
      """;

  static Stream<Sample<?>> kinds() {
    return Sample.all();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  <R extends ExtensionResource<?, ?>> void aWholeLife(Sample<R> kind, TestSeed seed)
      throws IOException {
    Recorder<R> actuator = kind.start(seed);
    String finalizer =
        "extensions.gardener.cloud/"
            + IRREGULAR_FINALIZERS.getOrDefault(
                kind.toString(), kind.toString().toLowerCase(Locale.ROOT));
    String spec = spec(kind);
    R resource = seed.create(kind.type(), spec, "wait-for-state");
    assertThat(resource.spec()).isNotNull();

    play(seed, actuator, resource, "reconcile", OperationType.CREATE);
    play(seed, actuator, resource, "reconcile", OperationType.RECONCILE);
    assertThat(seed.get(resource).finalizers()).containsExactly(finalizer);

    if (!SETTLED.contains(kind.toString())) {
      seed.patch(resource, "metadata: {finalizers: [%s, example.com/other]}".formatted(finalizer));
      play(seed, actuator, resource, "migrate", OperationType.MIGRATE);
      boolean ownAlone = Set.of("Infrastructure", "Worker").contains(kind.toString());
      assertThat(seed.awaitReleased(resource).finalizers())
          .isEqualTo(ownAlone ? List.of("example.com/other") : List.of());
      seed.patch(resource, "metadata: {finalizers: null}");
      play(seed, actuator, resource, "restore", OperationType.RESTORE);
      boolean successLast =
          seed.requests().stream()
              .filter(ApiRequest::isWrite)
              .reduce((earlier, last) -> last)
              .orElseThrow()
              .body()
              .contains("Succeeded");
      assertThat(successLast).isEqualTo(kind.type() == Infrastructure.class);
      assertThat(seed.get(resource).finalizers()).containsExactly(finalizer);
    }
    assertThat(seed.get(resource).status()).isNotNull();
    play(seed, actuator, resource, "delete", OperationType.DELETE);

    seed.stop();
    String confirmed =
        "metadata: {annotations: {%s: 'true'}}".formatted(Annotations.CONFIRM_FORCE_DELETION);
    seed.updateShoot(confirmed);
    R forced = seed.create(kind.type(), spec);
    seed.patch(forced, confirmed);
    Recorder<R> next = kind.start(seed);
    seed.deleteAndAwaitGone(seed.awaitSucceeded(forced, OperationType.CREATE));
    assertThat(next.calls)
        .containsExactly(
            "reconcile", kind.toString().startsWith("Backup") ? "delete" : "forceDelete");
  }

  @ParameterizedTest
  @MethodSource("kinds")
  <R extends ExtensionResource<?, ?>> void aFailedShootStopsOnlyTheKindsThatDependOnIt(
      Sample<R> kind, TestSeed seed) {
    seed.updateShoot("status: {lastOperation: {state: Failed}}");
    Recorder<R> actuator = new Recorder<>();
    seed.start(kind.with(actuator).workers(1).build());
    R resource = kind.create(seed);

    kind.created(seed.anotherShoot());

    boolean goesOn = SETTLED.contains(kind.toString()) || kind.type() == BackupEntry.class;
    assertThat(seed.get(resource).lastOperation().isPresent()).isEqualTo(goesOn);
  }

  @Test
  void allControllersOfAProcessShareOneWatchOfClusters(TestSeed seed) {
    seed.start(Sample.all().map(AllKindsTest::idle).toArray(Controller[]::new));

    assertThat(seed.requests())
        .filteredOn(request -> request.path().endsWith("/clusters?resourceVersion=0"))
        .hasSize(1);
  }

  private static <R extends ExtensionResource<?, ?>> Controller idle(Sample<R> kind) {
    return kind.with(new Recorder<>()).build();
  }

  private static <R extends ExtensionResource<?, ?>> void play(
      TestSeed seed, Recorder<R> actuator, R resource, String verb, OperationType type) {
    Runnable request =
        verb.equals("delete")
            ? () -> seed.delete(resource)
            : () -> seed.requestOperation(resource, verb);
    int before = seed.requests().size();
    actuator.calls.clear();
    actuator.fail(verb, new IOException("no"));
    request.run();
    seed.await(resource, "fail", now -> now.lastError().isPresent());
    actuator.succeed(verb);
    request.run();
    if (verb.equals("delete")) {
      seed.awaitGone(resource);
    } else {
      seed.awaitSucceeded(resource, type);
      seed.await(resource, "lose its request", now -> Annotations.operation(now).isEmpty());
    }

    String kind = resource.getKind();
    String row =
        IRREGULAR
            .lines()
            .filter(line -> line.startsWith(kind + " " + verb))
            .map(line -> line.substring(line.indexOf('|') + 1))
            .findFirst()
            .orElse(REGULAR.get(verb));
    List<String> lines = List.of(row.replace("@", kind).split("\\|", -1));
    assertThat(
            seed.requests().stream()
                .skip(before)
                .filter(sent -> sent.body().contains("lastOperation"))
                .map(
                    sent ->
                        RawJson.of(sent.body())
                            .at("status", "lastOperation")
                            .orElseThrow()
                            .as(LastOperation.class))
                .map(last -> last.type() + " " + last.description())
                .distinct())
        .containsExactly(
            type + " " + lines.get(0),
            type + " " + lines.get(2) + ": no",
            type + " " + lines.get(1));
    assertThat(actuator.calls).containsExactly(verb, verb);
  }

  /** That of Gardener's own example, where that lies beside the checkout. */
  private static String spec(Sample<?> kind) throws IOException {
    Path example =
        Path.of(
            System.getProperty("trowel.shared"),
            "data/gardener/examples",
            "extensions-" + kind.toString().toLowerCase(Locale.ROOT) + ".yaml");
    if (!Files.exists(example)) {
      return kind.spec();
    }
    ObjectNode spec =
        new KubernetesSerialization()
            .unmarshal(Files.readString(example), ObjectNode.class)
            .withObjectProperty("spec");
    return spec.put("type", "acme").without("secretRef").toString();
  }
}
