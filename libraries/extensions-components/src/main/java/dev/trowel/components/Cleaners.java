package dev.trowel.components;

import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/**
 * Runs the components that exist only during a deletion. They run after all others are gone, so a
 * run that is repeated after a crash finds the same surroundings as the first.
 */
record Cleaners<R extends ExtensionResource<?, ?>>(Call<R> call) {
  /** Applies them, and waits until they have done their work. The caller deletes them. */
  void run(List<Component<R>> cleaners) throws InterruptedException {
    // None is deleted before all have finished, so an earlier call has got that far.
    if (cleaners.stream().anyMatch(this::isBeingDeleted)) {
      return;
    }
    List<Rendered> rendered = new ArrayList<>();
    for (Component<R> each : cleaners) {
      if (!each.form.isForShoot() || shootHasNodes()) {
        rendered.addAll(render(each));
      }
    }
    rendered.forEach(each -> call.managed.apply(each.objects()));
    for (Rendered each : rendered) {
      if (!each.component().readinessWait.isZero()) {
        awaitDone(each);
      }
    }
  }

  private boolean isBeingDeleted(Component<R> cleaner) {
    return call.managed.find(cleaner.form.name()).filter(ManagedResource::isDeleting).isPresent();
  }

  private boolean shootHasNodes() {
    return call.site.isShootAwake()
        && !call.site.cluster(cluster -> cluster.shoot().filter(Shoot::isDeleting).isPresent());
  }

  /** A bad config must not block the deletion, and a server's outage must not skip the cleaner. */
  private List<Rendered> render(Component<R> cleaner) throws InterruptedException {
    try {
      return call.render(List.of(cleaner), call.certificates()).stream()
          .filter(each -> !each.objects().objects().isEmpty())
          .toList();
    } catch (InterruptedException | CancellationException | KubernetesClientException e) {
      throw e;
    } catch (IOException | UncheckedIOException e) {
      throw new ExtensionException("cannot render " + cleaner.form, e);
    } catch (Exception e) {
      call.context.warning(
          "NotCleaned", "Deleting without " + cleaner.form + ": " + Failure.messageOf(e));
      return List.of();
    }
  }

  /** The resource manager calls a Job healthy as long as it has not failed. */
  private void awaitDone(Rendered cleaner) throws InterruptedException {
    ManagedObjects objects = cleaner.objects();
    Duration limit = cleaner.component().readinessWait;
    call.managed.awaitApplied(call.context, objects, limit);
    for (AnyObject each : objects.objects()) {
      if (each.getApiVersion().equals("batch/v1") && each.getKind().equals("Job")) {
        ApiClient cluster = objects.isForShoot() ? call.context.shoot() : call.context.seed();
        call.context.await(limit, () -> unfinished(cluster, each.key()));
      }
    }
    call.managed.awaitRolledOut(call.context, objects, limit);
  }

  private static Optional<String> unfinished(ApiClient cluster, ObjectKey job) {
    List<String> reached =
        cluster.get(Job.class, job).map(Job::getStatus).stream()
            .flatMap(status -> status.getConditions().stream())
            .filter(condition -> "True".equals(condition.getStatus()))
            .map(JobCondition::getType)
            .toList();
    if (reached.contains("Failed")) {
      throw new ExtensionException(
          "Job " + job + " has failed to clean up; see its pods, and delete it to run it again");
    }
    return reached.contains("Complete")
        ? Optional.empty()
        : Optional.of("Job " + job + " has not completed");
  }
}
