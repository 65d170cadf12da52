package dev.trowel.storageclass;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.json.MergePatch;
import dev.trowel.storageclass.internal.Classes;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.ClassResult;
import dev.trowel.storageclass.plan.MigrationReport;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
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

  /** Ends a run as a crash would: no handler of the product's sees it. */
  static final class Crash extends Error {}

  TestSeed seed;
  Api api;
  ClassStore store;

  /** The writes that were attempted through {@link #cluster}, each as {@link #label} words it. */
  final List<String> writes = new CopyOnWriteArrayList<>();

  @BeforeEach
  void emptyTheCluster(TestSeed given) {
    org.awaitility.Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
    seed = given;
    api = new Api(seed.client());
    store = new ClassStore(api, "kube-system");
    empty();
  }

  void empty() {
    api.send("DELETE", ClassStore.CLASSES.path(""), "application/json", null);
    store.journals().forEach(journal -> api.delete(Journal.KIND, journal.key()));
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
    return api.create(ClassStore.CLASSES, "", yaml(patches), "?fieldManager=helm").json();
  }

  ObjectNode standard() {
    return store.find("standard").orElseThrow();
  }

  TargetCluster cluster() {
    return cluster(request -> {});
  }

  /** The cluster, with a hook before each request. */
  TargetCluster cluster(Consumer<HttpRequest> hook) {
    return TargetCluster.connectedBy(
        () ->
            LocalApiServer.shared()
                .newClient(
                    new Interceptor() {
                      @Override
                      public void before(
                          BasicBuilder builder, HttpRequest request, RequestTags tags) {
                        if (!label(request).isEmpty()) {
                          writes.add(label(request));
                        }
                        hook.accept(request);
                      }
                    }));
  }

  /** The cluster, with code that runs once before the first write with this label. */
  TargetCluster before(String label, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    return cluster(
        request -> {
          if (label(request).equals(label) && done.compareAndSet(false, true)) {
            action.run();
          }
        });
  }

  /** Such as "POST journal" or "DELETE class"; empty for a read or a dry run. */
  static String label(HttpRequest request) {
    boolean changesNothing =
        request.method().equals("GET")
            || (request.uri() + " " + request.bodyString())
                .matches("(?s).*(dryRun|SelfSubjectAccessReview).*");
    return changesNothing
        ? ""
        : request.method()
            + (request.uri().getPath().contains("configmaps") ? " journal" : " class");
  }

  /** Lets the server carry a request out, without the sender hearing of it. */
  void deliver(HttpRequest request) {
    String query = request.uri().getRawQuery() == null ? "" : "?" + request.uri().getRawQuery();
    api.send(
        request.method(),
        request.uri().getRawPath() + query,
        request.method().equals("PATCH") ? "application/merge-patch+json" : "application/json",
        request.bodyString());
  }

  static KubernetesClientException noAnswer() {
    return new KubernetesClientException("no answer", new IOException("connection reset"));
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
