package dev.trowel.webhook;

import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;

/**
 * Makes webhooks. Hand one to the runner, which serves and registers it. The {@code with…} methods
 * of {@link Webhook} add further kinds and override the defaults.
 */
public final class Webhooks {
  private Webhooks() {}

  /** A webhook that changes fabric8 objects in place. */
  public static <T extends HasMetadata> Webhook mutating(
      String name, Class<T> type, Mutator<T> mutator) {
    return Webhook.mutating(name).withMutator(type, mutator);
  }

  /** A webhook that changes fabric8 objects in place, and needs the request's context. */
  public static <T extends HasMetadata> Webhook mutating(
      String name, Class<T> type, Mutator.InContext<T> mutator) {
    return Webhook.mutating(name).withMutator(type, mutator);
  }

  /** A mutating webhook for one of Trowel's immutable models. */
  public static <T extends HasMetadata> Webhook editing(
      String name, Class<T> type, Editor<T> editor) {
    return Webhook.mutating(name).withEditor(type, editor);
  }

  /** A mutating webhook for a kind that needs no class. */
  public static <T extends HasMetadata> Webhook editing(
      String name, ResourceKind<T> kind, Editor<T> editor) {
    return Webhook.mutating(name).withEditor(kind, editor);
  }

  /** A webhook that refuses objects in which it finds errors. */
  public static <T extends HasMetadata> Webhook validating(
      String name, Class<T> type, Validator<T> validator) {
    return Webhook.validating(name).withValidator(type, validator);
  }

  /** A webhook that refuses objects in which it finds errors, and needs the request's context. */
  public static <T extends HasMetadata> Webhook validating(
      String name, Class<T> type, Validator.InContext<T> validator) {
    return Webhook.validating(name).withValidator(type, validator);
  }

  /** A validating webhook for a kind that needs no class. */
  public static <T extends HasMetadata> Webhook validating(
      String name, ResourceKind<T> kind, Validator.InContext<T> validator) {
    return Webhook.validating(name).withValidator(kind, validator);
  }
}
