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
 * Selects the objects of one kind that are to be listed or watched. Immutable.
 *
 * @param <T> the class that the objects are read as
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

  /** A copy for one namespace; the empty name stands for all. */
  public Source<T> in(String only) {
    return new Source<>(kind, only, labelSelector, fields, pageSize);
  }

  /**
   * A copy for the objects that match a label selector, such as {@code team=a}. Earlier selectors
   * still apply.
   */
  public Source<T> labelled(String selector) {
    var unused = LabelSelectors.parse(selector.strip());
    String both =
        Stream.of(labelSelector, selector).filter(part -> !part.isBlank()).collect(joining(","));
    return new Source<>(kind, namespace, both, fields, pageSize);
  }

  /**
   * A copy for the objects in which a field has the given value. The server must support a field
   * selector for the field. Earlier conditions still apply.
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

  /** A copy whose objects are left as JSON. */
  public Source<AnyObject> untyped() {
    return new Source<>(kind.untyped(), namespace, labelSelector, fields, pageSize);
  }

  /** The kind of the objects. */
  public ResourceKind<T> kind() {
    return kind;
  }

  /** The permission that is needed to list and watch the objects. */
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

  /** The path of the request for one page. The empty token stands for the first page. */
  public String pagePath(String token) {
    return path("limit=" + pageSize) + parameter("continue", token);
  }

  /**
   * The path of the request for these objects, with further parameters such as {@code watch=true}.
   */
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
