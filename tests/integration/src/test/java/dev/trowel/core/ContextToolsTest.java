package dev.trowel.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.flow.Flow;
import dev.trowel.core.flow.Task;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** What a context offers besides config, state and results. */
class ContextToolsTest extends Stage {
  @Test
  void conditionsAndEventsAreStoredWithoutSecretsAlsoAfterAFailure() {
    seed.setCredentials(Map.of("key", "hunter22"));
    on(
        "reconcile",
        (infrastructure, context) -> {
          String key = context.secret().text("key");
          context.setCondition(Condition.of("Routed", ConditionStatus.FALSE, "Refused", key));
          context.event("Trying", "with " + key);
          context.warning("Refused", key);
          throw new IOException("refused");
        });
    Infrastructure created = create();
    seed.patchStatus(
        created,
        """
        conditions:
        - {type: Other, status: 'True', reason: Fine, message: theirs,
           lastTransitionTime: '2026-01-01T00:00:00Z', lastUpdateTime: '2026-01-01T00:00:00Z'}
        """);
    seed.start(builder().backoff(NEVER, NEVER).build());

    seed.awaitError(created);

    assertThat(seed.get(created).conditions())
        .map(condition -> condition.type() + " " + condition.message())
        .containsExactly("Other theirs", "Routed [redacted]");
    ResourceKind<AnyObject> events = api().discover("events.k8s.io/v1", "Event").orElseThrow();
    assertThat(api().list(Source.all(events).in(seed.namespace())))
        .map(AnyObject::json)
        .allMatch(event -> event.at("/regarding/uid").asText().equals(created.uid()))
        .map(event -> event.path("type").asText() + " " + event.path("note").asText())
        .containsExactlyInAnyOrder("Normal with [redacted]", "Warning [redacted]");
  }

  @Test
  void aCancellationEndsAWaitAlsoOnAThreadThatIsNotInterrupted() throws Exception {
    CountDownLatch waiting = new CountDownLatch(1);
    CompletableFuture<Throwable> other = new CompletableFuture<>();
    CompletableFuture<Throwable> own = new CompletableFuture<>();
    on(
        "reconcile",
        (infrastructure, context) -> {
          context.executor().execute(() -> other.complete(endOfWait(context, waiting)));
          own.complete(endOfWait(context, new CountDownLatch(1)));
          other.get(30, SECONDS);
        });
    start();
    create();
    assertThat(waiting.await(30, SECONDS)).isTrue();

    seed.stop();

    assertThat(own.getNow(null))
        .isInstanceOfAny(InterruptedException.class, CancellationException.class);
    assertThat(other.get(30, SECONDS))
        .isInstanceOfAny(InterruptedException.class, CancellationException.class);
  }

  @Test
  void aFlowShowsItsProgressAndIsCancelledWithTheCall() {
    List<String> steps = new CopyOnWriteArrayList<>();
    Task endless =
        step -> {
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException e) {
            steps.add("interrupted");
          }
        };
    Flow flow =
        Flow.named("Network")
            .add("vpc", step -> steps.add("vpc"))
            .add("gateway", endless, "vpc")
            .add("routes", step -> steps.add("routes"), "gateway")
            .build();
    on("reconcile", (infrastructure, context) -> flow.run(context));
    start();
    Infrastructure created = create();

    await()
        .untilAsserted(
            () ->
                assertThat(seed.get(created).lastOperation())
                    .map(last -> last.progress() + " " + last.description())
                    .contains("33 gateway"));
    seed.stop();

    assertThat(steps).containsExactly("vpc", "interrupted");
    assertThat(outcome(seed.get(created))).isEqualTo("Create/Processing");
  }

  @Test
  void aSecretShowsItsLabelsAndAnnotations() {
    api()
        .createOrPatch(
            ResourceKind.untyped(Secret.class),
            new ObjectKey(seed.namespace(), "ref-dns"),
            secret -> {
              secret.withObject("/metadata/labels").put("purpose", "workload-identity");
              secret.withObject("/metadata/annotations").put("region", "north");
            });
    CompletableFuture<SecretData> read = new CompletableFuture<>();
    on("reconcile", (infrastructure, context) -> read.complete(context.secret("ref-dns")));
    start();

    created();

    assertThat(read.join().labels()).isEqualTo(Map.of("purpose", "workload-identity"));
    assertThat(read.join().annotations()).isEqualTo(Map.of("region", "north"));
    assertThat(read.join().keys()).isEmpty();
  }

  @Test
  void theShootsClientIsKeptUntilItsKubeconfigChanges() throws IOException {
    String kubeconfig = Files.readString(LocalApiServer.shared().kubeconfig());
    storeKubeconfig(kubeconfig);
    List<KubernetesClient> used = new CopyOnWriteArrayList<>();
    on(
        "reconcile",
        (infrastructure, context) -> {
          assertThat(context.shoot().get(Infrastructure.class, infrastructure.key())).isPresent();
          used.add(context.shootClient());
        });
    start();

    Infrastructure infrastructure = reconciled(created());
    storeKubeconfig("# renewed\n" + kubeconfig);
    reconciled(infrastructure);

    assertThat(used).hasSize(3);
    assertThat(used.get(1)).isSameAs(used.get(0)).isNotSameAs(used.get(2));
    await().until(() -> used.get(0).getHttpClient().isClosed());
    assertThat(used.get(2).getHttpClient().isClosed()).isFalse();
    seed.stop();
    assertThat(used.get(2).getHttpClient().isClosed()).isTrue();
  }

  private static Throwable endOfWait(Context context, CountDownLatch begun) {
    return catchThrowable(
        () ->
            context.await(
                NEVER,
                () -> {
                  begun.countDown();
                  return Optional.of("the gateway is pending");
                }));
  }

  private void storeKubeconfig(String text) {
    api()
        .createOrPatch(
            ResourceKind.untyped(Secret.class),
            new ObjectKey(seed.namespace(), "gardener"),
            secret -> secret.set("data", Json.tree(Map.of("kubeconfig", text.getBytes(UTF_8)))));
  }

  private ApiClient api() {
    return ApiClient.of(seed.client());
  }
}
