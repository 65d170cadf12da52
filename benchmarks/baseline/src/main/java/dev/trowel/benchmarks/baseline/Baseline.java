package dev.trowel.benchmarks.baseline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.io.File;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;

/** Answers requests, on the Java Operator SDK and with a plain informer for Clusters. */
@ControllerConfiguration(
    generationAwareEventProcessing = false,
    finalizerName = "extensions.gardener.cloud/infrastructure")
public final class Baseline
    implements Reconciler<Baseline.Infrastructure>, Cleaner<Baseline.Infrastructure> {
  private static final String OPERATION = "gardener.cloud/operation";

  /** The object that is served. */
  @Group("extensions.gardener.cloud")
  @Version("v1alpha1")
  public static final class Infrastructure extends CustomResource<JsonNode, JsonNode>
      implements Namespaced {}

  /** The shoot, its seed and its CloudProfile. */
  @Group("extensions.gardener.cloud")
  @Version("v1alpha1")
  public static final class Cluster extends CustomResource<JsonNode, Void> {}

  /** Takes {@code --kubeconfig FILE --workers N}. */
  public static void main(String[] args) throws InterruptedException {
    List<String> flags = List.of(args);
    KubernetesClient client =
        new KubernetesClientBuilder()
            .withConfig(
                Config.fromKubeconfig(new File(flags.get(flags.indexOf("--kubeconfig") + 1))))
            .build();
    int workers = Integer.parseInt(flags.get(flags.indexOf("--workers") + 1));
    Operator operator =
        new Operator(
            settings ->
                settings.withKubernetesClient(client).withConcurrentReconciliationThreads(workers));
    operator.register(new Baseline());
    operator.start();
    Thread.currentThread().join();
  }

  @Override
  public List<EventSource<?, Infrastructure>> prepareEventSources(
      EventSourceContext<Infrastructure> context) {
    return List.of(
        new InformerEventSource<>(
            InformerEventSourceConfiguration.from(Cluster.class, Infrastructure.class)
                .withSecondaryToPrimaryMapper(cluster -> Set.of())
                .withPrimaryToSecondaryMapper(
                    (Infrastructure owner) ->
                        Set.of(new ResourceID(owner.getMetadata().getNamespace())))
                .build(),
            context));
  }

  @Override
  public UpdateControl<Infrastructure> reconcile(
      Infrastructure infrastructure, Context<Infrastructure> context) {
    String request = infrastructure.getMetadata().getAnnotations().getOrDefault(OPERATION, "");
    JsonNode shoot =
        context.getSecondaryResource(Cluster.class).orElseThrow().getSpec().path("shoot");
    if (!Set.of("reconcile", "migrate", "restore").contains(request)
        || shoot.at("/status/lastOperation/state").asText().equals("Failed")) {
      return UpdateControl.noUpdate();
    }
    report(infrastructure, context, "Processing");
    context
        .getClient()
        .resource(infrastructure)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            "{\"metadata\":{\"annotations\":{\"" + OPERATION + "\":null}}}");
    report(infrastructure, context, "Succeeded");
    return UpdateControl.noUpdate();
  }

  @Override
  public DeleteControl cleanup(Infrastructure infrastructure, Context<Infrastructure> context) {
    report(infrastructure, context, "Processing");
    report(infrastructure, context, "Succeeded");
    return DeleteControl.defaultDelete();
  }

  private static void report(
      Infrastructure infrastructure, Context<Infrastructure> context, String state) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch
        .putObject("status")
        .put("observedGeneration", infrastructure.getMetadata().getGeneration())
        .putObject("lastOperation")
        .put("type", "Reconcile")
        .put("state", state)
        .put("progress", 100)
        .put("description", state)
        .put("lastUpdateTime", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    context
        .getClient()
        .resource(infrastructure)
        .subresource("status")
        .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
  }
}
