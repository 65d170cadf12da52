package dev.trowel.components;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.trowel.components.Plan.Leftover;
import dev.trowel.components.internal.Owner;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.components.secrets.CaRotation;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;

/** A deletion or migration of {@link Components}. The order of its writes and waits stands here. */
record Removal<R extends ExtensionResource<?, ?>>(Call<R> call, Kind kind) {
  enum Kind {
    DELETE,
    FORCE_DELETE,
    MIGRATE
  }

  void remove() throws InterruptedException {
    boolean shootLeaves =
        kind == Kind.MIGRATE
            || call.site.cluster(cluster -> cluster.shoot().filter(Shoot::isDeleting).isPresent());
    Survey survey = Survey.of(call, shootLeaves);
    List<String> foreign =
        survey.clashes().stream()
            .filter(ManagedResource.class::isInstance)
            .map(each -> each.name())
            .toList();
    List<Component<R>> own =
        call.components.stream().filter(each -> !foreign.contains(each.form.name())).toList();
    if (kind != Kind.FORCE_DELETE) {
      updateBeforeDeletion(own);
    }
    List<Component<R>> all = new ArrayList<>(own);
    all.addAll(undeclared(survey));
    deleteInStages(all);

    List<Component<R>> cleaners =
        call.cleaners.stream().filter(each -> !foreign.contains(each.form.name())).toList();
    if (kind == Kind.DELETE) {
      new Cleaners<>(call).run(cleaners);
    }
    deleteInStages(Lists.transform(cleaners, Component::deletedInMigration));

    survey.accessSecrets().forEach(call.context.seed()::delete);
    if (kind != Kind.MIGRATE) {
      call.secretsManager(CaRotation.none()).ifPresent(SecretsManager::cleanUp);
      survey.abandonedCertificates().forEach(call.context.seed()::delete);
    }
  }

  private void deleteInStages(List<Component<R>> components) throws InterruptedException {
    SortedSet<Integer> stages = new TreeSet<>();
    components.forEach(each -> stages.addAll(List.of(each.deletionStage, each.goneInStage)));
    List<Component<R>> awaited = new ArrayList<>();
    for (int stage : stages) {
      for (Component<R> each : Lists.reverse(components)) {
        if (each.deletionStage == stage && delete(each)) {
          awaited.add(each);
        }
      }
      for (Component<R> each : awaited) {
        if (each.goneInStage == stage) {
          call.managed.awaitDeleted(call.context, each.form, each.deletionWait);
        }
      }
    }
  }

  /** Returns whether to wait for it. */
  private boolean delete(Component<R> component) {
    ManagedObjects form = component.form;
    boolean keepsObjects = kind == Kind.MIGRATE && !component.leavesInMigration;
    boolean existed = keepsObjects ? call.managed.migrate(form) : call.managed.delete(form);
    return existed
        && kind != Kind.FORCE_DELETE
        && call.site.serves(form)
        && !component.deletionWait.isZero();
  }

  /** A component for each ManagedResource that an earlier version has left. */
  private List<Component<R>> undeclared(Survey survey) throws InterruptedException {
    List<String> declared = call.managedResourceNames();
    List<ManagedResource> stored =
        survey.managedResources().stream().filter(it -> !declared.contains(it.name())).toList();
    // Without owner labels it may be a sibling declaration's, whose objects must outlast the
    // migration.
    List<ManagedResource> toSplit =
        stored.stream()
            .filter(it -> kind == Kind.MIGRATE && it.resourceClass().isEmpty())
            .filter(it -> Owner.isOwned(it.labels()))
            .toList();
    Map<String, Component<R>> components = new TreeMap<>();
    for (ManagedResource each : stored) {
      // Webhooks point to this seed, so they must not stay even if nothing else is known.
      Component<R> component = empty(Leftover.of(each, List.of()));
      boolean webhooks = each.appliedObjects().stream().allMatch(Removal::isWebhook);
      components.put(each.name(), webhooks ? component.deletedInMigration() : component);
    }
    if (!toSplit.isEmpty()) {
      Optional<Plan> plan =
          attempt(
              "Keeping the objects of " + Lists.transform(toSplit, ManagedResource::name),
              () -> Plan.of(staying(call.render(call.components, call.certificates())), toSplit));
      for (Leftover each : plan.map(Plan::leftovers).orElse(List.of())) {
        components.put(each.stored().name(), inMigration(each));
      }
    }
    return List.copyOf(components.values());
  }

  private static List<Rendered> staying(List<Rendered> rendered) {
    return rendered.stream().filter(each -> !each.component().leavesInMigration).toList();
  }

  /**
   * The new seed adopts the objects that are still declared. Nothing would ever delete the rest.
   */
  private Component<R> inMigration(Leftover leftover) throws InterruptedException {
    ManagedObjects emptied = leftover.emptied();
    if (leftover.releases()) {
      if (!call.site.serves(emptied)) {
        return empty(leftover);
      }
      call.managed.update(emptied);
      call.managed.awaitApplied(call.context, emptied, Component.USUAL_WAIT);
    }
    return empty(leftover).deletedInMigration();
  }

  private Component<R> empty(Leftover leftover) {
    return Component.of(leftover.emptied(), (resource, rendering) -> List.of());
  }

  private static boolean isWebhook(AnyObject object) {
    return object.getKind().endsWith("WebhookConfiguration");
  }

  private void updateBeforeDeletion(List<Component<R>> components) throws InterruptedException {
    List<Component<R>> chosen =
        components.stream().filter(each -> each.updatedBeforeDeletion).toList();
    if (chosen.isEmpty()) {
      return;
    }
    Callable<List<Rendered>> render =
        () -> {
          List<Rendered> rendered = call.render(chosen, call.certificates());
          checkState(
              rendered.stream().noneMatch(Rendered::usesCertificates),
              "a deletion issues no certificates");
          checkState(
              rendered.stream().noneMatch(Rendered::provisional),
              "a deletion reads no applied objects");
          return rendered;
        };
    attempt(
            "Deleting without an update of " + Lists.transform(chosen, each -> each.form.name()),
            render)
        .orElse(List.of())
        .forEach(each -> call.managed.update(each.objects()));
  }

  /** A bad config must not block the deletion, so a renderer's failure is only a warning. */
  private <T> Optional<T> attempt(String consequence, Callable<T> rendering)
      throws InterruptedException {
    try {
      return Optional.of(rendering.call());
    } catch (InterruptedException | CancellationException e) {
      throw e;
    } catch (Exception e) {
      call.context.warning("NotUpdated", consequence + ": " + Failure.messageOf(e));
      return Optional.empty();
    }
  }
}
