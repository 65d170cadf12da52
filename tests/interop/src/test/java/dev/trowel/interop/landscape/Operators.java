package dev.trowel.interop.landscape;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.secrets.SignedCertificate;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import io.fabric8.kubernetes.api.model.Secret;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Stands in for etcd-druid and the Prometheus operator, which report success and run nothing. */
final class Operators {
  static final String ETCD_SERVICE = "etcd-main-client";

  private static final String OPERATION = "gardener.cloud/operation";

  private final Server seed;

  Operators(Server seed) {
    this.seed = seed;
  }

  void start() {
    serve(Kind.ETCD, this::reportEtcd);
    serve(Kind.ETCD_COPY, task -> reportAsDruid(task, "Succeeded", Json.object()));
    serve(Kind.PROMETHEUS, this::reportPrometheus);
  }

  /** Answers the gardenlet's request for a last snapshot before a migration. */
  static void takeSnapshot(Socket client, Server seed, String namespace) throws Exception {
    Secret secret =
        seed.api()
            .list(Source.all(Secret.class).in(namespace).labelled("name=etcd-server-main"))
            .max(comparing(it -> it.getMetadata().getCreationTimestamp()))
            .orElseThrow();
    SignedCertificate server = SignedCertificate.read(secret);
    Sockets.answer(
        client,
        server.privateKey(),
        server.chain(),
        "HTTP/1.1 200 OK\nContent-Length: 0\nConnection: close\n");
  }

  /** The gardenlet installs the CRDs some time after its start. */
  private void serve(Kind kind, Loop.Action action) {
    Sockets.inBackground(
        kind.toString(),
        () -> {
          Waiting.until(
              kind + " is served",
              Duration.ofMinutes(15),
              () -> assertThat(seed.api().serves(kind.all())).isTrue());
          Loop loop = new Loop(kind.toString());
          Supplier<List<AnyObject>> objects = loop.watch(seed, kind.all());
          loop.start(() -> loop.forEach(objects.get(), action));
        });
  }

  private void reportEtcd(AnyObject etcd) {
    if (etcd.annotations().containsKey(OPERATION)) {
      seed.patch(etcd, "metadata: {annotations: {%s: null}}".formatted(OPERATION));
    }
    if (etcd.name().equals("etcd-main") && !etcd.json().has("status")) {
      seed.apply(
          """
          apiVersion: v1
          kind: Service
          metadata: {name: %s, namespace: %s}
          spec: {ports: [{port: 8080}]}
          """
              .formatted(ETCD_SERVICE, etcd.namespace()));
    }
    reportAsDruid(etcd, "AllMembersUpdated", Json.object().put("ready", true));
  }

  private void reportAsDruid(AnyObject object, String condition, ObjectNode status) {
    if (object.json().at("/status/observedGeneration").asLong() != object.generation()) {
      ArrayNode conditions = Server.trueConditions(condition);
      conditions.forEach(
          it -> ((ObjectNode) it).set("lastUpdateTime", it.get("lastTransitionTime")));
      seed.patchStatus(
          object,
          status.put("observedGeneration", object.generation()).set("conditions", conditions));
    }
  }

  private void reportPrometheus(AnyObject prometheus) {
    long generation = prometheus.generation();
    if (Server.condition(prometheus, "Available").path("observedGeneration").asLong()
        != generation) {
      int replicas = prometheus.json().at("/spec/replicas").asInt(1);
      ArrayNode conditions = Server.trueConditions("Available", "Reconciled");
      conditions.forEach(it -> ((ObjectNode) it).put("observedGeneration", generation));
      seed.patchStatus(
          prometheus,
          Json.object()
              .put("paused", false)
              .put("replicas", replicas)
              .put("updatedReplicas", replicas)
              .put("availableReplicas", replicas)
              .put("unavailableReplicas", 0)
              .set("conditions", conditions));
    }
  }
}
