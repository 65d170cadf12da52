package dev.trowel.webhook;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.trowel.components.Component;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.components.managed.ManagedResources;
import dev.trowel.core.Context;
import dev.trowel.core.admission.WebhookSet;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.client.Access;
import dev.trowel.core.client.Source;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Webhooks that shoots call, and the ManagedResource that registers them in each shoot. Give the
 * same instance to the runner or the {@link WebhookServer}, in place of its webhooks, and to the
 * actuator. The actuator creates and removes the ManagedResource; the server keeps the existing
 * ones up to date. Thread-safe.
 *
 * <pre>{@code
 * ShootWebhooks inShoots = ShootWebhooks.ofExtension("acme", podMutator);
 * Components<Extension> acme = Components.<Extension>named("acme").with(inShoots.component());
 * runner.with(ExtensionController.builder("acme", acme).build()).with(inShoots);
 * }</pre>
 */
public final class ShootWebhooks implements WebhookSet {
  private static final Duration WAIT = Duration.ofMinutes(2);

  private final ManagedObjects form;
  private final String selector;
  private final List<Webhook> webhooks;

  /** Null until the server has said what shoots get. Empty if they get nothing. */
  private volatile @Nullable List<AnyObject> configurations;

  private volatile boolean leavesShootsAlone;

  private ShootWebhooks(String managedResource, String selector, List<Webhook> webhooks) {
    this.form = ManagedObjects.named(managedResource).withoutSecretPrefix();
    this.selector = selector;
    this.webhooks = webhooks;
  }

  /**
   * Returns webhooks for the shoots of a provider type, in the ManagedResource {@code
   * extension-controlplane-shoot-webhooks}.
   */
  public static ShootWebhooks ofProvider(String type, Webhook... webhooks) {
    return of(
        "extension-controlplane-shoot-webhooks",
        "shoot.gardener.cloud/provider=" + plain(type),
        webhooks);
  }

  /**
   * Returns webhooks for the shoots that use an Extension of a type, in the ManagedResource {@code
   * extension-<type>-shoot-webhooks}.
   */
  public static ShootWebhooks ofExtension(String type, Webhook... webhooks) {
    return of(
        "extension-" + plain(type) + "-shoot-webhooks",
        "extensions.gardener.cloud/" + type + "=true",
        webhooks);
  }

  /**
   * Returns webhooks in a ManagedResource of any name. Each webhook's target becomes the shoot.
   *
   * @param namespaceSelector a label selector for the shoots' namespaces in the seed that may have
   *     the ManagedResource; empty for all
   */
  public static ShootWebhooks of(
      String managedResource, String namespaceSelector, Webhook... webhooks) {
    return new ShootWebhooks(
        managedResource,
        "gardener.cloud/role=shoot" + (namespaceSelector.isEmpty() ? "" : "," + namespaceSelector),
        List.of(webhooks).stream().map(it -> it.withTarget(Webhook.Target.SHOOT)).toList());
  }

  /** Returns the name of the ManagedResource in each shoot's namespace, as for a health check. */
  public String managedResourceName() {
    return form.name();
  }

  /**
   * Registers the webhooks in the context's shoot. Unless hibernation is enabled, it then waits up
   * to two minutes until they are in force, so call it before deploying what they must see. For a
   * self-hosted shoot, or if all of them are disabled, it only removes the webhooks that were
   * registered earlier.
   */
  public void reconcile(Context context) throws InterruptedException {
    List<AnyObject> wanted = configurationsFor(context);
    if (wanted.isEmpty()) {
      // Emptied and not deleted, since a hibernated shoot would hold a deletion up until it wakes.
      if (mayRemove(context)) {
        resources(context).update(form);
      }
      return;
    }
    ManagedObjects objects = form.withStandaloneLabel().with(wanted);
    boolean inForce = resources(context).apply(objects).reasonNotRolledOut().isEmpty();
    if (!inForce && !context.cluster().isHibernationEnabled()) {
      resources(context).awaitRolledOut(context, objects, WAIT);
    }
  }

  /**
   * Removes the webhooks, for a deletion or a migration, and waits up to two minutes until they are
   * gone.
   */
  public void delete(Context context) throws InterruptedException {
    if (mayRemove(context) && resources(context).delete(form)) {
      resources(context).awaitDeleted(context, form, WAIT);
    }
  }

  /** Removes the webhooks without waiting. */
  public void forceDelete(Context context) {
    if (mayRemove(context)) {
      resources(context).delete(form);
    }
  }

  /**
   * Returns the ManagedResource as a part of {@code Components}, which then creates and removes it.
   * The webhooks are in force before the other components are written, and leave the shoot in a
   * migration. There is no ManagedResource while the shoot is to get no webhooks.
   */
  public <R> Component<R> component() {
    return Component.<R>of(form, (resource, rendering) -> configurationsFor(rendering.context()))
        .appliedFirst()
        .deletedInMigration();
  }

  @Override
  public Controller server(WebhookSettings settings, List<? extends WebhookSet> all) {
    return WebhookServer.of(settings, all);
  }

  List<Webhook> webhooks() {
    return webhooks;
  }

  /** Starts afresh when this replica becomes the leader. */
  void connect(WebhookSettings settings, boolean delivering) {
    leavesShootsAlone = settings.isRuntimeInstance();
    configurations = delivering ? null : List.of();
  }

  void offer(List<AnyObject> current) {
    configurations = current;
  }

  /** What {@link #updateAll} needs. */
  static List<Access> access() {
    return List.of(
        Access.to(Kinds.NAMESPACES, "list"),
        Access.to(ResourceKind.of(ManagedResource.class), "get", "patch"),
        Access.to(Kinds.SECRETS, "get", "create", "patch"));
  }

  /** Updates the ManagedResources that exist. One that fails does not keep the others back. */
  void updateAll(Pass pass, List<AnyObject> current) {
    ManagedObjects objects = form.with(current);
    List<String> namespaces =
        pass.client()
            .list(Source.all(Kinds.NAMESPACES).labelled(selector))
            .filter(namespace -> !namespace.isDeleting())
            .map(AnyObject::name)
            .toList();
    List<String> failures = new ArrayList<>();
    for (String namespace : namespaces) {
      pass.checkCancelled();
      try {
        ManagedResources.in(pass.client(), namespace).update(objects);
      } catch (RuntimeException e) {
        failures.add(namespace + ": " + Failure.messageOf(e));
      }
    }
    if (!failures.isEmpty()) {
      throw new ExtensionException(
          "%s is out of date in %s of %s namespaces, first in %s"
              .formatted(form, failures.size(), namespaces.size(), failures.get(0)));
    }
  }

  private List<AnyObject> configurationsFor(Context context) throws InterruptedException {
    if (context
        .findCluster()
        .filter(cluster -> cluster.shoot().filter(Shoot::isSelfHosted).isEmpty())
        .isEmpty()) {
      return List.of();
    }
    List<AnyObject> known = configurations;
    if (known != null) {
      return known;
    }
    context.await(
        WAIT,
        () ->
            configurations != null
                ? Optional.empty()
                : Optional.of(
                    "the webhook server has no CA for %s yet; was it given these ShootWebhooks?"
                        .formatted(form)));
    return requireNonNull(configurations);
  }

  private boolean mayRemove(Context context) {
    return !leavesShootsAlone && context.findCluster().isPresent();
  }

  private static ManagedResources resources(Context context) {
    return ManagedResources.in(context.seed(), context.cluster().name());
  }

  private static String plain(String type) {
    checkArgument(Names.isLabelValue(type), "the type \"%s\" cannot be part of a label", type);
    return type;
  }
}
