package dev.trowel.core.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.selector.LabelSelectors;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Some objects of one kind, to list or to watch. Immutable.
 *
 * @param <T> the class that they are read as
 */
@CheckReturnValue
public final class Source<T extends HasMetadata> {
  private final ResourceKind<T> kind;
  private final String namespace;
  private final String labelSelector;
  private final List<String> fields;
  private final long pageSize;

  private Source(
      ResourceKind<T> kind,
      String namespace,
      String labelSelector,
      List<String> fields,
      long pageSize) {
    this.kind = kind;
    this.namespace = namespace;
    this.labelSelector = labelSelector;
    this.fields = fields;
    this.pageSize = pageSize;
  }

  /** All objects of an annotated class. */
  public static <T extends HasMetadata> Source<T> all(Class<T> type) {
    return all(ResourceKind.of(type));
  }

  /** All objects of a kind. */
  public static <T extends HasMetadata> Source<T> all(ResourceKind<T> kind) {
    return new Source<>(kind, "", "", List.of(), 500);
  }

  /** Only those in this namespace; the empty name stands for all. */
  public Source<T> in(String only) {
    return new Source<>(kind, only, labelSelector, fields, pageSize);
  }

  /** Only those that match a label selector, such as {@code team=a}, and all earlier ones. */
  public Source<T> labelled(String selector) {
    var unused = LabelSelectors.parse(selector.strip());
    String both =
        Stream.of(labelSelector, selector).filter(part -> !part.isBlank()).collect(joining(","));
    return new Source<>(kind, namespace, both, fields, pageSize);
  }

  /**
   * Only those in which one field that the server can select by has this value. Earlier conditions
   * stay.
   */
  public Source<T> where(String field, String value) {
    String condition = field + "=" + value.replaceAll("[\\\\,=]", "\\\\$0");
    return new Source<>(
        kind,
        namespace,
        labelSelector,
        Stream.concat(fields.stream(), Stream.of(condition)).toList(),
        pageSize);
  }

  /** Lists large objects in pages of this size, to bound the memory. The default is 500. */
  public Source<T> paged(long size) {
    return new Source<>(kind, namespace, labelSelector, fields, size);
  }

  /** These objects, left as JSON. */
  public Source<AnyObject> untyped() {
    return new Source<>(kind.untyped(), namespace, labelSelector, fields, pageSize);
  }

  /** The kind. */
  public ResourceKind<T> kind() {
    return kind;
  }

  /** What it takes to watch them. */
  public Access access() {
    return Access.to(kind, "list", "watch")
        .in(namespace)
        .named(
            fields.stream()
                .filter(condition -> condition.startsWith("metadata.name="))
                .findFirst()
                .map(condition -> StringUtils.substringAfter(condition, '='))
                .orElse(""));
  }

  /** The request for a page: the first for an empty token, or else the one that it leads to. */
  public String pagePath(String token) {
    return path("limit=" + pageSize) + parameter("continue", token);
  }

  /** The request for these objects, with further parameters such as {@code watch=true}. */
  public String path(String query) {
    return kind.path(namespace)
        + "?"
        + query
        + parameter("labelSelector", labelSelector)
        + parameter("fieldSelector", String.join(",", fields));
  }

  private static String parameter(String name, String value) {
    return value.isEmpty() ? "" : "&" + name + "=" + URLEncoder.encode(value, UTF_8);
  }
}
