package dev.trowel.webhook;

import dev.trowel.core.SecretData;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.Network;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Makes webhooks. Hand one to the runner, which serves and registers it. The {@code with…} methods
 * of {@link Webhook} add further kinds and override the defaults.
 */
public final class Webhooks {
  private static final String SHOOT_PROVIDER = "shoot.gardener.cloud/provider";

  /**
   * The kinds of extension for whose types Gardener labels an object in the garden. DNS is left
   * out: a shoot may use one cloud's DNS and run on another, and that provider must not judge it.
   */
  private static final List<String> LABELLED_IN_GARDEN =
      List.of("provider", "extensions", "networking", "operatingsystemconfig", "containerruntime");

  private Webhooks() {}

  /** Returns a webhook that changes fabric8 objects in place. */
  public static <T extends HasMetadata> Webhook mutating(
      String name, Class<T> type, Mutator<T> mutator) {
    return Webhook.mutating(name).withMutator(type, mutator);
  }

  /** Returns a webhook that changes fabric8 objects in place, and needs the request's context. */
  public static <T extends HasMetadata> Webhook mutating(
      String name, Class<T> type, Mutator.InContext<T> mutator) {
    return Webhook.mutating(name).withMutator(type, mutator);
  }

  /** Returns a mutating webhook for one of Trowel's immutable models. */
  public static <T extends HasMetadata> Webhook editing(
      String name, Class<T> type, Editor<T> editor) {
    return Webhook.mutating(name).withEditor(type, editor);
  }

  /** Returns a mutating webhook for a kind that needs no class. */
  public static <T extends HasMetadata> Webhook editing(
      String name, ResourceKind<T> kind, Editor<T> editor) {
    return Webhook.mutating(name).withEditor(kind, editor);
  }

  /** Returns a webhook that refuses objects in which it finds errors. */
  public static <T extends HasMetadata> Webhook validating(
      String name, Class<T> type, Validator<T> validator) {
    return Webhook.validating(name).withValidator(type, validator);
  }

  /**
   * Returns a webhook that refuses objects in which it finds errors, and needs the request's
   * context.
   */
  public static <T extends HasMetadata> Webhook validating(
      String name, Class<T> type, Validator.InContext<T> validator) {
    return Webhook.validating(name).withValidator(type, validator);
  }

  /** Returns a validating webhook for a kind that needs no class. */
  public static <T extends HasMetadata> Webhook validating(
      String name, ResourceKind<T> kind, Validator.InContext<T> validator) {
    return Webhook.validating(name).withValidator(kind, validator);
  }

  /**
   * Returns the webhook {@code controlplane}, for the control planes of a provider's shoots. For
   * each part, the Ensurers are called in the given order. It selects only the objects that
   * Gardener labels for this webhook, unless an Ensurer needs one that lacks the label: an Etcd,
   * the VPN's StatefulSet or the resource manager.
   *
   * @param type the provider, such as {@code aws}
   */
  public static Webhook controlPlane(String type, Ensurer... ensurers) {
    return ensuring("controlplane", SHOOT_PROVIDER, type, ensurers);
  }

  /**
   * Returns the webhook {@code seedprovider}: as {@link #controlPlane}, for shoots on a provider's
   * seeds.
   */
  public static Webhook seedProvider(String type, Ensurer... ensurers) {
    return ensuring("seedprovider", "seed.gardener.cloud/provider", type, ensurers);
  }

  /**
   * Returns the webhook {@code controlplanebackup}: as {@link #controlPlane}, for shoots whose
   * backups a provider stores.
   */
  public static Webhook backup(String type, Ensurer... ensurers) {
    return ensuring("controlplanebackup", "backup.gardener.cloud/provider", type, ensurers);
  }

  /**
   * Returns the webhook {@code extension}: as {@link #controlPlane}, for the shoots that use an
   * extension, whatever their provider. For the classes {@code seed} and {@code garden}, add {@link
   * Webhook#withNamespacesOfExtension}.
   *
   * @param type the type of a service extension, a network, an operating system or a container
   *     runtime
   */
  public static Webhook extension(String type, Ensurer... ensurers) {
    return ensuring("extension", "extensions.gardener.cloud/" + type, "true", ensurers);
  }

  /**
   * Returns the webhook {@code cloudprovider}, for the Secret {@code cloudprovider} unless it is
   * being deleted.
   */
  public static Webhook cloudProvider(String type, CloudProviderSecret.Completer completer) {
    return editing(
            "cloudprovider",
            Kinds.SECRETS,
            (draft, old, context) -> completer.complete(new CloudProviderSecret(draft), context))
        .withNamespaceLabels(Map.of(SHOOT_PROVIDER, type))
        .withObjectLabels(Map.of("gardener.cloud/purpose", "cloudprovider"))
        .withPredicate(secret -> secret.getMetadata().getName().equals("cloudprovider"))
        .withPredicate(Webhooks::isAlive);
  }

