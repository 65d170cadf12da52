package dev.trowel.benchmarks;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times the same write in four namespaces of one server, in a shuffled order. Each write drops the
 * Ensurer's change, as the gardenlet's do, so each needs a patch.
 */
@Command(
    name = "webhook",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "A write with the Ensurer, with webhooks that answer at once, and with none.")
final class WebhookLatency implements Callable<Integer> {
  private static final String PROVIDER = "examples/scripted-provider/run";
  private static final String PROVIDER_LABEL = "shoot.gardener.cloud/provider";

  private enum Route {
    ENSURER("scripted"),
    /** Answers at once with the Ensurer's patch, and so shows what the server spends on that. */
    REPLAY("replay"),
    /** Answers at once with no patch. */
    FLOOR("floor"),
    NONE("none");

    final String provider;

    Route(String provider) {
      this.provider = provider;
    }

    String namespace() {
      return "shoot--test--" + provider;
    }
  }

  /** An object, and where in it the Ensurer makes its change. */
  private record Load(ResourceKind<AnyObject> kind, ObjectNode object, String changed) {
    String path(Route route) {
      return kind.path(new ObjectKey(route.namespace(), object.at("/metadata/name").asText()));
    }

    String patch(int round) {
      ObjectNode patch = object.deepCopy();
      patch.withObject("/metadata/annotations").put("round", Integer.toString(round));
      return Json.text(patch);
    }

    /** The JSON patch that makes the change which a stored object shows. */
    String changeIn(String stored) {
      ObjectNode step = Json.object().put("op", "replace").put("path", changed);
      return Json.text(List.of(step.set("value", Json.read(stored, JsonNode.class).at(changed))));
    }

    boolean isChangedIn(String answer) {
      return !Json.read(answer, JsonNode.class).at(changed).equals(object.at(changed));
    }
  }

  private final List<Load> loads =
      List.of(
          new Load(
              ResourceKind.untyped("apps", "v1", "Deployment", "deployments", true),
              Fixtures.apiServer(),
              "/spec/template/spec/containers/0/args"),
          new Load(
              ResourceKind.untyped(OperatingSystemConfig.class),
              Fixtures.nodeConfig(),
              "/spec/files/0"));

  private final AtomicInteger floorCalls = new AtomicInteger();

  @Option(names = "--writes", description = "Timed writes of each object on each route.")
  int writes = 600;

  @Option(names = "--warm-up", description = "Writes before those, which are not timed.")
  int warmUp = 200;

  @Override
  public Integer call() throws IOException {
    checkArgument(
        writes > 0 && warmUp >= 0, "--writes must be positive, and --warm-up not negative");
    Subject.build(PROVIDER);
    try (LocalApiServer server = LocalApiServer.start();
        LoopbackWebhooks floor = new LoopbackWebhooks(server.kubeconfig())) {
      ApiClient api = ApiClient.of(server.client()).withoutRepeats();
      for (Route route : Route.values()) {
        prepare(api, route);
      }
      int port = ChildJvm.freePort();
      String kubeconfig = "--kubeconfig=" + server.kubeconfig();
      try (Subject without = new Subject(Map.of(), PROVIDER, kubeconfig);
          Subject with =
              new Subject(
                  Map.of(),
                  PROVIDER,
                  kubeconfig,
                  "--webhooks",
                  "--webhook-config-namespace=default",
                  "--webhook-config-mode=url",
                  "--webhook-config-url=127.0.0.1:" + port,
                  "--webhook-config-server-host=127.0.0.1",
                  "--webhook-config-server-port=" + port)) {
        without.waitUntil("it runs", () -> without.output().contains("controllers are running"));
        with.waitUntil("the Ensurer is called", () -> isEnsured(api));
        double atStart = with.residentMiB();
        loads.forEach(load -> registerFloors(api, floor, load));
        System.out.printf(
            "%-40s%10s%10s%10s%10s%10s%10s%n",
            writes + " writes", "ENSURER", "REPLAY", "FLOOR", "NONE", "TO FLOOR", "TO REPLAY");
        loads.forEach(load -> report(load, measure(api, load)));
        System.out.printf(
            Locale.ROOT,
            "Memory, MiB: %.1f without webhooks; with them %.1f at the start and %.1f (%+.1f) at"
                + " the end%n",
            without.residentMiB(),
            atStart,
            with.residentMiB(),
            with.residentMiB() - without.residentMiB());
      }
    }
    return 0;
  }

