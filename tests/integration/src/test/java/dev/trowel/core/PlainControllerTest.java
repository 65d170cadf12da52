package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.PlainController;
import dev.trowel.core.controller.Reconciler;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithSeed
class PlainControllerTest {
  private static final Duration NEVER = Duration.ofHours(1);
  private static final ConditionFactory SOON =
      await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(10));

  /** Name and size of each Gadget that a pass was run for. */
  private final List<String> passes = new CopyOnWriteArrayList<>();

  private TestSeed seed;
  private Source<Gadget> gadgets;

  @BeforeEach
  void install(TestSeed given) {
    seed = given;
    seed.install(Gadget.class);
    gadgets = Source.all(Gadget.class).in(seed.namespace());
  }

  @Test
  void aPassRunsAtStartUpAndForEachChangeOutsideTheStatus() {
    AnyObject gadget = Gadget.create(seed, "a", "{size: 1}");
    seed.start(noting().build());
    awaitPass("a 1");

    Gadget.patchStatus(seed, gadget, "size: 7");
    Gadget.create(seed, "b", "{size: 1}"); // Watch and queue keep their order.
    awaitPass("b 1");
    Gadget.patch(seed, gadget, "spec: {size: 2}");
    awaitPass("a 2");

    assertThat(passes).containsExactly("a 1", "b 1", "a 2");
  }

  @Test
  void aTriggerOfOnesOwnDecidesWhichChangesCount() {
    seed.start(noting().triggeredBy((before, after) -> after.getSpec().size() > 2).build());
    AnyObject gadget = Gadget.create(seed, "a", "{size: 1}");
    awaitPass("a 1");

    Gadget.patch(seed, gadget, "spec: {size: 2}");
    Gadget.create(seed, "b", "{size: 1}");
    awaitPass("b 1");
    Gadget.patch(seed, gadget, "spec: {size: 3}");
    awaitPass("a 3");

    assertThat(passes).containsExactly("a 1", "b 1", "a 3");
  }

  @Test
  void aFurtherWatchStartsPassesThatReadFromItsCache() {
    ObjectKey key = Gadget.create(seed, "a", "{size: 1}").key();
    Reconciler<Gadget> reading =
        (gadget, tools) -> {
          Optional<ConfigMap> map = tools.cache(ConfigMap.class).get(key);
          passes.add(map.map(found -> found.getData().get("k")).orElse("none"));
          return Outcome.done();
        };
    seed.start(
        PlainController.builder(gadgets, reading)
            .watch(Source.all(ConfigMap.class).in(seed.namespace()), map -> List.of(key))
            .build());
    awaitPass("none");

    ConfigMap map =
        ApiClient.of(seed.client())
            .createOrPatch(
                ResourceKind.of(ConfigMap.class),
                key,
                json -> json.putObject("data").put("k", "v"));
    awaitPass("v");
    ApiClient.of(seed.client()).delete(map);

    SOON.untilAsserted(() -> assertThat(passes).containsExactly("none", "v", "none"));
    assertThat(seed.requests()).noneMatch(request -> request.path().endsWith("/configmaps/a"));
  }

  @Test
  void anObjectThatDoesNotFitStopsNoOtherAndIsServedOnceItIsRepaired() {
    AnyObject bad = Gadget.create(seed, "a", "{size: large}");
    Gadget.create(seed, "b", "{size: 1}");
    seed.start(noting().triggeredBy((before, after) -> true).backoff(NEVER, NEVER).build());
    awaitPass("b 1");

    Gadget.patch(seed, bad, "spec: {size: 2}");

    awaitPass("a 2");
    assertThat(passes).containsExactly("b 1", "a 2");
  }

  @Test
  void aListenerHearsOfARepairedObjectAsNew() {
    AnyObject bad = Gadget.create(seed, "a", "{size: large}");
    seed.start(
        Controller.of(
            "listener",
            List.of(),
            setup ->
                setup
                    .cache(gadgets)
                    .listen((before, after) -> passes.add(before + " " + after.getSpec().size()))));

    Gadget.patch(seed, bad, "spec: {size: 2}");

    SOON.untilAsserted(() -> assertThat(passes).containsExactly("null 2"));
  }

  @Test
  void aPassEditsAListWithoutAReadAndKeepsItsUnknownFields() {
    ObjectKey key = Gadget.create(seed, "a", "{size: 1, parts: [{name: x, count: 1, u: 1}]}").key();
    Gadget.Spec wanted = new Gadget.Spec(1, List.of(new Gadget.Part("x", 2)));
    Reconciler<Gadget> editing =
        (gadget, tools) -> {
          tools.writer().edit(Writer.Part.MAIN, it -> it.setSpec(wanted));
          passes.add("edited");
          return Outcome.done();
        };

    seed.start(PlainController.builder(gadgets, editing).build());
    awaitPass("edited");

    assertThat(
            ApiClient.of(seed.client())
                .get(Gadget.KIND.untyped(), key)
                .orElseThrow()
                .json()
                .at("/spec/parts/0"))
        .isEqualTo(Gadget.yaml("{name: x, count: 2, u: 1}"));
    assertThat(seed.requests())
        .filteredOn(request -> request.path().endsWith("/gadgets/a"))
        .map(ApiRequest::method)
        .containsExactly("PATCH");
  }

  @Test
  void aFinalizerHoldsTheObjectUntilAFailedCleanUpIsRepeated() {
    Reconciler<Gadget> cleaning =
        (gadget, tools) -> {
          if (!gadget.isMarkedForDeletion()) {
            tools.writer().addFinalizer("example.com/gadget");
            passes.add("held");
          } else if (!passes.contains("failed")) {
            passes.add("failed");
            throw new IOException("not yet");
          } else {
            passes.add("cleaned");
            tools.writer().removeFinalizer("example.com/gadget");
          }
          return Outcome.done();
        };
    seed.start(PlainController.builder(gadgets, cleaning).build());
    AnyObject gadget = Gadget.create(seed, "a", "{size: 1}");
    awaitPass("held");

    ApiClient.of(seed.client()).delete(gadget);

    SOON.until(() -> ApiClient.of(seed.client()).get(Gadget.class, gadget.key()).isEmpty());
    assertThat(passes).containsSequence("failed", "cleaned");
  }

  @Test
  void twoControllersShareOneWatchWhateverClassTheyRead() {
    Reconciler<AnyObject> untyped =
        (gadget, tools) -> {
          passes.add("untyped " + gadget.name());
          return Outcome.done();
        };
    seed.start(
        noting().build(), PlainController.builder(gadgets.untyped(), untyped).name("raw").build());

    Gadget.create(seed, "a", "{size: 1}");

    SOON.untilAsserted(() -> assertThat(passes).containsExactlyInAnyOrder("a 1", "untyped a"));
    assertThat(seed.requests()).filteredOn(ApiRequest::isWatch).hasSize(1);
  }

  @Test
  void aServiceRunsOnAStandbyAndTheControllerJoinsItsWatchAsTheLeader() {
    Set<String> served = ConcurrentHashMap.newKeySet();
    Controller service =
        new Controller() {
          @Override
          public String name() {
            return "service";
          }

          @Override
          public List<Class<? extends HasMetadata>> kinds() {
            return List.of();
          }

          @Override
          public void install(Setup setup) {}

          @Override
          public void serve(Setup replica) {
            replica.cache(gadgets.untyped()).listen((before, after) -> served.add(after.name()));
          }
        };

    try (KubernetesClient client = seed.faults().newClient(LocalApiServer.shared());
        RunningControllers first =
            replica(seed.client(), Controller.of("idle", List.of(), setup -> {}))) {
      SOON.until(first::isLeader);
      try (RunningControllers second = replica(client, service, noting().build())) {
        SOON.until(second::isReady);
        Gadget.create(seed, "a", "{size: 1}");
        SOON.until(() -> served.contains("a"));
        assertThat(second.isLeader()).isFalse();
        assertThat(passes).isEmpty();

        first.close();
        awaitPass("a 1");
        Gadget.create(seed, "b", "{size: 1}");
        awaitPass("b 1");

        assertThat(served).containsExactlyInAnyOrder("a", "b");
        assertThat(seed.requests()).filteredOn(ApiRequest::isWatch).hasSize(1);
      }
    }
  }

  private RunningControllers replica(KubernetesClient client, Controller... controllers) {
    return Controllers.builder(client)
        .with(controllers)
        .leaderElection(seed.namespace(), "gadgets")
        .start();
  }

  private PlainController<Gadget> noting() {
    Reconciler<Gadget> reconciler =
        (gadget, tools) -> {
          passes.add(gadget.getMetadata().getName() + " " + gadget.getSpec().size());
          return Outcome.done();
        };
    return PlainController.builder(gadgets, reconciler).workers(1);
  }

  private void awaitPass(String pass) {
    SOON.untilAsserted(() -> assertThat(passes).contains(pass));
  }
}
