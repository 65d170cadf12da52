package ${package};

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.trowel.testkit.MutatorContract;
import dev.trowel.webhook.Webhook;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The contract checks that the webhook is idempotent, and keeps its order and unknown fields. */
class ControlPlaneEnsurerTest extends MutatorContract {
  private static final String API_SERVER =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: kube-apiserver}
      spec:
        template:
          spec:
            containers:
            - {name: kube-apiserver, args: [--shutdown-delay-duration=15s, --v=2]}
      """;

  @Test
  void theApiServerWaitsForTheLoadBalancer() {
    Deployment after = call().create(API_SERVER).object(Deployment.class);

    assertEquals(
        List.of("--shutdown-delay-duration=30s", "--v=2"),
        after.getSpec().getTemplate().getSpec().getContainers().get(0).getArgs());
  }

  @Override
  protected Webhook webhook() {
    return Provider.webhook();
  }

  @Override
  protected List<String> samples() {
    return List.of(API_SERVER);
  }
}