  /**
   * Returns the webhook {@code network}, for a provider's Networks of one type unless they are
   * being deleted.
   *
   * @param networkType such as {@code calico}
   */
  public static Webhook network(String type, String networkType, Editor<Network> editor) {
    return editing("network", Network.class, editor)
        .withNamespaceLabels(
            Map.of(SHOOT_PROVIDER, type, "networking.shoot.gardener.cloud/provider", networkType))
        .withPredicate(Webhooks::isAlive);
  }

  /** Returns the webhook {@code shoot}, for objects in the {@code kube-system} of each shoot. */
  public static <T extends HasMetadata> Webhook shoot(Class<T> kind, Mutator<T> mutator) {
    return shoot(kind, (object, old, context) -> mutator.mutate(object, old));
  }

  /** Returns the webhook {@code shoot}, for a mutator that needs the shoot's Cluster or client. */
  public static <T extends HasMetadata> Webhook shoot(Class<T> kind, Mutator.InContext<T> mutator) {
    return mutating("shoot", kind, mutator)
        .withTarget(Webhook.Target.SHOOT)
        .withNamespaceLabels(Map.of("gardener.cloud/purpose", "kube-system"));
  }

  /**
   * Returns the garden's webhook {@code validator}, for the Shoots, CloudProfiles or the like that
   * use an extension. For each kind, also one that is added later, an update is validated only if
   * the spec changes.
   *
   * @param type the type of a provider, a service extension, a network, an operating system or a
   *     container runtime, such as {@code aws} or {@code registry-cache}
   */
  public static <T extends HasMetadata> Webhook gardenValidator(
      String type, Class<T> kind, Validator<T> validator) {
    return gardenValidator(type, kind, (object, old, context) -> validator.validate(object, old));
  }

  /**
   * Returns the garden's webhook {@code validator}, for a validator that looks things up in the
   * garden.
   */
  public static <T extends HasMetadata> Webhook gardenValidator(
      String type, Class<T> kind, Validator.InContext<T> validator) {
    return inGarden(validating("validator", kind, validator), "/webhooks/validate", type)
        .withSpecChangesOnly(true);
  }

  /**
   * Returns the garden's webhook {@code mutator}, for the objects that {@link #gardenValidator}
   * selects.
   */
  public static <T extends HasMetadata> Webhook gardenMutator(
      String type, Class<T> kind, Editor<T> editor) {
    return inGarden(editing("mutator", kind, editor), "/webhooks/mutate", type);
  }

  /**
   * Returns the garden's webhook {@code secrets.validator}, for the credentials that a provider's
   * shoots use. An update is validated only if the content changes. Put no value into an error.
   */
  public static Webhook secretsValidator(String type, Validator<SecretData> validator) {
    return validating(
            "secrets.validator",
            Kinds.SECRETS,
            (secret, old, context) ->
                validator.validate(SecretData.of(secret), old == null ? null : SecretData.of(old)))
        .withPath("/webhooks/validate/secrets")
        .withObjectLabels(Map.of("provider.shoot.gardener.cloud/" + type, "true"))
        .withSpecChangesOnly(true);
  }

  private static Webhook ensuring(String name, String label, String value, Ensurer[] ensurers) {
    return ControlPlaneObjects.webhook(name, new Ensurers(List.of(ensurers)))
        .withNamespaceLabels(Map.of(label, value))
        .withPredicate(Webhooks::isAlive);
  }

  /** Each selector leaves out what the earlier ones match, so that an object is sent only once. */
  private static Webhook inGarden(Webhook webhook, String path, String type) {
    List<LabelSelector> selectors = new ArrayList<>();
    List<LabelSelectorRequirement> notEarlier = new ArrayList<>();
    for (String kind : LABELLED_IN_GARDEN) {
      String label = kind + ".extensions.gardener.cloud/" + type;
      selectors.add(new LabelSelector(List.copyOf(notEarlier), Map.of(label, "true")));
      notEarlier.add(new LabelSelectorRequirement(label, "NotIn", List.of("true")));
    }
    return webhook.withPath(path).withObjectSelectors(selectors);
  }

  private static boolean isAlive(HasMetadata object) {
    return !(object instanceof ApiObject model ? model.isDeleting() : object.isMarkedForDeletion());
  }
}
