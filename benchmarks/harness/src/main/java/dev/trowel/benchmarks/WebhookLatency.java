package dev.trowel.benchmarks;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Ordering;
import com.google.common.io.Closer;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Times the same write in several namespaces of one server, in a shuffled order. Each write drops
 * the Ensurer's change, as the gardenlet's do, so each needs a patch.
 */
@Command(
    name = "webhook",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "A write with each Ensurer, with webhooks that answer at once, and with none.")
final class WebhookLatency implements Callable<Integer> {
  private static final String PROVIDER_LABEL = "shoot.gardener.cloud/provider";

  /** A namespace whose writes pass the webhook of one provider type. */
  private record Route(String name, String provider, boolean mutates) {
    /** Answers at once with the Ensurer's patch, and so shows what the server spends on that. */
    static final Route REPLAY = new Route("replay", "replay", true);

    /** Answers at once with no patch. */
    static final Route FLOOR = new Route("floor", "floor", false);

    static final Route NONE = new Route("none", "none", false);

    static Route of(Contender contender) {
      return new Route(contender.name(), contender.equals(Contender.GO) ? "go" : "scripted", true);
    }

    String namespace() {
      return "shoot--test--" + provider;
    }
  }

  /** An object, where in it the Ensurer makes its change, and how that is recognized. */
  private record Load(
      ResourceKind<AnyObject> kind,
      ObjectNode object,
      String changed,
      Predicate<JsonNode> isEnsured) {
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
      return isEnsured.test(Json.read(answer, JsonNode.class).at(changed));
    }
  }

  private final List<Load> loads =
      List.of(
          new Load(
              ResourceKind.untyped("apps", "v1", "Deployment", "deployments", true),
              Fixtures.apiServer(),
              "/spec/template/spec/containers/0/args",
              args -> args.toString().contains("--cloud-provider=external")),
          new Load(
              ResourceKind.untyped(OperatingSystemConfig.class),
              Fixtures.nodeConfig(),
              "/spec/files/0",
              file -> textOf(file).contains("maxPods: 64")));

  private final AtomicInteger floorCalls = new AtomicInteger();

  @Option(names = "--writes", description = "Timed writes of each object on each route.")
  int writes = 600;

  @Option(names = "--warm-up", description = "Writes before those, which are not timed.")
  int warmUp = 200;

  @Mixin Contender.Choice choice = new Contender.Choice();

  @Override
  public Integer call() throws IOException {
    checkArgument(
        writes > 0 && warmUp >= 0, "--writes must be positive, and --warm-up not negative");
    List<Contender> contenders = choice.build();
    List<Route> routes = new ArrayList<>(Lists.transform(contenders, Route::of));
    Collections.addAll(routes, Route.REPLAY, Route.FLOOR, Route.NONE);
    checkArgument(
        routes.stream().map(Route::provider).distinct().count() == routes.size(),
        "--only may name one provider beside go");
    Figures figures = new Figures();
    try (Closer running = Closer.create()) {
      LocalApiServer server = LocalApiServer.start();
      running.register(server::close);
      LoopbackWebhooks floor = new LoopbackWebhooks(server.kubeconfig());
      running.register(floor::close);
      ApiClient api = ApiClient.of(server.client()).withoutRepeats();
      routes.forEach(route -> prepare(api, route));
      Map<String, Subject> providers = new HashMap<>();
      for (Contender contender : contenders) {
        long start = System.nanoTime();
        Subject provider = start(contender, server);
        running.register(provider::close);
        provider.waitUntil("the Ensurer is called", () -> isEnsured(api, Route.of(contender)));
        figures
            .column(contender.name())
            .add("First start, with new keys, s", (System.nanoTime() - start) / 1e9);
        providers.put(contender.name(), provider);
      }
      loads.forEach(load -> registerFloors(api, floor, load, routes.get(0)));
      Map<String, Double> cpu = Map.copyOf(Maps.transformValues(providers, Subject::cpuSeconds));
      loads.forEach(load -> note(figures, load, measure(api, load, routes)));
      providers.forEach(
          (name, provider) -> {
            double seconds = provider.cpuSeconds() - requireNonNull(cpu.get(name));
            figures
                .column(name)
                .add("CPU for each write, ms", 1000 * seconds / loads.size() / (warmUp + writes));
            provider.noteMemory(figures.column(name));
          });
    }
    figures.print("Webhooks, " + writes + " writes");
    return 0;
  }

  private static Subject start(Contender contender, LocalApiServer server) throws IOException {
    int port = ChildJvm.freePort();
    List<String> flags =
        Lists.newArrayList(
            "--kubeconfig=" + server.kubeconfig(),
            "--webhooks",
            "--webhook-config-namespace=default",
            "--webhook-config-mode=url",
            "--webhook-config-url=127.0.0.1:" + port,
            "--webhook-config-server-host=127.0.0.1",
            "--webhook-config-server-port=" + port);
    if (contender.equals(Contender.GO)) {
      flags.add("--type=" + Route.of(contender).provider());
      flags.add("--webhook-config-cert-dir=" + server.kubeconfig().resolveSibling("go-peer"));
    }
    return new Subject(Map.of(), contender.script(), flags.toArray(String[]::new));
  }

  private static String textOf(JsonNode file) {
    return new String(Base64.getDecoder().decode(file.at("/content/inline/data").asText()), UTF_8);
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
  private void registerFloors(ApiClient api, LoopbackWebhooks floor, Load load, Route ensured) {
    String change = load.changeIn(write(api, load.path(ensured), load.patch(0)));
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

  private boolean isEnsured(ApiClient api, Route route) {
    Load load = loads.get(0);
    try {
      return load.isChangedIn(write(api, load.path(route), load.patch(0)));
    } catch (KubernetesClientException notYetServed) {
      return false;
    }
  }

  private ListMultimap<Route, Double> measure(ApiClient api, Load load, List<Route> all) {
    ListMultimap<Route, Double> millis =
        MultimapBuilder.treeKeys(Ordering.explicit(all)).arrayListValues().build();
    List<Route> routes = new ArrayList<>(all);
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
            load.isChangedIn(answer) == route.mutates()
                && (floorCalls.get() > calls) == route.equals(Route.FLOOR),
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

  private static void note(Figures figures, Load load, ListMultimap<Route, Double> millis) {
    for (int percentile : List.of(50, 99)) {
      String row =
          "%s, %d KB, p%d, ms"
              .formatted(load.kind().kind(), load.patch(0).length() / 1024, percentile);
      for (Route route : millis.keySet()) {
        figures
            .column(route.name())
            .add(row, Quantiles.percentiles().index(percentile).compute(millis.get(route)));
      }
    }
  }
}
