package dev.trowel.components;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.components.managed.ManagedResources;
import dev.trowel.components.secrets.CaRotation;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.core.Context;
import dev.trowel.core.error.Failure;
import dev.trowel.core.model.ExtensionResource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;

/** One call of {@link Components} for one object. The order of all writes and waits stands here. */
final class Installation<R extends ExtensionResource<?, ?>> {
  enum Removal {
    DELETE,
    FORCE_DELETE,
    MIGRATE
  }

  private record Rendered(ManagedObjects objects, Duration limit, boolean usesCertificates) {}

  private final Declaration<R> declared;
  private final R resource;
  private final Context context;
  private final Site site;
  private final ManagedResources managed;
  private final List<Component<R>> components;
  private final List<ShootAccess> accesses;

  Installation(Declaration<R> declared, R resource, Context context) {
    this.declared = declared;
    this.resource = resource;
    this.context = context;
    site = new Site(resource, context, declared.asleep.test(resource, context));
    managed = ManagedResources.in(context.seed(), site.namespace);
    components =
        declared.components(resource).stream()
            .filter(each -> site.hasShoot() || !each.form.isForShoot())
            .toList();
    accesses = site.hasShoot() ? declared.accesses : List.of();
  }

  void deploy() throws Exception {
    Certificates certificates =
        new Certificates(declared.authorities, declared.certificates(resource));
    List<Rendered> rendered =
        render(components, certificates); // Bad input ends the call before any write.

    CaRotation rotation =
        declared.identity(resource).isPresent() ? site.rotation() : CaRotation.none();
    Optional<SecretsManager> manager = secretsManager(rotation);
    manager.ifPresent(certificates::issue);
    if (rendered.stream().anyMatch(Rendered::usesCertificates)) {
      rendered = render(components, certificates);
    }
    accesses.forEach(access -> access.apply(context.seed(), site.namespace));

    boolean retiring = manager.filter(SecretsManager::hasUnusedSecrets).isPresent();
    // The shoot must go on trusting the old CA until no server in the seed presents it. Otherwise
    // nothing is held back, since a pod in the seed may need its rights in the shoot to get ready.
    List<Rendered> heldBack =
        rendered.stream()
            .filter(each -> retiring && rotation.isCompleting())
            .filter(each -> each.objects.isForShoot() && each.usesCertificates)
            .toList();
    rollOut(rendered.stream().filter(each -> !heldBack.contains(each)).toList(), retiring);
    rollOut(heldBack, retiring);
    manager.ifPresent(SecretsManager::cleanUp);
  }

  void remove(Removal removal) throws InterruptedException {
    if (removal != Removal.FORCE_DELETE) {
      updateBeforeDeletion();
    }
    SortedSet<Integer> stages = new TreeSet<>();
    components.forEach(each -> stages.addAll(List.of(each.deletionStage, each.goneInStage)));
    List<Component<R>> awaited = new ArrayList<>();
    for (int stage : stages) {
      for (Component<R> each : Lists.reverse(components)) {
        if (each.deletionStage == stage && delete(each, removal)) {
          awaited.add(each);
        }
      }
      for (Component<R> each : awaited) {
        if (each.goneInStage == stage) {
          managed.awaitDeleted(context, each.form, each.deletionWait);
        }
      }
    }
    accesses.forEach(access -> access.delete(context.seed(), site.namespace));
    if (removal != Removal.MIGRATE) {
      secretsManager(CaRotation.none()).ifPresent(SecretsManager::cleanUp);
    }
  }

  /** Returns whether to wait for it. */
  private boolean delete(Component<R> component, Removal removal) {
    ManagedObjects form = component.form;
    boolean existed = removal == Removal.MIGRATE ? managed.migrate(form) : managed.delete(form);
    return existed
        && removal != Removal.FORCE_DELETE
        && isServed(form)
        && !component.deletionWait.isZero();
  }

  private void updateBeforeDeletion() throws InterruptedException {
    List<Component<R>> chosen =
        components.stream().filter(each -> each.updatedBeforeDeletion).toList();
    if (chosen.isEmpty()) {
      return;
    }
    List<Rendered> rendered;
    try {
      rendered =
          render(chosen, new Certificates(declared.authorities, declared.certificates(resource)));
      checkState(
          rendered.stream().noneMatch(Rendered::usesCertificates),
          "a deletion issues no certificates");
    } catch (InterruptedException | CancellationException e) {
      throw e;
    } catch (Exception e) {
      // A bad config must not block the deletion. If that hangs, each retry comes here again.
      context.warning(
          "NotUpdated",
          "Deleting without an update of %s: %s"
              .formatted(Lists.transform(chosen, each -> each.form.name()), Failure.messageOf(e)));
      return;
    }
    rendered.forEach(each -> managed.update(each.objects));
  }

  private List<Rendered> render(List<Component<R>> chosen, Certificates certificates)
      throws Exception {
    List<Rendered> rendered = new ArrayList<>();
    List<ManagedObjects> all = Lists.transform(rendered, Rendered::objects);
    for (Component<R> each : chosen) {
      Rendering rendering = new Rendering(declared, site, certificates, each.form, all);
      ManagedObjects objects = rendering.complete(each.renderer.render(resource, rendering));
      rendered.add(new Rendered(objects, each.readinessWait, rendering.usedCertificates()));
    }
    ManagedObjects.checkAll(all);
    return rendered;
  }

  /** Applies all before it waits for any. */
  private void rollOut(List<Rendered> wave, boolean retiring) throws InterruptedException {
    List<Rendered> unfinished = new ArrayList<>();
    for (Rendered each : wave) {
      // One that is being deleted stays until the shoot wakes up, which brings another reconcile.
      boolean stuck =
          !isServed(each.objects)
              && managed.find(each.objects.name()).filter(ManagedResource::isDeleting).isPresent();
      if (!stuck && managed.apply(each.objects).rolloutProblem().isPresent()) {
        unfinished.add(each);
      }
    }
    for (Rendered each : unfinished) {
      await(each.objects, each.limit, retiring);
    }
  }

  private void await(ManagedObjects objects, Duration limit, boolean retiring)
      throws InterruptedException {
    if (retiring && !objects.isForShoot()) {
      // Pods of the old version still mount the Secrets that are about to be deleted.
      managed.awaitRolledOut(context, objects, limit.isZero() ? Component.USUAL_WAIT : limit);
    } else if (limit.isZero() || !isServed(objects)) {
      return;
    } else if (objects.isForShoot()) {
      // Pods there need nodes, which the gardenlet creates only after most extensions succeed.
      managed.awaitApplied(context, objects, limit);
    } else {
      managed.awaitHealthy(context, objects, limit);
    }
  }

  /** Whether a resource manager runs for it. */
  private boolean isServed(ManagedObjects objects) {
    return !(site.scaledDown && objects.isForShoot());
  }

  private Optional<SecretsManager> secretsManager(CaRotation rotation) {
    return declared
        .identity(resource)
        .map(
            identity -> {
              SecretsManager.Builder builder =
                  SecretsManager.builder(context.seed(), site.namespace, identity);
              declared.managerSettings.accept(builder.rotation(rotation));
              return builder.open();
            });
  }
}
