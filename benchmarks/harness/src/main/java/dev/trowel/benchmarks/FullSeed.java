package dev.trowel.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.Feed;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Source;
import dev.trowel.core.internal.cluster.Clusters;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.json.MergePatch;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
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
  private static final ResourceKind<Infrastructure> KIND = ResourceKind.of(Infrastructure.class);

  private final LocalApiServer server = LocalApiServer.start();
  private final Api api = new Api(server.client());
  private final Feed<Infrastructure> feed = new Feed<>(api, Source.all(KIND));
  private final BlockingQueue<Long> successes = new LinkedBlockingQueue<>();
  private final List<ObjectKey> keys;

  FullSeed(int shoots, int profileKilobytes) throws IOException {
    try (Gardenlet first = Gardenlet.forShoot(server.client(), "crds")) {
      first.install(Infrastructure.class);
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
          ObjectNode cluster = Fixtures.named(key.namespace());
          cluster
              .putObject("spec")
              .setAll(
                  Map.of(
                      "cloudProfile", profiles.get(Math.floorMod(key.hashCode(), profiles.size())),
                      "shoot", Fixtures.shoot(key.name(), "profile", 4)));
          api.create(Clusters.KIND, "", cluster);
        });
    String version = feed.list(false, none -> {});
    new Thread(() -> observe(version), "observer").start();
  }

  Path kubeconfig() {
    return server.kubeconfig();
  }

  List<ObjectKey> keys() {
    return keys;
  }

  /** Replaces all Infrastructures by new ones that ask for a reconcile. */
  void recreate() {
    forAll(
        key -> {
          if (api.get(KIND, key).isPresent()) {
            api.patch(
                KIND,
                key,
                Api.Part.MAIN,
                Json.object().set("metadata", Json.object().putNull("finalizers")));
            api.delete(KIND, key);
          }
          ObjectNode object = MergePatch.apply(Fixtures.named(key.name()), request());
          object.putObject("spec").put("type", "scripted").put("region", "region-1");
          api.create(KIND, key.namespace(), object);
        });
  }

  void request(ObjectKey key) {
    api.patch(KIND, key, Api.Part.MAIN, request());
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
    feed.close();
    server.close();
  }

  /** A request is answered once, by the first success after its annotation has gone. */
  private void observe(String version) {
    Set<String> asked = new HashSet<>();
    try {
      feed.watch(
          version,
          Duration.ofDays(1),
          Duration.ZERO,
          (object, deleted, reached) -> {
            if (object == null || deleted) {
              return;
            }
            if (Annotations.operation(object).isPresent()) {
              asked.add(object.uid());
            } else if (object.lastOperation().filter(LastOperation::succeeded).isPresent()
                && asked.remove(object.uid())) {
              successes.add(System.nanoTime());
            }
          });
    } catch (IOException ended) {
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
