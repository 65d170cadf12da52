package dev.trowel.core.internal.client;

import static java.util.stream.Collectors.joining;

import com.google.common.net.UrlEscapers;
import dev.trowel.core.resource.ApiObject;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

  /** The request for the first page, or for the one that a token leads to. */
  String listPath(@Nullable String token) {
    return path("limit=" + pageSize) + (token == null ? "" : "&continue=" + escape(token));
  }

  String cachedListPath() {
    return path("resourceVersion=0");
  }

  /** A list that the server's cache answers without any object, once it has reached a version. */
  String emptyListPath(String version) {
    return labelled("none,!none")
        .path("resourceVersionMatch=NotOlderThan&resourceVersion=" + escape(version));
  }

  String watchPath(String version, Duration period) {
    return path("watch=true&allowWatchBookmarks=true&timeoutSeconds=" + period.toSeconds())
        + "&resourceVersion="
        + escape(version);
  }

  private String path(String query) {
    return kind.path(namespace)
        + "?"
        + query
        + (labelSelector.isEmpty() ? "" : "&labelSelector=" + escape(labelSelector))
        + fields.entrySet().stream()
            .map(field -> "&fieldSelector=" + escape(field.getKey() + "=" + field.getValue()))
            .collect(joining());
  }

  private static String escape(String value) {
    return UrlEscapers.urlFormParameterEscaper().escape(value);
  }
}
