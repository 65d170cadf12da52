package dev.trowel.components.managed;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trowel.components.managed.ManagedResource.describe;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.Context;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Writes, awaits and deletes the ManagedResources of one namespace in the seed. Each method can be
 * repeated after a crash. Immutable and thread-safe.
 *
 * <p>A wait that reaches its limit raises an {@link ExtensionException} with the last reason that
 * the resource manager gave. The shoot's resource manager is off during hibernation, so do not wait
 * for objects in the shoot then.
 */
public final class ManagedResources {
  private static final ResourceKind<ManagedResource> KIND = ResourceKind.of(ManagedResource.class);
  private static final Duration RETRY_AFTER_DELETION = Duration.ofSeconds(5);

  private final ApiClient seed;
  private final String namespace;
  private final PayloadSecrets secrets;

  private ManagedResources(ApiClient seed, String namespace) {
    this.seed = seed;
    this.namespace = namespace;
    this.secrets = new PayloadSecrets(seed, namespace);
  }

  /** Works in a namespace of the seed. For objects in a shoot, that is the shoot's namespace. */
  public static ManagedResources in(ApiClient seed, String namespace) {
    checkArgument(!namespace.isEmpty(), "ManagedResources need a namespace");
    return new ManagedResources(seed, namespace);
  }

  /** Returns the ManagedResource of a name, as the seed has it now. */
  public Optional<ManagedResource> find(String name) {
    return seed.get(KIND, new ObjectKey(namespace, name));
  }

  /**
   * Creates or updates a ManagedResource and its Secrets. Earlier Secrets are left to Gardener's
   * garbage collector. If nothing has changed, nothing is written; if the resource manager has also
   * reported the objects as applied, this takes one request.
   *
   * @return the ManagedResource as stored. If it is already rolled out, there is no need to wait.
   * @throws ExtensionException before any write, if the objects fail their {@linkplain
   *     ManagedObjects#check check} or the ManagedResource is being deleted
   */
  @CanIgnoreReturnValue
  public ManagedResource apply(ManagedObjects objects) {
    Consumer<ObjectNode> edit = editFor(objects);
    return seed.createOrPatch(
        KIND,
        keyOf(objects),
        json -> {
          if (KIND.read(json).isDeleting()) {
            // An update would succeed, and the objects would vanish all the same.
            throw new ExtensionException(
                    describe(keyOf(objects)) + " is being deleted, and can be applied after that")
                .retryAfter(RETRY_AFTER_DELETION);
          }
          edit.accept(json);
        });
  }

  /**
   * Works like {@link #apply}, but never creates the ManagedResource, so it cannot bring back one
   * of a shoot that is going away.
   *
   * @return empty if it is absent or being deleted
   */
  @CanIgnoreReturnValue
  public Optional<ManagedResource> update(ManagedObjects objects) {
    Consumer<ObjectNode> edit = editFor(objects);
    return editIfPresent(
            objects,
            json -> {
              if (!KIND.read(json).isDeleting()) {
                edit.accept(json);
              }
            })
        .filter(stored -> !stored.isDeleting());
  }

  /** Works like {@link #awaitHealthy}, but only until the objects exist as described. */
  public void awaitApplied(Context context, ManagedObjects objects, Duration limit)
      throws InterruptedException {
    awaitState(ManagedResource::reasonNotApplied, context, objects, limit);
  }

  /** Waits until the objects are applied and healthy. A lost Secret is written again. */
  public void awaitHealthy(Context context, ManagedObjects objects, Duration limit)
      throws InterruptedException {
    awaitState(ManagedResource::reasonUnhealthy, context, objects, limit);
  }

  /** Works like {@link #awaitHealthy}, and also until no workload has pods of an older version. */
  public void awaitRolledOut(Context context, ManagedObjects objects, Duration limit)
      throws InterruptedException {
    awaitState(ManagedResource::reasonNotRolledOut, context, objects, limit);
  }

  /**
   * Deletes the Secrets and then the ManagedResource, if they exist, and does not wait. The
   * description needs no objects for this.
   *
   * @return whether there was a ManagedResource. If not, there is no need to wait.
   */
  @CanIgnoreReturnValue
  public boolean delete(ManagedObjects objects) {
    return delete(objects, find(objects.name()));
  }

  /**
   * Sets {@code spec.keepObjects}, so that the objects outlive the ManagedResource, until the next
   * apply. It is fine if there is none.
   */
  public void keepObjects(ManagedObjects objects) {
    editIfPresent(objects, ManagedResources::keep);
  }

  /**
   * Works like {@link #delete}, for a control plane migration: objects in the shoot stay, and
   * objects in the seed are deleted. An apply in the new seed adopts what has stayed.
   */
  @CanIgnoreReturnValue
  public boolean migrate(ManagedObjects objects) {
    return objects.isForShoot()
        ? delete(objects, editIfPresent(objects, ManagedResources::keep))
        : delete(objects);
  }

