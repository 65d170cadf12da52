package dev.trowel.core.internal.client;

import dev.trowel.core.resource.ApiObject;
import java.util.Map;

/**
 * Some objects of one kind, to list or to watch.
 *
 * @param namespace empty for all namespaces
 * @param labelSelector empty for all objects
 * @param fields at most one field, with the value that it must have
 * @param pageSize how many objects one list request returns; it bounds the memory that listing
 *     needs
 */
public record Source<R extends ApiObject>(
    ResourceKind<R> kind,
    String namespace,
    String labelSelector,
    Map<String, String> fields,
    long pageSize) {
  /** All objects of a kind. */
  public static <R extends ApiObject> Source<R> all(ResourceKind<R> kind) {
    return new Source<>(kind, "", "", Map.of(), 500);
  }

  /** Only those in this namespace. */
  public Source<R> in(String only) {
    return new Source<>(kind, only, labelSelector, fields, pageSize);
  }

  /** Only those that match this selector. */
  public Source<R> labelled(String selector) {
    return new Source<>(kind, namespace, selector, fields, pageSize);
  }

  /** Only those in which a field that the server can select by has this value. */
  public Source<R> where(String field, String value) {
    return new Source<>(kind, namespace, labelSelector, Map.of(field, value), pageSize);
  }

  /** The same, listed in pages of this size. */
  public Source<R> paged(long size) {
    return new Source<>(kind, namespace, labelSelector, fields, size);
  }

  /** What it takes to watch them. */
  public Access access() {
    return Access.to(kind, "list", "watch")
        .in(namespace)
        .named(fields.getOrDefault("metadata.name", ""));
  }
}