  private void prepare(ApiClient api, Route route) {
    Gardenlet shoot = Gardenlet.forShoot(api.fabric8(), route.provider);
    shoot.install(Infrastructure.class);
    shoot.install(OperatingSystemConfig.class);
    api.createOrPatch(
        ResourceKind.untyped(Namespace.class),
        ObjectKey.clusterScoped(shoot.namespace()),
        json -> json.withObject("/metadata/labels").put(PROVIDER_LABEL, route.provider));
    loads.forEach(load -> api.create(load.kind(), shoot.namespace(), load.object().deepCopy()));
  }

  /** Returns once the server calls both. */
  private void registerFloors(ApiClient api, LoopbackWebhooks floor, Load load) {
    String change = load.changeIn(write(api, load.path(Route.ENSURER), load.patch(0)));
    String patch = Base64.getEncoder().encodeToString(change.getBytes(UTF_8));
    register(
        api,
        load,
        Route.FLOOR,
        floor.serve(
            review -> {
              floorCalls.incrementAndGet();
              return LoopbackWebhooks.allow(review);
            }));
    register(api, load, Route.REPLAY, floor.serve(review -> allowWith(patch, review)));
    Waiting.until(
        "the replay is called",
        () -> load.isChangedIn(write(api, load.path(Route.REPLAY), load.patch(0))));
  }

  private static String allowWith(String patch, String review) {
    ObjectNode answer = Json.read(LoopbackWebhooks.allow(review), ObjectNode.class);
    answer.withObjectProperty("response").put("patchType", "JSONPatch").put("patch", patch);
    return Json.text(answer);
  }

  private static void register(ApiClient api, Load load, Route route, JsonNode address) {
    api.send(
        "POST",
        "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations",
        "application/json",
        """
        {"metadata": {"name": "%1$s-%2$s"}, "webhooks": [{"name": "%1$s.trowel.dev",
          "clientConfig": %3$s, "sideEffects": "None", "admissionReviewVersions": ["v1"],
          "matchPolicy": "Exact", "namespaceSelector": {"matchLabels": {"%4$s": "%1$s"}},
          "rules": [{"operations": ["UPDATE"], "apiGroups": ["*"], "apiVersions": ["*"],
            "resources": ["%2$s"]}]}]}
        """
            .formatted(route.provider, load.kind().plural(), address, PROVIDER_LABEL));
  }

  private boolean isEnsured(ApiClient api) {
    Load load = loads.get(0);
    try {
      return load.isChangedIn(write(api, load.path(Route.ENSURER), load.patch(0)));
    } catch (KubernetesClientException notYetServed) {
      return false;
    }
  }

  private ListMultimap<Route, Double> measure(ApiClient api, Load load) {
    ListMultimap<Route, Double> millis = ArrayListMultimap.create();
    List<Route> routes = new ArrayList<>(List.of(Route.values()));
    Random random = new Random(1);
    for (int round = 1; round <= warmUp + writes; round++) {
      String patch = load.patch(round);
      Collections.shuffle(routes, random);
      for (Route route : routes) {
        String path = load.path(route);
        int calls = floorCalls.get();
        long start = System.nanoTime();
        String answer = write(api, path, patch);
        double taken = (System.nanoTime() - start) / 1e6;
        checkState(
            load.isChangedIn(answer) == (route == Route.ENSURER || route == Route.REPLAY)
                && (floorCalls.get() > calls) == (route == Route.FLOOR),
            "the write to %s did not pass its own webhook alone",
            path);
        if (round > warmUp) {
          millis.put(route, taken);
        }
      }
    }
    return millis;
  }

  private static String write(ApiClient api, String path, String patch) {
    return api.send("PATCH", path, "application/merge-patch+json", patch);
  }

  private static void report(Load load, ListMultimap<Route, Double> millis) {
    for (int percentile : List.of(50, 99)) {
      Quantiles.ScaleAndIndex at = Quantiles.percentiles().index(percentile);
      double ensurer = at.compute(millis.get(Route.ENSURER));
      double replay = at.compute(millis.get(Route.REPLAY));
      double floor = at.compute(millis.get(Route.FLOOR));
      System.out.printf(
          Locale.ROOT,
          "%-40s%10.2f%10.2f%10.2f%10.2f%10.2f%10.2f%n",
          "%s, %d KB, p%d, ms"
              .formatted(load.kind().kind(), load.patch(0).length() / 1024, percentile),
          ensurer,
          replay,
          floor,
          at.compute(millis.get(Route.NONE)),
          ensurer / floor,
          ensurer / replay);
    }
  }
}