  /** Waits until the ManagedResource is gone, and with it the objects that it does not keep. */
  public void awaitDeleted(Context context, ManagedObjects objects, Duration limit)
      throws InterruptedException {
    await(
        context,
        objects,
        limit,
        found ->
            found.map(
                resource ->
                    describe(resource.key())
                        + " still exists"
                        + detail(resource.applyMessage("DeletionPending", "DeletionFailed"))));
  }

  /** An edit of the ManagedResource's JSON, which first stores the Secrets that it will name. */
  private Consumer<ObjectNode> editFor(ManagedObjects objects) {
    List<Secret> wanted = objects.secrets(namespace);
    List<String> names = wanted.stream().map(ManagedResources::nameOf).distinct().toList();
    return json -> {
      ManagedResource present = KIND.read(json);
      List<String> before = present.secretNames();
      // The resource manager reads the Secrets in each of its reconciles, and reports a missing
      // one.
      if (!before.equals(names) || present.reasonNotApplied().isPresent()) {
        for (Secret secret : wanted) {
          if (before.contains(nameOf(secret))) {
            secrets.ensure(secret);
          } else {
            secrets.add(secret);
          }
        }
        before.stream().filter(name -> !names.contains(name)).forEach(secrets::release);
      }
      objects.writeInto(json, namespace, names);
    };
  }

  @CanIgnoreReturnValue
  private Optional<ManagedResource> editIfPresent(
      ManagedObjects objects, Consumer<ObjectNode> edit) {
    Optional<ManagedResource> present = find(objects.name());
    try {
      return present.map(resource -> seed.writer(resource).editJson(edit));
    } catch (ObjectGoneException e) {
      // What has gone may be a Secret, or may have been recreated by now.
      if (find(objects.name()).isPresent()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private boolean delete(ManagedObjects objects, Optional<ManagedResource> present) {
    present.ifPresent(resource -> resource.secretNames().forEach(secrets::delete));
    // Before Secrets were named after their content, this was the only one.
    secrets.deleteIfPresent(objects.secretName());
    present.filter(resource -> !resource.isDeleting()).ifPresent(seed::delete);
    return present.isPresent();
  }

  private void awaitState(
      Function<ManagedResource, Optional<String>> reasonNotReady,
      Context context,
      ManagedObjects objects,
      Duration limit)
      throws InterruptedException {
    await(
        context,
        objects,
        limit,
        found -> {
          if (found.isEmpty()) {
            return Optional.of(describe(keyOf(objects)) + " does not exist");
          }
          restoreLostSecrets(found.get(), objects);
          return reasonNotReady.apply(found.get()).map(cause -> explain(found.get(), cause));
        });
  }

  /** The collector can take an old Secret just as a ManagedResource begins to use it again. */
  private void restoreLostSecrets(ManagedResource resource, ManagedObjects objects) {
    if (!resource.isDeleting() && resource.applyMessage("CannotReadSecret").isPresent()) {
      objects.secrets(namespace).stream()
          .filter(secret -> resource.secretNames().contains(nameOf(secret)))
          .forEach(secrets::ensure);
    }
  }

  /**
   * All waits go through here. The watch is of one name, since a seed has thousands of Gardener's
   * own ManagedResources. Its copy may be older than our last write, so only the server's ends a
   * wait.
   */
  private void await(
      Context context,
      ManagedObjects objects,
      Duration limit,
      Function<Optional<ManagedResource>, Optional<String>> reasonNotReady)
      throws InterruptedException {
    Source<ManagedResource> ofThatName = Source.all(KIND).where("metadata.name", objects.name());
    context.await(
        limit,
        () ->
            reasonNotReady
                .apply(context.watched(ofThatName, namespace).stream().findFirst())
                .or(() -> reasonNotReady.apply(find(objects.name()))));
  }

  private ObjectKey keyOf(ManagedObjects objects) {
    return new ObjectKey(namespace, objects.name());
  }

  private static String explain(ManagedResource resource, String cause) {
    // A failed apply leaves the observed generation behind, which alone would hide the reason.
    Optional<String> failure =
        resource
            .applyMessage("ApplyFailed", "CannotReadSecret")
            .filter(message -> !cause.endsWith(message));
    return describe(resource.key())
        + (resource.reasonUnhealthy().isPresent() ? " is not healthy: " : " is still progressing: ")
        + cause
        + detail(failure);
  }

  private static String detail(Optional<String> message) {
    return message.map(text -> ": " + text).orElse("");
  }

  private static void keep(ObjectNode resource) {
    resource.withObjectProperty("spec").put("keepObjects", true);
  }

  private static String nameOf(Secret secret) {
    return secret.getMetadata().getName();
  }
}
