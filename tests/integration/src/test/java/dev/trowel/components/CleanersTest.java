package dev.trowel.components;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.Extension;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.ResourceManager.Health;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Components that exist only during a deletion. */
@WithSeed
class CleanersTest extends DeclarationStories {
  private static final Components<Extension> BASE = named("acme").inSeed(configMaps("agent"));
  private static final Component<Extension> IN_SHOOT =
      inShoot("cleaner", "broom").onlyDuringDeletion();
  private static final Duration BRIEF = Duration.ofMillis(500);

  @Test
  void aCleanerRunsAfterTheOthersAreGoneAndSurvivesARepeatedDeletion() throws Exception {
    Components<Extension> impatient = BASE.with(IN_SHOOT.withReadinessWait(BRIEF));
    call().run(impatient::reconcile);
    assertThat(deployed()).containsOnlyKeys("agent");
    seed.resourceManager().setHealth("ConfigMap", "broom", Health.PROGRESSING);

    assertThatThrownBy(() -> call().run(impatient::delete)).hasMessageContaining("cleaner");
    Map<String, String> running = deployed();
    assertThat(running).containsOnlyKeys("broom");
    assertThatThrownBy(() -> call().run(impatient::delete)).hasMessageContaining("cleaner");
    assertThat(deployed()).isEqualTo(running);

    seed.resourceManager().setHealth("ConfigMap", "broom", Health.HEALTHY);
    call().run(BASE.with(IN_SHOOT)::delete);
    assertThat(managedResources()).isEmpty();
    assertThat(deployed()).isEmpty();
  }

  @Test
  @Tag("slow")
  void aCleanerThatHangsIsRemovedWhereNoneRuns() throws Exception {
    Components<Extension> declared = named("acme").with(IN_SHOOT.withReadinessWait(BRIEF));
    seed.resourceManager().setHealth("ConfigMap", "broom", Health.PROGRESSING);
    String asleep = "spec: {shoot: {spec: {hibernation: {enabled: true}}}}";
    String leaving = "spec: {shoot: {metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}}}";

    for (FakeContext.Call<Extension> next :
        List.<FakeContext.Call<Extension>>of(
            declared::forceDelete,
            declared::migrate,
            named("acme")::delete,
            (extension, context) -> call("acme", asleep).run(declared::delete),
            (extension, context) -> call("acme", leaving).run(declared::delete))) {
      assertThatThrownBy(() -> call().run(declared::delete)).hasMessageContaining("cleaner");
      assertThat(deployed()).containsOnlyKeys("broom");

      call().run(next);

      assertThat(deployed()).isEmpty();
      assertThat(managedResources()).isEmpty();
    }
  }

  @Test
  void aJobIsAwaitedUntilItIsCompleteAndItsFailureIsReported() throws Exception {
    Job job =
        new KubernetesSerialization()
            .unmarshal(
                """
                apiVersion: batch/v1
                kind: Job
                metadata: {name: sweep}
                spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
                """,
                Job.class);
    Component<Extension> cleaner =
        Component.<Extension>of(ManagedObjects.forSeed("cleaner"), (it, shoot) -> List.of(job))
            .onlyDuringDeletion();
    Components<Extension> impatient = named("acme").with(cleaner.withReadinessWait(BRIEF));
    Components<Extension> patient = named("acme").with(cleaner);
    assertThatThrownBy(() -> call().run(impatient::delete));
    assertThat(deployed()).containsOnlyKeys("sweep");
    assertThatThrownBy(() -> call().run(impatient::delete))
        .hasMessageContaining("sweep has not completed");

    finish("FailureTarget", "Failed", "");
    assertThatThrownBy(() -> call().run(patient::delete)).hasMessageContaining("sweep has failed");

    admin.delete(seed.resourceManager().objectsInSeed().get(0));
    seed.resourceManager().sync();
    finish("SuccessCriteriaMet", "Complete", "\"completionTime\": \"2026-01-01T00:00:01Z\",");
    call().run(patient::delete);
    assertThat(deployed()).isEmpty();
  }

  @Test
  void aCleanerThatCannotBeRenderedFailsAReconcileButNoDeletion() throws Exception {
    call().run(BASE::reconcile);
    Component<Extension> cleaner =
        Component.of(
            ManagedObjects.forSeed("cleaner"),
            (extension, shoot) -> List.of(configMap("broom", shoot.certificateSecret("acme"))));
    Components<Extension> declared =
        BASE.serverCertificate("acme").with(cleaner.onlyDuringDeletion());

    assertThatThrownBy(() -> call().run(declared::reconcile)).hasMessageContaining("is a cleaner");
    FakeContext<Extension> deletion = call();
    deletion.run(declared::delete);

    assertThat(deletion.events()).anyMatch(event -> event.contains("is a cleaner"));
    assertThat(managedResources()).isEmpty();
  }

  @Test
  void aCleanerIsNotSkippedForAnIoError() {
    Component<Extension> cleaner =
        Component.of(
            ManagedObjects.forSeed("cleaner"),
            (extension, shoot) -> {
              throw new IOException("no answer");
            });

    assertThatThrownBy(() -> call().run(named("acme").with(cleaner.onlyDuringDeletion())::delete))
        .hasRootCauseMessage("no answer");
  }

  /** Writes the status that the Job controller would. */
  private void finish(String interim, String outcome, String moreFields) {
    admin.send(
        "PATCH",
        ResourceKind.of(Job.class).path(seed.namespace()) + "/sweep/status",
        "application/merge-patch+json",
        """
        {"status": {"startTime": "2026-01-01T00:00:00Z", %s
          "conditions": [{"type": "%s", "status": "True"}, {"type": "%s", "status": "True"}]}}
        """
            .formatted(moreFields, interim, outcome));
  }
}
