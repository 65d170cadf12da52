package dev.trowel.cli;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.client.Source;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.diagnosis.Diagnosis;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.kinds.BackupBucketController;
import dev.trowel.kinds.BackupEntryController;
import dev.trowel.kinds.BastionController;
import dev.trowel.kinds.ContainerRuntimeController;
import dev.trowel.kinds.ControlPlaneController;
import dev.trowel.kinds.DNSRecordController;
import dev.trowel.kinds.ExtensionController;
import dev.trowel.kinds.NetworkController;
import dev.trowel.kinds.OperatingSystemConfigController;
import dev.trowel.kinds.SelfHostedShootExposureController;
import dev.trowel.kinds.WorkerController;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the extension objects of a seed that are not done, and explains each. It only reads. */
record StuckObjects(SeedReader seed, Heartbeats heartbeats, Instant now) {
  record Row(String kind, String namespace, String name, String state, String reason) {}

  private record Unfinished(Diagnosis<?> diagnosis, ExtensionResource<?, ?> resource) {}

  private static final int REQUESTS_AT_ONCE = 4;

  /** An OperatingSystemConfig or a Worker can be large. */
  private static final int PAGE_SIZE = 100;

  /** Sorted by namespace, kind and name. The empty namespace stands for all. */
  List<Row> in(String namespace) {
    List<Optional<List<Unfinished>>> lists = forEach(kinds(), kind -> unfinished(kind, namespace));
    if (lists.stream().allMatch(Optional::isEmpty) && seed.refusals().isEmpty()) {
      throw new ExtensionException(
          "this cluster has none of Gardener's extension kinds; pass the kubeconfig of a seed");
    }
    Map<String, List<Unfinished>> byNamespace =
        lists.stream()
            .flatMap(Optional::stream)
            .flatMap(List::stream)
            .collect(Collectors.groupingBy(each -> each.resource().namespace()));
    return forEach(byNamespace.values(), this::explainAll).stream()
        .flatMap(List::stream)
        .sorted(
            Comparator.comparing(Row::namespace).thenComparing(Row::kind).thenComparing(Row::name))
        .toList();
  }

  private <R extends ExtensionResource<?, ?>> Optional<List<Unfinished>> unfinished(
      Diagnosis<R> kind, String namespace) {
    Source<R> all = Source.all(kind.type()).paged(PAGE_SIZE);
    if (!namespace.isEmpty() && !all.kind().namespaced()) {
      return Optional.empty();
    }
    return seed.list(all.in(namespace), resource -> !Diagnosis.isDone(resource))
        .map(found -> found.stream().map(resource -> new Unfinished(kind, resource)).toList());
  }

  private List<Row> explainAll(List<Unfinished> neighbours) {
    var site = new StuckNamespace(seed, neighbours.get(0).resource().namespace());
    return neighbours.stream()
        .map(each -> explain(each.diagnosis(), each.resource(), site))
        .toList();
  }

  private Row explain(Diagnosis<?> kind, ExtensionResource<?, ?> resource, StuckNamespace site) {
    try {
      Diagnosis.Finding finding = kind.explain(resource, site, now);
      List<String> reasons = new ArrayList<>(finding.reasons());
      if (finding.stage() == Diagnosis.Stage.AT_WORK) {
        reasons.addAll(site.awaitedBy(resource));
      }
      reasons.addAll(
          heartbeats.staleFor(resource.type(), finding.stage() == Diagnosis.Stage.NOT_PICKED_UP));
      return row(resource, finding.state(), String.join("; ", reasons));
    } catch (ExtensionException malformed) {
      return row(resource, "Malformed", Failure.messageOf(malformed));
    }
  }

  private static Row row(ExtensionResource<?, ?> resource, String state, String reason) {
    return new Row(resource.getKind(), resource.namespace(), resource.name(), state, reason);
  }

  private static <T, U> List<U> forEach(Collection<T> items, Function<T, U> work) {
    ExecutorService pool = Executors.newFixedThreadPool(REQUESTS_AT_ONCE);
    try {
      List<CompletableFuture<U>> started =
          items.stream()
              .map(item -> CompletableFuture.supplyAsync(() -> work.apply(item), pool))
              .toList();
      return started.stream().map(CompletableFuture::join).toList();
    } finally {
      pool.shutdownNow();
    }
  }

  /** A kind's rules come with its controller. These controllers are never started. */
  private static List<Diagnosis<?>> kinds() {
    return Stream.<ExtensionControllerBuilder<?>>of(
            BackupBucketController.builder("any", new Unused<>()),
            BackupEntryController.builder("any", new Unused<>()),
            BastionController.builder("any", new Unused<>()),
            ContainerRuntimeController.builder("any", new Unused<>()),
            ControlPlaneController.builder("any", new Unused<>()),
            DNSRecordController.builder("any", new Unused<>()),
            ExtensionController.builder("any", new Unused<>()),
            InfrastructureController.builder("any", new Unused<>()),
            NetworkController.builder("any", new Unused<>()),
            OperatingSystemConfigController.builder("any", new Unused<>()),
            SelfHostedShootExposureController.builder("any", new Unused<>()),
            WorkerController.builder("any", new Unused<>()))
        .<Diagnosis<?>>map(builder -> Diagnosis.of(builder.build()))
        .toList();
  }

  private static final class Unused<R extends ExtensionResource<?, ?>> implements Actuator<R> {
    @Override
    public void reconcile(R resource, Context context) {}

    @Override
    public void delete(R resource, Context context) {}
  }
}
