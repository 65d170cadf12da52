package dev.trowel.core.internal.runtime;

import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.resource.ApiObject;

/**
 * The objects that a {@link Cache} holds.
 *
 * @param namespace empty for all namespaces
 * @param labelSelector empty for all objects
 * @param pageSize how many objects one list request returns; it bounds the memory that listing
 *     needs
 */
public record Source<R extends ApiObject>(
    ResourceKind<R> kind, String namespace, String labelSelector, long pageSize) {
  /** All objects of a kind. */
  public static <R extends ApiObject> Source<R> all(ResourceKind<R> kind) {
    return new Source<>(kind, "", "", 500);
  }

  /** Only those in this namespace. */
  public Source<R> in(String only) {
    return new Source<>(kind, only, labelSelector, pageSize);
  }

  /** Only those that match this selector. */
  public Source<R> labelled(String selector) {
    return new Source<>(kind, namespace, selector, pageSize);
  }

  /** The same, listed in pages of this size. */
  public Source<R> paged(long size) {
    return new Source<>(kind, namespace, labelSelector, size);
  }

  /** What it takes to watch them. */
  public Access access() {
    return Access.to(kind, "list", "watch").in(namespace);
  }
}
