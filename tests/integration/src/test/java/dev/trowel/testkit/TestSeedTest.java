package dev.trowel.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.model.OperationType;
import dev.trowel.testkit.internal.StandInKinds;
import dev.trowel.testkit.internal.faults.Inventory;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

@WithSeed
class TestSeedTest {
  /** What a controller needs whose actuator does nothing. Rules can be appended. */
  static final String ROLE =
      """
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: widgets}
      rules:
      - {apiGroups: [extensions.gardener.cloud], resources: ["*"], verbs: [get, list, watch, patch]}
      - {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
      - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [create, patch]}
      """;

  @Test
  void aForbiddenRequestFailsTheWaitAtOnceWithItsReason(TestSeed seed) {
    seed.restrictTo(
        ROLE
            + """
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: ClusterRoleBinding
            metadata: {name: widgets}
            roleRef: {kind: ClusterRole, name: widgets}
            subjects: [{kind: ServiceAccount, name: widgets, namespace: widgets}]
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: elsewhere, namespace: widgets}
            roleRef: {kind: ClusterRole, name: cluster-admin}
            subjects: [{kind: ServiceAccount, name: widgets, namespace: widgets}]
            """);
    seed.start(
        controller(
            context -> {
              StandInKinds.list(context.seed(), Kinds.CONFIG_MAPS, "widgets");
              try {
                StandInKinds.list(context.seed(), Kinds.CONFIG_MAPS, seed.namespace());
              } catch (KubernetesClientException e) {
                throw new ExtensionException("refused", e).retryAfter(Duration.ofHours(1));
              }
            }));
    Widget widget = seed.create(Widget.class, "type: test");

    assertThatThrownBy(() -> seed.awaitSucceeded(widget, OperationType.CREATE))
        .hasMessageContainingAll("got 403", "cannot list resource \"configmaps\"", seed.namespace())
        .hasMessageNotContaining("namespaces/widgets");
  }

  @Test
  void anInvariantIsCheckedBetweenRequests(TestSeed seed) {
    seed.start(controller(context -> {}));
    Widget widget = seed.create(Widget.class, "type: test", "wait-for-state");
    seed.always(
        "it is never in progress",
        () -> !seed.get(widget).json().toString().contains("Processing"));
    seed.requestOperation(widget, "reconcile");

    assertThatThrownBy(() -> seed.awaitSucceeded(widget, OperationType.CREATE))
        .hasMessageContainingAll("it is never in progress, after PATCH", "/status");
  }

  @Test
  void aFatalCodeEndsTheWaitUnlessTheTestHasSeenIt(TestSeed seed) {
    Set<String> problems = ConcurrentHashMap.newKeySet();
    problems.add("bad range");
    seed.start(
        controller(
            context -> {
              if (!problems.isEmpty()) {
                throw new ExtensionException("bad range", ErrorCode.CONFIGURATION_PROBLEM);
              }
            }));
    Widget widget = seed.create(Widget.class, "type: test");
    assertThatThrownBy(() -> seed.awaitSucceeded(widget, OperationType.CREATE))
        .hasMessageContainingAll(
            "[ERR_CONFIGURATION_PROBLEM], at which the gardenlet gives up", "bad range");

    seed.awaitError(widget);
    problems.clear();
    seed.awaitSucceeded(widget, OperationType.CREATE);
  }

  @Test
  void severalObjectsOfAKindKeepTheirNamesAndSecretsInAMove(TestSeed seed) {
    seed.start(controller(context -> {}));
    Widget first =
        seed.awaitSucceeded(seed.create(Widget.class, "type: test"), OperationType.CREATE);
    Widget second =
        seed.awaitSucceeded(
            seed.createNamed(Widget.class, "second", "type: test"), OperationType.CREATE);
    Deployer deployer = new Deployer(seed.api, seed.namespace());
    deployer.patch(Kinds.SECRETS, "leaf", "metadata: {labels: {managed-by: secrets-manager}}");

    Widget restored =
        seed.awaitSucceeded(seed.restore(seed.migrate(second)), OperationType.RESTORE);

    assertThat(restored.name()).isEqualTo("second");
    assertThat(seed.get(first)).isEqualTo(first);
    assertThat(deployer.find(Kinds.SECRETS, "leaf")).isPresent();
  }

  @Test
  void endStatesAreExplainedByTheResourcesThatDiffer() {
    Object found =
        List.of(Map.of("cloud", new Inventory(Set.of("vpc-1a", "subnet-2b", "subnet-3c"))));
    Object expected = List.of(Map.of("cloud", new Inventory(Set.of("vpc-4d", "subnet-5e"))));

    assertThat(Inventory.explain(found, expected))
        .isEqualTo("\nthe cloud has [subnet-2b, subnet-3c] instead of [subnet-5e]");
  }

  private static Controller controller(Consumer<Context> work) {
    return Widget.controller(
        new Actuator<>() {
          @Override
          public void reconcile(Widget widget, Context context) {
            work.accept(context);
          }

          @Override
          public void delete(Widget widget, Context context) {}
        });
  }
}
