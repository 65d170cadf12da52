package dev.trowel.storageclass;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.storageclass.internal.Classes;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.ClassResult;
import dev.trowel.storageclass.plan.MigrationReport;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** The base of tests on a real API server, which starts each test with no class and no journal. */
@WithSeed
abstract class Bench {
  static final StorageClassMigration STANDARD = StorageClassMigration.standard();
  static final String LIVE =
      "{metadata: {name: standard, labels: {team: a}, annotations:"
          + " {storageclass.kubernetes.io/is-default-class: 'true'}}, provisioner: disk,"
          + " parameters: {type: ssd}}";
  static final String WANTED =
      "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: standard}, provisioner:"
          + " disk, parameters: {type: ssd}, volumeBindingMode: WaitForFirstConsumer}";
  static final DesiredClasses DESIRED = DesiredClasses.fromYaml(WANTED);

  TestSeed seed;
  ApiClient api;
  ClassStore store;

  @BeforeEach
  void emptyTheCluster(TestSeed given) {
    org.awaitility.Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
    seed = given;
    api = ApiClient.of(seed.client());
    store = new ClassStore(api, "kube-system");
    empty();
  }

  void empty() {
    api.send("DELETE", ClassStore.CLASSES.path(""), "application/json", null);
    store.journals().forEach(api::delete);
  }

  static ObjectNode yaml(String... patches) {
    return Stream.of(patches)
        .map(
            text ->
                new KubernetesSerialization(new ObjectMapper(), false)
                    .unmarshal("#\n" + text, ObjectNode.class))
        .reduce(Json.object(), MergePatch::apply);
  }

  static DesiredClasses desired(String... patchesOfWanted) {
    return DesiredClasses.fromYaml(
        Stream.of(patchesOfWanted)
            .map(patch -> yaml(WANTED, patch).toString())
            .collect(joining("\n---\n")));
  }

  ObjectNode create(String... patches) {
    return api.managedBy("helm").create(ClassStore.CLASSES, "", yaml(patches)).json();
  }

  ObjectNode standard() {
    return store.find("standard").orElseThrow();
  }

  /** The cluster, behind the test's fault injector. */
  TargetCluster cluster() {
    return TargetCluster.connectedBy(() -> seed.faults().newClient(LocalApiServer.shared()));
  }

  /** The cluster, with code that runs once before the first write with this label. */
  TargetCluster before(String label, Runnable action) {
    seed.faults().beforeNext(labelled(label), action);
    return cluster();
  }

  /** The writes that were attempted through {@link #cluster}, each as {@link #label} words it. */
  List<String> writes() {
    return seed.requests().stream().filter(ApiRequest::isWrite).map(Bench::label).toList();
  }

  static Predicate<ApiRequest> labelled(String label) {
    return request -> request.isWrite() && label(request).equals(label);
  }

  /** Such as "POST journal" or "DELETE class". */
  private static String label(ApiRequest request) {
    return request.method() + (request.path().contains("configmaps") ? " journal" : " class");
  }

  static List<ClassOutcome> outcomes(MigrationReport report) {
    return report.classes().stream().map(ClassResult::outcome).toList();
  }

  void assertReplacedAndTidy() {
    ObjectNode result = standard();
    assertThat(result.path("volumeBindingMode").asText()).isEqualTo("WaitForFirstConsumer");
    assertThat(Classes.creatable(result).get("metadata")).isEqualTo(yaml(LIVE).get("metadata"));
    assertThat(store.journals()).isEmpty();
  }
}
