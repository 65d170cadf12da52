package dev.trowel.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A seed full of shoots, and a gardenlet that asks for reconciles and notes when they succeed. */
final class FullSeed implements AutoCloseable {
  private final ResourceKind<AnyObject> kind;
  private final LocalApiServer server = LocalApiServer.start();
  private final ApiClient api = ApiClient.of(server.client());
  private final Watch watch;
  private final BlockingQueue<Long> successes = new LinkedBlockingQueue<>();
  private final List<ObjectKey> keys;

  FullSeed(int shoots, int profileKilobytes) throws IOException {
    this(Infrastructure.class, shoots, profileKilobytes, Fixtures.Variety.THREE);
  }

  <R extends ExtensionResource<?, ?>> FullSeed(
      Class<R> type, int shoots, int profileKilobytes, Fixtures.Variety variety) {
    kind = ResourceKind.untyped(type);
    try (Gardenlet first = Gardenlet.forShoot(server.client(), "crds")) {
      first.install(Infrastructure.class);
      first.install(type);
      first.install(DNSRecord.class); // Every seed has this kind, and the owner check watches it.
    }
    keys =
        IntStream.range(0, shoots)
            .mapToObj(i -> new ObjectKey("shoot--load--s" + i, "s" + i))
            .toList();
    List<ObjectNode> profiles =
        IntStream.range(0, 3)
            .mapToObj(i -> Fixtures.profile("profile-" + i, profileKilobytes))
            .toList();
    forAll(
        key -> {
          ObjectNode namespace = Fixtures.named(key.namespace());
          namespace.withObject("/metadata/labels").put("gardener.cloud/role", "shoot");
          api.create(ResourceKind.untyped(Namespace.class), "", namespace);
          ObjectNode shared = profiles.get(Math.floorMod(key.hashCode(), profiles.size()));
          ObjectNode profile =
              switch (variety) {
                case THREE -> shared;
                case NAMESPACED -> Fixtures.namespaced(shared, key.name());
                case UNRELATED -> Fixtures.profile(key.name(), profileKilobytes);
              };
          ObjectNode cluster = Fixtures.named(key.namespace());
          cluster
              .putObject("spec")
              .setAll(
                  Map.of(
                      "cloudProfile", profile, "shoot", Fixtures.shoot(key.name(), "profile", 4)));
          cluster.withObject("/spec/shoot/status").put("technicalID", key.namespace());
          api.create(ResourceKind.of(Cluster.class), "", cluster);
        });
    watch = server.client().resources(type).inAnyNamespace().watch(new Observer<R>());
  }

  Path kubeconfig() {
    return server.kubeconfig();
  }

  KubernetesClient client() {
    return server.client();
  }

  List<ObjectKey> keys() {
    return keys;
  }

  /** Replaces all Infrastructures by new ones that ask for a reconcile. */
  void recreate() {
    forAll(
        key -> {
          api.get(kind, key)
              .ifPresent(
                  old ->
                      api.delete(
                          api.writer(old)
                              .editJson(
                                  json -> json.withObject("/metadata").remove("finalizers"))));
          create(key, Json.object());
        });
  }

  /** Creates an object of the scripted provider that asks for a reconcile. */
  void create(ObjectKey key, ObjectNode spec) {
    ObjectNode object = MergePatch.apply(Fixtures.named(key.name()), request());
    object.putObject("spec").put("type", "scripted").put("region", "region-1").setAll(spec);
    api.create(kind, key.namespace(), object);
  }

  void request(ObjectKey key) {
    send(key, request());
  }

  /** Patches the spec and asks for a reconcile. */
  void request(ObjectKey key, ObjectNode spec) {
    send(key, request().set("spec", spec));
  }

  private void send(ObjectKey key, ObjectNode patch) {
    // Unguarded, since a read before it would count as a request of the subject.
    api.send("PATCH", kind.path(key), "application/merge-patch+json", Json.text(patch));
  }

  void requestAll() {
    forAll(this::request);
  }

  /** When each of the next so many successes was seen, in {@link System#nanoTime}. */
  List<Long> awaitSuccesses(Subject subject, int count) {
    subject.waitUntil("all requests are answered", () -> successes.size() >= count);
    List<Long> times = new ArrayList<>();
    successes.drainTo(times);
    return times;
  }

  /** The gardenlet's own are among them. */
  long requestsSoFar() {
    return RequestCounts.of(api, verb -> !verb.equals("WATCH"));
  }

  @Override
  public void close() {
    watch.close();
    server.close();
  }

  /**
   * A request is answered once, by the first success after its annotation has gone and its work has
   * begun. Go removes the annotation while the status still shows the success before.
   */
  private final class Observer<R extends ExtensionResource<?, ?>> implements Watcher<R> {
    private final Set<String> asked = new HashSet<>();
    private final Set<String> begun = new HashSet<>();

    @Override
    public void eventReceived(Action action, R object) {
      if (action != Action.ADDED && action != Action.MODIFIED) {
        return;
      }
      boolean pending = Annotations.operation(object).isPresent();
      if (pending) {
        asked.add(object.uid());
      }
      if (object.lastOperation().filter(LastOperation::succeeded).isEmpty()) {
        begun.add(object.uid());
      } else if (!pending && begun.remove(object.uid()) && asked.remove(object.uid())) {
        successes.add(System.nanoTime());
      }
    }

    @Override
    public void onClose(WatcherException cause) {
      successes.clear();
    }
  }

  private void forAll(Consumer<ObjectKey> action) {
    Parallel.forEach(keys, action);
  }

  private static ObjectNode request() {
    ObjectNode patch = Json.object();
    patch
        .withObject("/metadata/annotations")
        .put(Annotations.OPERATION, Annotations.OPERATION_RECONCILE)
        .put(Annotations.TIMESTAMP, Instant.now().toString());
    return patch;
  }
}
